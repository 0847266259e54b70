"""Working out the one proposal that updates a card to its author's newer version."""

import asyncio
import copy
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from innkeep.core.assistant.edits import Change, Draft, Edit, Newer, edit_between, with_fields
from innkeep.core.assistant.judging import Decision
from innkeep.core.assistant.versions import Choice, Entries, compare_books, merge_fields, replace_book
from innkeep.core.formats import limits
from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import dig, mapping
from innkeep.core.formats.lorebook_files import BLANK_ENTRY, from_character_book
from innkeep.core.formats.writing import SNAPSHOTS
from innkeep.core.library import revisions
from innkeep.core.library.books import sheet_of, title_of
from innkeep.core.library.documents import Library
from innkeep.core.library.fields import CARD, Sheet
from innkeep.core.library.patches import pointer
from innkeep.core.library.patching import BLOBS, EDITION, IMAGE
from innkeep.core.store.tables import Document, Json, Kind, Original
from innkeep.core.store.tables.assistant import Edition
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

Way = Literal["merge", "replace", "keep", "analyse"]
Judge = Callable[[Sequence[Choice]], Awaitable[list[Decision]]]

BOOK, WORLD = "character_book", ("extensions", "world")
MOST_CHOICES = 1000


@dataclass(frozen=True)
class _Versions:
    base: Draft
    mine: Draft
    newer: Draft
    book: Draft  # The keeper's lorebook: the card's own, or the one that plays in its place.
    sheet: Sheet
    pristine: bool  # `base` is as the author published it.

    def entries(self, version: Draft) -> Entries:
        """Spelled as the keeper's book spells them."""
        if self.book.kind is Kind.CARD:
            return version.entries
        respelled = {
            at: from_character_book(each) | {"uid": each.get("id", at)} for at, each in version.entries.items()
        }
        return {at: BLANK_ENTRY | {k: v for k, v in each.items() if v is not None} for at, each in respelled.items()}


async def plan_update(
    library: Library, card: Document, newer: Document, book: Document | None, way: Way, judge: Judge
) -> Change:
    """`book` plays in place of the card's own. The model is asked only about what no rule can settle."""
    base, pristine = await _base_of(library, card, book)
    mine, theirs = Draft(Kind.CARD, await library.whole(card)), Draft(Kind.CARD, body := await library.whole(newer))
    own = Draft(book.kind, await library.whole(book)) if book else mine
    versions = _Versions(Draft(Kind.CARD, base), mine, theirs, own, sheet_of(book or card), pristine)
    if book and not theirs.entries:  # Its author ships the book apart, so this says nothing about it.
        way = "keep"
    whole = way == "analyse" or (way == "merge" and not pristine)
    fields, choices, edits, notes = await asyncio.to_thread(_compare, versions, way, whole)
    decisions = await _decided(choices, judge, notes, must=whole)
    for choice, decision in zip(choices, decisions, strict=True):
        notes.append(Notice.of("update-decided", what=_title(choice), take=decision.take, why=decision.why))
        if choice.field:
            side = choice.newer if decision.take == "newer" else choice.mine
            CARD.write(
                fields,
                choice.field,
                decision.text.strip() if decision.take == "blend" else CARD.read(side or {}, choice.field),
            )
        elif edit := choice.edit(_outcome(choice, decision)):
            edits.append(edit)
    limits.check_count(
        len(own.entries) + sum((each.old is None) - (each.new is None) for each in edits), limits.ENTRIES
    )
    outline = edit_between(mine.outline, _with_spec(mine.outline, fields, theirs.outline))
    edition = with_fields(body, {BOOK: card_fields(base).get(BOOK)}) if way == "keep" else body
    return Change(
        edits=[outline] * (outline.old != outline.new) + ([] if book else edits),
        book_edits=edits if book else [],
        newer=Newer(body=edition, pristine_book=pristine or way != "keep", blobs=await _blobs(library, card, newer)),
        notes=notes,
    )


