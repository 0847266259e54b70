"""Moving files into a space and out of it."""
