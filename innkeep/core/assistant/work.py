"""A document as it would be with its waiting proposals, and the proposals that further changes to it amount to."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from innkeep.core.assistant.edits import Change, Draft, Edit, Made, edit_between
from innkeep.core.assistant.merging import Clash, merge
from innkeep.core.library.fields import BOOK_ENTRY, CARD_ENTRY, Sheet
from innkeep.core.library.patches import difference, overlap, path_of
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.core.store.tables.assistant import Proposal

IN_PARTS = (Kind.CARD, Kind.LOREBOOK, Kind.PRESET)  # Of any other kind, one part makes no sense without the rest.


@dataclass
class _Waiting:
    edit: Edit
    number: str | None = None  # Of its entry in the draft.
    stored_as: int | None = None
    primary: bool = False
    book_id: int | None = None


class Work:
    """Changes to the same part are one proposal, so that each proposal can be approved without the others."""

    def __init__(self, origin: Document | Made, whole: Json, proposals: Iterable[Proposal] = ()) -> None:
        self.origin, self.draft = origin, Draft(origin.kind, whole)
        self.replaced: set[int] = set()
        self._waiting: list[_Waiting] = []
        for proposal in proposals:
            change = Change.model_validate(proposal.change)
            for edit in change.edits:
                with suppress(Clash):  # It is stale, which its keeper is told if they approve it.
                    self._take(_Waiting(edit, None, proposal.id, change.primary, proposal.book_id))

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def sheet(self) -> Sheet:
        """Of its entries."""
        return CARD_ENTRY if self.origin.kind is Kind.CARD else BOOK_ENTRY

    @property
    def stored(self) -> set[int]:
        return {each.stored_as for each in self._waiting if each.stored_as}

    def primary(self, stored: int | None) -> int | None:
        """The id of the card's primary lorebook, given the one that it has now."""
        return next((each.book_id for each in self._waiting if each.primary), stored)

    def change_outline(self, new: Json, *, primary: bool = False, book_id: int | None = None) -> None:
        old = self.draft.outline
        paths = [path_of(step) for step in difference(old, new)]
        if not (paths or primary):
            return
        for earlier in reversed([each for each in self._waiting if each.edit.entry is None]):
            own = (path_of(step) for step in difference(earlier.edit.old, earlier.edit.new))
            same_part = (primary and earlier.primary) or any(overlap(one, other) for one in own for other in paths)
            if same_part or self.origin.kind not in IN_PARTS:
                old = merge(earlier.edit.new, old, earlier.edit.old)
                self._drop(earlier)
        self.draft.outline = new
        if old != new or primary:
            self._waiting.append(_Waiting(edit_between(old, new), primary=primary, book_id=book_id))

    def add_entry(self, entry: Json) -> str:
        return self._take(_Waiting(Edit(entry="", new=entry))) or ""

    def change_entry(self, number: str, new: Json | None) -> None:
        """None deletes it."""
        old: Json | None = self.draft.entries[number]
        if old == new:
            return
        self.draft.apply(Edit(entry=number, old=old, new=new))
        if earlier := next((each for each in self._waiting if each.number == number), None):
            old = merge(earlier.edit.new, old, earlier.edit.old) if earlier.edit.old else None
            self._drop(earlier)
        if old != new:
            self._waiting.append(_Waiting(Edit(entry=number, old=old, new=new), number))

    def proposals(self) -> Iterator[tuple[Change, int | None]]:
        """Those that are not stored yet, each with the book that it binds. A new document is one in all."""
        fresh = [each for each in self._waiting if each.stored_as is None]
        if not isinstance(self.origin, Made):
            yield from ((Change(edits=[each.edit], primary=each.primary), each.book_id) for each in fresh)
        elif self._waiting and (fresh or self.replaced):
            self.replaced |= self.stored
            yield Change(made=self.origin, edits=[each.edit for each in self._waiting]), None

    def _take(self, waiting: _Waiting) -> str | None:
        if (edit := waiting.edit).entry is not None:
            waiting.number = self.draft.find(edit.entry, edit.old) if edit.old else str(self.draft.free_number)
        self.draft.apply(edit)
        self._waiting.append(waiting)
        return waiting.number

    def _drop(self, waiting: _Waiting) -> None:
        self._waiting = [each for each in self._waiting if each is not waiting]
        self.replaced |= {waiting.stored_as} if waiting.stored_as else set()
