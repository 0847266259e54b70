"""A proposed change, as values. It holds what it replaces, so it knows by itself whether it still fits."""

from typing import Any

from pydantic import BaseModel

from innkeep.core.assistant.merging import Clash, merge
from innkeep.core.formats import limits
from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import dig
from innkeep.core.library.entries import entry_path, lift_entries, restore_entries
from innkeep.core.library.patches import END, Patch, difference, pointer
from innkeep.core.store.tables import Json, Kind
from innkeep.core.text.notices import Notice

WITH_ENTRIES = (Kind.CARD, Kind.LOREBOOK)


class Edit(BaseModel):
    """To one lore entry, which it holds whole; or to the rest of a document, of which it holds what differs."""

    entry: str | None = None  # Its number when this was proposed.
    old: Json | None = None
    new: Json | None = None


class Made(BaseModel):
    kind: Kind
    name: str
    body: Json


class Newer(BaseModel):
    """What an update brings beside its edits."""

    body: Json
    pristine_book: bool
    blobs: list[str] = []  # Which of the newer card's pictures and archives are taken.


class Change(BaseModel):
    edits: list[Edit] = []
    book_edits: list[Edit] = []
    made: Made | None = None  # A new document, as it is before the edits.
    primary: bool = False  # The proposal's book, or none, becomes the card's primary lorebook.
    newer: Newer | None = None
    notes: list[Notice] = []


def edit_between(old: Json, new: Json) -> Edit:
    old, new = _trimmed(old, new)
    return Edit(old=old, new=new)


def _trimmed(old: Any, new: Any) -> tuple[Any, Any]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old, new
    pairs = {key: _trimmed(old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}
    was, now = ({key: pair[side] for key, pair in pairs.items() if pair[side] is not None} for side in (0, 1))
    return was, now


def uid_of(entry: Json) -> str:
    return str(entry.get("uid", entry.get("id", "")))


class Draft:
    """A document in memory. Its entries keep their numbers while others come and go."""

    def __init__(self, kind: Kind, whole: Json) -> None:
        self.kind = kind
        self.outline, rows = lift_entries(whole) if kind in WITH_ENTRIES else (whole, [])
        self.entries = {str(index) if key is None else key: entry for index, (key, entry) in enumerate(rows)}
        used = [*self.entries, *map(uid_of, self.entries.values())]
        self._next = max((int(each) for each in used if each.isdecimal() and len(each) < 16), default=-1) + 1

    @property
    def free_number(self) -> int:
        return self._next

    def whole(self) -> Json:
        return restore_entries(self.outline, [*self.entries.items()]) if self.kind in WITH_ENTRIES else self.outline

    def apply(self, edit: Edit) -> Patch:
        """Returns the patch that does the same to the stored document. Raises Clash if the edit no longer fits."""
        if edit.entry is None:
            before, self.outline = self.outline, merge(edit.old, self.outline, edit.new)
            return difference(before, self.outline)
        if edit.old is None:
            return self._add(edit.new or {})
        number = self.find(edit.entry, edit.old)
        before, at = self.entries[number], (*self._path, number if self._keyed else str([*self.entries].index(number)))
        if (after := merge(edit.old, before, edit.new)) is None:
            del self.entries[number]
            return [{"op": "remove", "path": pointer(at)}]
        self.entries[number] = after
        return difference(before, after, at)

    def find(self, number: str, entry: Json) -> str:
        """Where an entry is now. In a list, another may have taken its number; and a free id is handed out again."""
        if self.entries.get(number) == entry:
            return number
        same = [at for at, each in self.entries.items() if each == entry]
        kin = [at for at, each in self.entries.items() if uid_of(each) == uid_of(entry) and _alike(each, entry)]
        if not same and len(kin) != 1:
            raise Clash
        return (same or kin)[0]

    def _add(self, entry: Json) -> Patch:
        limits.check_count(len(self.entries) + 1, limits.ENTRIES)
        patch = [] if entry_path(self.outline) else self._open_book()
        uid, self._next = self._next, self._next + 1
        ids = {"id": uid} if self.kind is Kind.CARD else {"uid": uid, "displayIndex": uid}
        self.entries[str(uid)] = entry = entry | ids
        return [*patch, {"op": "add", "path": pointer([*self._path, uid if self._keyed else END]), "value": entry}]

    def _open_book(self) -> Patch:
        fields = card_fields(self.outline)
        held = fields["character_book"] if isinstance(fields.get("character_book"), dict) else {"extensions": {}}
        return self.apply(
            edit_between(self.outline, with_fields(self.outline, {"character_book": held | {"entries": []}}))
        )

    @property
    def _path(self) -> tuple[str, ...]:
        return entry_path(self.outline) or ()

    @property
    def _keyed(self) -> bool:
        return isinstance(dig(self.outline, self._path), dict)


def with_fields(card: Json, changed: Json) -> Json:
    fields = card_fields(card)
    return card | changed if fields is card else card | {"data": fields | changed}


def _alike(one: Json, other: Json) -> bool:
    return any(one.get(key) and one.get(key) == other.get(key) for key in ("content", "comment", "keys", "key"))
