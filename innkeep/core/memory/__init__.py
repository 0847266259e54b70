"""Long-term memory: a graph of what the story has established, and the recall of it."""
