"""Roleplay itself. Nothing here knows a chat platform."""
