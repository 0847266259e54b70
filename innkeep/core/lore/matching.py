"""Looking for an entry's keys in the texts that it may read."""

import re
import string
from collections.abc import Callable, Sequence
from typing import NamedTuple

from innkeep.core.formats.lorebooks import Logic, LoreEntry, LoreSettings
from innkeep.core.lore.trace import Cause, Miss, Reason
from innkeep.core.text.regexes import Pattern, Regexes

# As in SillyTavern, boundaries are ASCII, which also lets keys fire in scripts that have no spaces.
WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
BARE_SLASH = re.compile(r"(?<!\\)/")  # It makes a key such as /and/or/ plain text.


class Source(NamedTuple):
    """A text to scan."""

    text: str
    lowered: str
    cause: Cause
    number: int = 0  # How far back a message is, or where an entry stands in the trace.

    @classmethod
    def of(cls, text: str, cause: Cause, number: int = 0) -> "Source":
        return cls(text, text.lower(), cause, number)


class Hit(NamedTuple):
    key: str
    source: Source


class Matcher:
    def __init__(self, settings: LoreSettings, expand: Callable[[str], str], regexes: Regexes) -> None:
        self._settings, self._expand, self._regexes = settings, expand, regexes

    def match(self, entry: LoreEntry, sources: Sequence[Source]) -> Hit | Miss | None:
        """The primary key that fires the entry, or why none does if one came close."""
        hit = next(filter(None, (self._find(key, entry, sources) for key in entry.keys)), None)
        if hit is None:
            return self._near_miss(entry, sources)
        if not (entry.selective and entry.secondary_keys):
            return hit
        found = (self._find(key, entry, sources) for key in entry.secondary_keys)
        met = any(found) if entry.logic in (Logic.AND_ANY, Logic.NOT_ANY) else all(found)
        return hit if met == (entry.logic in (Logic.AND_ANY, Logic.AND_ALL)) else Miss(Reason.SECONDARY, hit.key)

    def score(self, entry: LoreEntry, sources: Sequence[Source]) -> int:
        """How many keys match, for choosing within an inclusion group."""
        primary, secondary = (
            sum(self._find(key, entry, sources) is not None for key in keys)
            for keys in (entry.keys, entry.secondary_keys)
        )
        counts = entry.logic is Logic.AND_ANY or (
            entry.logic is Logic.AND_ALL and secondary == len(entry.secondary_keys)
        )
        return primary + secondary * counts if entry.keys else 0

    def _find(self, key: str, entry: LoreEntry, sources: Sequence[Source]) -> Hit | None:
        if not (key := self._expand(key).strip()) or not sources:
            return None
        if key[0] == "/" and (pattern := Pattern.slashed(key)) and not BARE_SLASH.search(pattern.source):
            return self._find_pattern(key, pattern, entry, sources)
        exact, whole = self._case_sensitive(entry), self._whole_words(entry) and len(key.split()) == 1
        needle = key if exact else key.lower()
        for source in sources:
            text = source.text if exact else source.lowered
            if needle in text and (not whole or _stands_alone(needle, text)):
                return Hit(key, source)
        return None

    def _find_pattern(self, key: str, pattern: Pattern, entry: LoreEntry, sources: Sequence[Source]) -> Hit | None:
        def found(within: Sequence[Source]) -> bool:
            return self._regexes.search(pattern, "\n".join([f"\x01{each.text}" for each in within]), entry.title)

        if not found(sources):
            return None
        return Hit(key, next((source for source in sources if found([source])), sources[0]))

    def _near_miss(self, entry: LoreEntry, sources: Sequence[Source]) -> Miss | None:
        for key in filter(None, entry.keys):
            lowered = key.lower()
            if near := [source for source in sources if lowered in source.lowered]:
                miscased = self._case_sensitive(entry) and not any(key in source.text for source in near)
                return Miss(Reason.WRONG_CASE if miscased else Reason.PART_OF_WORD, key)
        return None

    def _case_sensitive(self, entry: LoreEntry) -> bool:
        return self._settings.case_sensitive if entry.case_sensitive is None else entry.case_sensitive

    def _whole_words(self, entry: LoreEntry) -> bool:
        return self._settings.match_whole_words if entry.match_whole_words is None else entry.match_whole_words


def _stands_alone(word: str, text: str) -> bool:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        end = at + len(word)
        if text[max(at - 1, 0) : at] not in WORD_CHARACTERS and text[end : end + 1] not in WORD_CHARACTERS:
            return True
    return False
