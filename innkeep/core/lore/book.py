"""A lorebook compiled for scanning: one pass over a text finds the few entries worth a closer look."""

from collections import defaultdict
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick

from innkeep.core.formats.lorebooks import LoreEntry
from innkeep.core.text.macros import has_macros
from innkeep.core.text.regexes import Pattern

ACTIVATE, DONT_ACTIVATE = "@@activate", "@@dont_activate"
INDEXED = 12  # Characters of a key. It also bounds how many keys can be found at one place in a text.


def split_decorators(content: str) -> tuple[list[str], str]:
    """The leading `@@` lines and the rest. An `@@@` line counts only in place of an unknown one before it."""
    if not content.startswith("@@"):
        return [], content
    lines, decorators, falling_back = content.split("\n"), list[str](), False
    for at, line in enumerate(lines):
        if not line.startswith("@@"):
            return decorators, "\n".join(lines[at:])
        if falling_back or not line.startswith("@@@"):
            decorators.append("@@" + line.lstrip("@").strip())
            falling_back = not decorators[-1].startswith((ACTIVATE, DONT_ACTIVATE))
    return decorators, ""


class Book:
    """Immutable, so that chats and threads can share it. Entries are known by their index in `entries`."""

    def __init__(self, entries: Iterable[LoreEntry], name: str = "") -> None:
        self.name = name
        self.entries = list(entries)
        enabled = [(index, entry) for index, entry in enumerate(self.entries) if not entry.disabled]
        self.by_uid = {entry.uid: index for index, entry in enabled}
        self.deepest_scan = max((entry.scan_depth or 0 for _, entry in enabled), default=0)
        self.recursion_levels = {entry.recursion_level for _, entry in enabled if entry.recursion_level}
        self.reads_fields = any(entry.matched_fields for _, entry in enabled)
        self.always_checked = [index for index, entry in enabled if _escapes_index(entry)]
        by_key: dict[str, list[int]] = defaultdict(list)
        for index, entry in enabled:
            for key in filter(None, entry.keys):
                by_key[key.lower()[:INDEXED]].append(index)
        self._owners, self._automaton = list(by_key.values()), AhoCorasick(list(by_key))

    def mentioned(self, lowered: str) -> set[int]:
        """The entries with a primary key whose beginning occurs in a lower-case text, even inside a word."""
        found = self._automaton.find_matches_as_indexes(lowered.encode(errors="replace").decode(), overlapping=True)
        return {index for key in {key for key, _, _ in found} for index in self._owners[key]}


def _escapes_index(entry: LoreEntry) -> bool:
    unusual = any(has_macros(key) or Pattern.slashed(key) for key in entry.keys)
    return unusual or entry.constant or ACTIVATE in split_decorators(entry.content)[0]
