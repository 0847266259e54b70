"""The message tree and what hangs on it."""
