"""A seeded soak of the real process. Run `python -m tests.soak --help`."""
