"""Macros, token counts and the clean-up of replies."""
