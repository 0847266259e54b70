"""The terminal: one private room, for whoever sits at the keyboard."""
