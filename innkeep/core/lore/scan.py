"""Activating lore from the last messages, and from the lore that they activate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from innkeep.core.formats.lorebooks import LoreEntry
from innkeep.core.lore.book import Book
from innkeep.core.text.tokens import count_tokens

SCAN_DEPTH = 2
BUDGET_SHARE = 0.25  # Of the context.


@dataclass(frozen=True)
class Activated:
    entry: LoreEntry
    text: str


def activate_lore(
    books: Sequence[Book], messages: Sequence[str], context: int, expand: Callable[[str], str]
) -> list[Activated]:
    """The entries that `messages` ("Name: text", oldest first) call up, in the order in which they are printed."""
    scanned = "\n".join(f"\x01{message}" for message in reversed(messages[-SCAN_DEPTH:]))
    budget = context * BUDGET_SHARE
    active: dict[tuple[int, int], Activated] = {}
    recursing = False
    while True:
        fired = {
            (number, index): book.entries[index]
            for number, book in enumerate(books)
            for index in (*book.constants, *book.matching(scanned))
            if (number, index) not in active and not (recursing and book.entries[index].exclude_recursion)
        }
        feeding = []
        for place, entry in sorted(fired.items(), key=lambda item: (not item[1].constant, -item[1].order)):
            text = expand(entry.content)
            if (budget := budget - count_tokens(text)) < 0:
                break
            active[place] = Activated(entry, text)
            feeding += [] if entry.prevent_recursion else [text]
        if budget < 0 or not feeding:
            return sorted((each for each in reversed(active.values()) if each.text), key=lambda each: each.entry.order)
        scanned, recursing = "\n".join([scanned, *feeding]), True
