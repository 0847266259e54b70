"""Whether a text uses a name, in whatever grammatical form."""

import re
from itertools import pairwise

from innkeep.core.memory.recall.words import EMPTY, UNSPACED, stems_of, words_of

RUN = re.compile(f"[{UNSPACED}]")


def marks(text: str, *, singles: bool = False) -> set[str]:
    """The stems of its telling words. Where there are no spaces: pairs of characters and, if asked, `singles`."""
    found: set[str] = set()
    for word in set(words_of(text)) - EMPTY:
        if singles or len(word) == 1 or not RUN.match(word):
            found.update(stems_of(word))
        if RUN.match(word):
            found.update(map("".join, pairwise(word)))
    return found


class Passage:
    def __init__(self, text: str) -> None:
        self.marks, self._words = marks(text, singles=True), set(words_of(text))

    def uses(self, name: str) -> bool:
        return bool(parts := marks(name)) and parts <= self.marks

    def hints_at(self, name: str) -> bool:
        """It says "the mill", and the name is "Old Mill". Or the name is as common a word as "Will"."""
        if parts := marks(name):
            return not self.marks.isdisjoint(parts)
        return len(name) > 2 and not self._words.isdisjoint(words_of(name))
