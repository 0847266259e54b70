"""Who replies when, one at a time in each chat, and how replies reach the screen."""
