"""Translating a story's messages, with their formatting and names intact."""
