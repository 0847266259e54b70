"""What a reply is waiting for, until its first words come."""

from collections.abc import Callable

from innkeep.core.text.notices import Notice


class Progress:
    """One line for each thing that is under way."""

    def __init__(self) -> None:
        self.lines: dict[str, Notice] = {}
        self.on_change: Callable[[], None] = lambda: None

    def set(self, name: str, line: Notice) -> None:
        self.lines[name] = line
        self.on_change()

    def clear(self, name: str) -> None:
        """The line goes with the next change, for it is not worth an edit of its own."""
        self.lines.pop(name, None)
