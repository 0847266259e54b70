"""Finding what matters now among the nodes and the messages that have left the window."""
