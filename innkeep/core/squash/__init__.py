"""Replacing a stretch of old messages with a summary."""
