"""A proposal in words: what it is about, and everything that it would change."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from innkeep.bot.commands.call import Call
from innkeep.bot.commands.comparing import as_text, compare
from innkeep.bot.commands.finders import kind_word
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.assistant.edits import Change, Edit
from innkeep.core.assistant.merging import by_name
from innkeep.core.assistant.proposals import spare_copy
from innkeep.core.formats.cards import card_fields
from innkeep.core.library.books import blank_entry, title_of
from innkeep.core.library.fields import BOOK_ENTRY, CARD, CARD_ENTRY, Sheet
from innkeep.core.library.patches import Path
from innkeep.core.library.patching import ASSETS, IMAGE
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.core.store.tables.assistant import Proposal

TITLE_LENGTH = 60
FOLLOWING = (("selective",), ("useProbability",), ("position",), ("extensions", "useProbability"))  # From a field.


@dataclass(frozen=True)
class Shown:
    title: str  # Plain text.
    lines: list[str]  # Markup.


async def title_of_proposal(call: Call, proposal: Proposal) -> str:
    """Without the seconds that comparing a whole lorebook takes."""
    return (
        await _show(call, proposal, proposal.change | {"edits": proposal.change["edits"][:1], "book_edits": []})
    ).title


async def show_proposal(call: Call, proposal: Proposal) -> Shown:
    return await _show(call, proposal, proposal.change)


async def _show(call: Call, proposal: Proposal, stored: Json) -> Shown:
    change = Change.model_validate(stored)
    async with call.inn.db.read() as session:
        document, book = [await session.get(Document, id or 0) for id in (proposal.document_id, proposal.book_id)]
        spare = await spare_copy(session, proposal) if change.newer else None
    return await asyncio.to_thread(_shown, change, document, book, spare)


def _shown(change: Change, document: Document | None, book: Document | None, spare: Document | None) -> Shown:
    subject = change.made or document
    if subject is None:
        return Shown(words("library-gone"), [])
    edits = sorted(change.edits, key=lambda each: each.entry is not None)
    parts = [_edit(subject.kind, each) for each in edits]
    if change.primary:
        line = say("proposal-primary-book", name=book.name) if book else say("proposal-primary-own")
        return Shown(words("proposal-primary", name=subject.name), [line])
    if not (change.made or change.newer):
        return Shown(words("proposal-edit", name=subject.name, what=parts[0].title), parts[0].lines)
    lines = [line for edit, part in zip(edits, parts, strict=True) for line in _headed(edit, part)]
    if change.made:
        lines += [say("proposal-for-card", name=document.name)] if document else []
        return Shown(words("proposal-new", kind=kind_word(subject.kind), name=subject.name), lines)
    if book and change.book_edits:
        lines.append(say("update-in-book", name=book.name))
        lines += [line for edit in change.book_edits for line in _headed(edit, _edit(book.kind, edit))]
    return Shown(words("update-title", name=subject.name), [*_update_notes(change, spare), *lines])


def _update_notes(change: Change, spare: Document | None) -> Iterator[str]:
    if entries := [each for each in (*change.edits, *change.book_edits) if each.entry is not None]:
        added, removed = sum(each.old is None for each in entries), sum(each.new is None for each in entries)
        yield say("update-counts", added=added, removed=removed, changed=len(entries) - added - removed)
    if spare:
        yield say("update-spare", name=spare.name)
    blobs = {IMAGE: "history-picture", ASSETS: "history-assets"}
    yield from (
        say("history-replaced", place=words(blobs[key])) for key in blobs if change.newer and key in change.newer.blobs
    )
    yield from (say(note.key, **note.details).strip() for note in change.notes)


def _headed(edit: Edit, part: Shown) -> list[str]:
    return part.lines if edit.entry is None else [say("proposal-entry-heading", what=part.title), *part.lines]


def _edit(kind: Kind, edit: Edit) -> Shown:
    if edit.entry is None:
        sides = edit.old or {}, edit.new or {}
        places = (
            _places(CARD, card_fields(sides[0]), card_fields(sides[1])) if kind is Kind.CARD else _places(None, *sides)
        )
        return Shown(excerpt(", ".join(places), TITLE_LENGTH), _lines(places))
    sheet, blank = CARD_ENTRY if kind is Kind.CARD else BOOK_ENTRY, blank_entry(kind, 0)
    fate = "added" if edit.old is None else "deleted" if edit.new is None else "changed"
    name = excerpt(title_of(sheet, edit.old or edit.new or {}), TITLE_LENGTH)
    places = _places(sheet, edit.old or blank, edit.new or blank, FOLLOWING if fate == "changed" else None)
    if fate != "changed":  # The blank entry only tells which settings are worth showing.
        places = {place: (old * bool(edit.old), new * bool(edit.new)) for place, (old, new) in places.items()}
    return Shown(words("proposal-entry", fate=fate, name=name), _lines(places))


def _lines(places: dict[str, tuple[str, str]]) -> list[str]:
    return [f"{say('history-place', place=place)} {compare(*texts, whole=True)}" for place, texts in places.items()]


def _places(sheet: Sheet | None, old: Json, new: Json, but: Collection[Path] | None = ()) -> dict[str, tuple[str, str]]:
    """Each text before and after: the sheet's fields, then all the rest `but` those paths. None leaves it all out."""
    fields = sheet.fields if sheet else {}
    places = {words(f"form-field.{name}"): (each.read(old), each.read(new)) for name, each in fields.items()}
    if but is not None:
        told = {*but, *(each.path for each in fields.values())}
        before, after = dict(_leaves(old)), dict(_leaves(new))
        places |= {" › ".join(at): (before.get(at, ""), after.get(at, "")) for at in before | after if at not in told}
    return {place: texts for place, texts in places.items() if texts[0] != texts[1]}


def _leaves(value: Any, at: Path = ()) -> Iterator[tuple[Path, str]]:
    if named := by_name(value):
        yield at, ", ".join(named)  # Their order may be all that changes.
    if isinstance(held := named or value, dict):
        for key, each in held.items():
            if not (named is None and key in ("id", "identifier") and at[-1:] == (str(each),)):
                yield from _leaves(each, (*at, key))
    else:
        yield at, ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
