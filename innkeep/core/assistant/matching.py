"""Which entry of one version of a lorebook is which of another's. Authors renumber freely, so numbers count last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from innkeep.core.assistant.edits import uid_of
from innkeep.core.library.documents import fold
from innkeep.core.library.fields import Sheet
from innkeep.core.store.tables import Json

ALIKE, ALIKE_WITH_SAME_ID = 0.5, 0.25  # The share of their words that two entries have in common.
MOST_COMPARISONS = 250_000
WORD = re.compile(r"[\u3001-\u9fff]|\w+")


@dataclass(frozen=True)
class _Marks:
    uid: str
    title: str
    keys: frozenset[str]
    content: str
    words: frozenset[str]

    def likeness(self, other: "_Marks") -> float:
        return len(self.words & other.words) / (len(self.words | other.words) or 1)


SIGNS: tuple[Callable[[_Marks], Hashable], ...] = (
    lambda each: each.content,
    lambda each: each.title and (each.title, each.keys),
    lambda each: each.title,
    lambda each: each.keys,
)


def match_entries(sheet: Sheet, old: Mapping[str, Json], new: Mapping[str, Json]) -> dict[str, str]:
    """The number in `new` of each entry of `old` that is still there."""
    left, right = ({number: _marks(sheet, entry) for number, entry in side.items()} for side in (old, new))
    pairs: dict[str, str] = {}

    def pair(one: str, other: str) -> None:
        if one in left and other in right:
            pairs[one] = other
            del left[one], right[other]

    twins = defaultdict(list)
    for number, each in reversed(right.items()):
        twins[each.title, each.keys, each.content].append(number)
    for number, each in [*left.items()]:
        if waiting := twins[each.title, each.keys, each.content]:
            pair(number, waiting.pop())
    for sign in SIGNS:
        ones, others = _unique(left, sign), _unique(right, sign)
        for value in ones.keys() & others.keys():
            pair(ones[value], others[value])
    for one, other in _likeliest(left, right):
        pair(one, other)
    return pairs


def _marks(sheet: Sheet, entry: Json) -> _Marks:
    title, keys, content = (fold(sheet.read(entry, name)) for name in ("title", "keys", "content"))
    words = frozenset(WORD.findall(f"{title} {keys} {content}"))
    return _Marks(uid_of(entry), title, frozenset(filter(None, keys.split(", "))), content, words)


def _unique(entries: Mapping[str, _Marks], sign: Callable[[_Marks], Hashable]) -> dict[Hashable, str]:
    counts = Counter(map(sign, entries.values()))
    return {value: number for number, each in entries.items() if (value := sign(each)) and counts[value] == 1}


def _likeliest(left: Mapping[str, _Marks], right: Mapping[str, _Marks]) -> list[tuple[str, str]]:
    ones, others = _unique(left, lambda each: each.uid), _unique(right, lambda each: each.uid)
    same_id = {(ones[uid], others[uid]) for uid in ones.keys() & others.keys()}
    few = len(left) * len(right) <= MOST_COMPARISONS
    found = []
    for one, other in ((one, other) for one in left for other in right) if few else same_id:
        likeness, numbered_alike = left[one].likeness(right[other]), (one, other) in same_id
        shares_key = numbered_alike and not left[one].keys.isdisjoint(right[other].keys)
        if shares_key or likeness >= (ALIKE_WITH_SAME_ID if numbered_alike else ALIKE):
            found.append((-likeness, not numbered_alike, one, other))
    return [(one, other) for *_, one, other in sorted(found)]
