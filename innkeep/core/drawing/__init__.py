"""Pictures for commands to show: graphs, bars and timelines, in one style."""
