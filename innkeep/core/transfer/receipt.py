"""What an import or an export has done."""

from collections import Counter
from dataclasses import dataclass, field

from innkeep.core.text.notices import Notice

CHAT, MESSAGE, MEMORY, SETTINGS = "chat", "message", "memory", "settings"  # Counted beside the kinds of document.

Note = tuple[str, Notice]  # With the file that it is about.


@dataclass
class Receipt:
    added: Counter[str] = field(default_factory=Counter)
    known: Counter[str] = field(default_factory=Counter)  # What was there already.
    repairs: list[Note] = field(default_factory=list)
    unused: list[Note] = field(default_factory=list)
    failures: list[Note] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    whispers: int = 0  # That an export did not take.
    finished: bool = False