async def _base_of(library: Library, card: Document, book: Document | None) -> tuple[Json, bool]:
    """A card that was written or copied here has no digest, and a book from SillyTavern may hold edits already."""
    async with library.db.read() as session:
        edition = await session.get(Edition, card.source.get(EDITION) or 0)
        if edition and edition.document_id == card.id:
            return edition.body, edition.pristine_book
        return (await session.get_one(Original, card.id)).body, bool(card.digest) and not book


def _compare(versions: _Versions, way: Way, whole: bool) -> tuple[Json, list[Choice], list[Edit], list[Notice]]:
    """The card's merged fields, what is left to choose, the edits that need no choice, and what to tell the keeper."""
    own_book = way != "keep" and versions.book is versions.mine
    base, mine, newer = (
        _fields(each, versions.mine, own_book) for each in (versions.base, versions.mine, versions.newer)
    )
    fields, choices, settings = merge_fields(base, mine, newer, whole=whole, pristine=versions.pristine)
    notes = [Notice.of("update-decided", what=" › ".join(at), take="mine", why="") for at in settings]
    sheet, entries, theirs = versions.sheet, versions.book.entries, versions.entries(versions.newer)
    if way in ("keep", "replace"):
        return copy.deepcopy(fields), choices, replace_book(sheet, entries, theirs) if way == "replace" else [], notes
    found = compare_books(
        sheet, versions.entries(versions.base) if versions.pristine else {}, entries, theirs, whole=whole
    )
    edits = [edit for each in found if not each.clash and (edit := each.edit(each.newer))]
    return copy.deepcopy(fields), choices + [each for each in found if each.clash], edits, notes


def _fields(version: Draft, mine: Draft, own_book: bool) -> Json:
    """With the keeper's values for what is not merged as a field: the entries, and what ties the card to its book."""
    own, given = card_fields(mine.outline), card_fields(version.outline)
    fields = given | {key: own.get(key) for key in (BOOK, *SNAPSHOTS)}
    if own_book and version is not mine and isinstance(given.get(BOOK), dict):
        fields[BOOK] = given[BOOK] | {"entries": mapping(own.get(BOOK)).get("entries", [])}
    if not own_book and (world := dig(own, WORLD)) != dig(given, WORLD):
        fields["extensions"] = mapping(given.get("extensions")) | {"world": world}
    return fields


def _with_spec(mine: Json, merged: Json, newer: Json) -> Json:
    """`mine` with the merged fields, and the newer card's format where both name one."""
    spec = {key: newer[key] for key in ("spec", "spec_version") if key in mine and key in newer}
    return merged if card_fields(mine) is mine else mine | spec | {"data": merged}


async def _decided(choices: Sequence[Choice], judge: Judge, notes: list[Notice], *, must: bool) -> list[Decision]:
    """Without a model, a merge can still be offered with the keeper's side of each clash; an analysis cannot."""
    try:
        if len(choices) > MOST_CHOICES:
            raise UserError("update-too-different", limit=MOST_CHOICES)
        return await judge(choices) if choices else []
    except UserError as error:
        if must:
            raise
        notes += [Notice.of("update-unjudged"), Notice(error.key, error.details)]
        return [Decision(item=number, take="mine") for number in range(len(choices))]


def _outcome(choice: Choice, decision: Decision) -> Json | None:
    if decision.take != "blend":
        return choice.mine if decision.take == "mine" else choice.newer
    entry = copy.deepcopy(choice.mine or choice.newer or {})
    choice.sheet.write(entry, "content", decision.text.strip())
    if decision.keys:
        choice.sheet.write(entry, "keys", ", ".join(decision.keys))
    return entry


def _title(choice: Choice) -> str:
    return choice.field or title_of(choice.sheet, choice.mine or choice.newer or {})


async def _blobs(library: Library, card: Document, newer: Document) -> list[str]:
    """A picture that the keeper has chosen stays."""
    changes = ({step["path"] for step in each.patch} for each in await revisions.history(library, card, card.revision))
    latest = next((paths for paths in changes if pointer([IMAGE]) in paths), None)
    chosen = latest is not None and pointer([EDITION]) not in latest
    differing = [key for key, column in BLOBS.items() if getattr(newer, column) not in (None, getattr(card, column))]
    return [key for key in differing if not chosen or BLOBS[key] == "assets"]
