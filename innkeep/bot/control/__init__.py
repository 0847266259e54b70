"""Running the bot for a community: who is let in, what they may spend, and what the operator sees."""
