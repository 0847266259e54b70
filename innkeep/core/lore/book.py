"""A lorebook compiled for scanning: one pass over the text finds every key."""

import string
from collections import defaultdict
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick

from innkeep.core.formats.lorebooks import Logic, LoreEntry

WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")  # As in SillyTavern, boundaries are ASCII.

Hits = dict[str, bool]
"""The keys found in a text, and whether each stood as a whole word at least once."""


class Keys:
    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = [key for key in set(keys) if key]
        self._automaton = AhoCorasick(self._keys)

    def find(self, text: str) -> Hits:
        hits: Hits = {}
        for index, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            key = self._keys[index]
            whole = (
                text[max(start - 1, 0) : start] not in WORD_CHARACTERS and text[end : end + 1] not in WORD_CHARACTERS
            )
            hits[key] = whole or hits.get(key, False)
        return hits


class Book:
    def __init__(self, entries: Iterable[LoreEntry], name: str = "") -> None:
        self.name = name
        self.entries = [entry for entry in entries if not entry.disabled]
        self.constants = [index for index, entry in enumerate(self.entries) if entry.constant]
        self._by_key: dict[str, list[int]] = defaultdict(list)
        keys: dict[bool, list[str]] = {True: [], False: []}
        for index, entry in enumerate(self.entries):
            keys[bool(entry.case_sensitive)] += [_spelled(key, entry) for key in (*entry.keys, *entry.secondary_keys)]
            for key in entry.keys:
                self._by_key[_spelled(key, entry)].append(index)
        self._exact, self._any_case = Keys(keys[True]), Keys(keys[False])

    def matching(self, text: str) -> list[int]:
        """The indexes of the entries whose keys `text` satisfies."""
        hits = {True: self._exact.find(text), False: self._any_case.find(text.lower())}
        candidates = {index for found in hits.values() for key in found for index in self._by_key.get(key, ())}
        return [
            i for i in sorted(candidates) if _satisfied(self.entries[i], hits[bool(self.entries[i].case_sensitive)])
        ]


def _spelled(key: str, entry: LoreEntry) -> str:
    return key if entry.case_sensitive else key.lower()


def _satisfied(entry: LoreEntry, hits: Hits) -> bool:
    def found(key: str) -> bool:
        whole = hits.get(_spelled(key, entry))
        return whole is not None and (whole or entry.match_whole_words is False or " " in key)

    if not any(map(found, entry.keys)):
        return False
    if not (entry.selective and entry.secondary_keys):
        return True
    secondary = [found(key) for key in entry.secondary_keys]
    met = any(secondary) if entry.logic in (Logic.AND_ANY, Logic.NOT_ANY) else all(secondary)
    return met if entry.logic in (Logic.AND_ANY, Logic.AND_ALL) else not met
