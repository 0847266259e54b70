"""Model calls that are not the story, and the steps that features add to a turn."""
