"""Bringing an author's newer version into a card that its keeper may have edited. No model is needed here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from innkeep.core.assistant.edits import Edit
from innkeep.core.assistant.matching import match_entries
from innkeep.core.assistant.merging import Clash, interleave, merge
from innkeep.core.library.fields import CARD, Sheet
from innkeep.core.library.patches import Path
from innkeep.core.store.tables import Json

NUMBERING = ("id", "uid", "displayIndex", "display_index")

Entries = Mapping[str, Json]


@dataclass
class Choice:
    """An entry or a card's field that can go two ways. Each way holds whatever could be merged. None is no entry."""

    sheet: Sheet
    mine: Json | None
    newer: Json | None
    base: Json | None = None
    number: str | None = None  # Of the keeper's entry, if they have it.
    current: Json | None = None  # That entry as it is.
    field: str = ""  # Of a card.
    clash: bool = True  # Otherwise `newer` is the plain result of the merge, and nobody need choose.

    def edit(self, outcome: Json | None) -> Edit | None:
        return None if outcome == self.current else Edit(entry=self.number or "", old=self.current, new=outcome)


@dataclass
class _Siding:
    """Settles what cannot be interleaved for one side, and notes where that was needed."""

    newer: bool
    clashes: list[Path] = field(default_factory=list)

    def __call__(self, at: Path, base: Any, mine: Any, theirs: Any) -> Any:
        try:
            return interleave(at, base, mine, theirs)
        except Clash:
            self.clashes.append(at)
            return theirs if self.newer else mine


def compare_books(sheet: Sheet, base: Entries, mine: Entries, newer: Entries, *, whole: bool) -> list[Choice]:
    """What the newer book would change in mine. For the `whole` difference nothing is merged: all of it clashes."""
    to_mine, to_newer = (match_entries(sheet, base, side) for side in (mine, newer))
    found = []
    for number, was in base.items():
        theirs = newer[to_newer[number]] if number in to_newer else None
        found.append(_three_way(sheet, was, to_mine.get(number), mine, theirs, whole=whole))
    known_mine, known_newer = set(to_mine.values()), set(to_newer.values())
    own = {number: entry for number, entry in mine.items() if number not in known_mine}
    added = {number: entry for number, entry in newer.items() if number not in known_newer}
    found += _two_way(sheet, own, added, whole=whole)
    return [each for each in found if each]


def replace_book(sheet: Sheet, mine: Entries, newer: Entries) -> list[Edit]:
    """Entries that stay keep their numbers, by which chats remember their timers."""
    pairs = match_entries(sheet, mine, newer)
    kept = set(pairs.values())
    edits = [
        Edit(entry=number, old=entry, new=_numbered_as(entry, newer[pairs[number]]) if number in pairs else None)
        for number, entry in mine.items()
    ]
    edits += [Edit(entry="", new=entry) for number, entry in newer.items() if number not in kept]
    return [edit for edit in edits if edit.old != edit.new]


def merge_fields(
    base: Json, mine: Json, newer: Json, *, whole: bool, pristine: bool
) -> tuple[Json, list[Choice], list[Path]]:
    """A card's fields, merged. Where they clash it keeps mine: a text is then a choice, and a setting only a path."""
    merged = merge(base, mine, newer, siding := _Siding(newer=False))
    choices = []
    for name, text in CARD.fields.items():
        if text.read(mine) != text.read(newer) and (whole or text.path in siding.clashes):
            choices.append(Choice(CARD, mine, newer, base if pristine else None, field=name))
    texts = {text.path for text in CARD.fields.values()}
    return merged, choices, [at for at in siding.clashes if at not in texts]


def _three_way(
    sheet: Sheet, was: Json, number: str | None, mine: Entries, theirs: Json | None, *, whole: bool
) -> Choice | None:
    current = None if number is None else mine[number]
    base, other = _numbered_as(current, was), theirs and _numbered_as(current, theirs)
    if whole:
        return Choice(sheet, current, other, base, number, current) if _differ(sheet, current, other) else None
    if other in (base, current):
        return None
    for_mine, for_newer = _Siding(newer=False), _Siding(newer=True)
    own, newer = (merge(base, current, other, siding) for siding in (for_mine, for_newer))
    if not for_mine.clashes:
        return None if newer == current else Choice(sheet, current, newer, base, number, current, clash=False)
    return Choice(sheet, own, newer, base, number, current)


def _two_way(sheet: Sheet, mine: Entries, newer: Entries, *, whole: bool) -> Iterator[Choice]:
    pairs = match_entries(sheet, mine, newer)
    for number, entry in mine.items():
        if number in pairs:
            theirs = _numbered_as(entry, newer[pairs[number]])
            if _differ(sheet, entry, theirs):
                yield Choice(sheet, entry, entry | theirs, None, number, entry)
        elif whole:
            yield Choice(sheet, entry, None, None, number, entry)
    kept = set(pairs.values())
    yield from (Choice(sheet, None, entry, clash=whole) for at, entry in newer.items() if at not in kept)


def _differ(sheet: Sheet, one: Json | None, other: Json | None) -> bool:
    """In what they say: SillyTavern spells out many defaults that an author's file leaves unsaid."""
    if one is None or other is None:
        return one is not other
    return any(sheet.read(one, name) != sheet.read(other, name) for name in sheet.fields)


def _numbered_as(model: Json | None, entry: Json) -> Json:
    """`entry` with the numbers of `model`, so that renumbering is no difference."""
    model = model or {}
    result = {key: value for key, value in entry.items() if key not in NUMBERING}
    if isinstance(inner := entry.get("extensions"), dict):
        result["extensions"] = _numbered_as(held if isinstance(held := model.get("extensions"), dict) else None, inner)
    return result | {key: model[key] for key in NUMBERING if key in model}
