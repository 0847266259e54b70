"""The errors that people are meant to read."""


class UserError(Exception):
    """An expected failure. `key` names the catalogue message that gives its cause and the next step.

    Any other exception is a fault: it is logged under a short code, and only the code is shown.
    """

    def __init__(self, key: str, /, **details: str | int) -> None:
        super().__init__(key)
        self.key = key
        self.details = details


class StorageError(Exception):
    """The database cannot be used for now. `key` names the message that says so.

    It is no UserError, because code that catches those takes them to mean that something is absent or refused.
    """

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.key = key
