"""Which lorebook entries a turn activates."""
