"""The entries of a lorebook, or of the book inside a card, one at a time."""

import asyncio
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Text, cast, func, select

from innkeep.core.formats import limits
from innkeep.core.formats.cards import Card, card_fields
from innkeep.core.formats.lorebook_files import BLANK_ENTRY, card_entry
from innkeep.core.formats.reading import stem_of
from innkeep.core.library.documents import Library, fold
from innkeep.core.library.entries import entry_path
from innkeep.core.library.fields import BOOK_ENTRY, CARD_ENTRY, Sheet
from innkeep.core.library.patches import END, Path, pointer
from innkeep.core.library.patching import Stored
from innkeep.core.library.revisions import Editor, opened, record
from innkeep.core.store.tables import Document, Entry, Json, Kind
from innkeep.errors import UserError

SEARCHED = ("title", "keys", "secondary-keys", "content")


def sheet_of(book: Document) -> Sheet:
    return CARD_ENTRY if book.kind is Kind.CARD else BOOK_ENTRY


def title_of(sheet: Sheet, entry: Json) -> str:
    named = sheet.read(entry, "title") or str(entry.get("name") or "")
    return named or sheet.read(entry, "keys") or sheet.read(entry, "content")


def stands_in_for_own(book: Document, card: Card) -> bool:
    """Whether it is the file that SillyTavern made of the card's own book, and plays in its place.

    SillyTavern knows it by its file's name, whatever is written inside and whatever it has been renamed to here.
    """
    names = {book.folded_name, fold(stem_of(book.source.get("file") or book.name))}
    own = card.character_book.name or f"{card.name}'s Lorebook"
    return book.kind is Kind.LOREBOOK and not names.isdisjoint(map(fold, (own, card.extensions.world)))


@dataclass(frozen=True)
class BookEntry:
    book: Document
    row: int
    key: str | None
    body: Json

    @property
    def number(self) -> str:
        """What people call it: its key or, in a list, its index."""
        return str(self.row) if self.key is None else self.key

    @property
    def title(self) -> str:
        return title_of(sheet_of(self.book), self.body)

    def read(self, field: str) -> str:
        return sheet_of(self.book).read(self.body, field)


async def path_to(library: Library, entry: BookEntry) -> Path:
    return (*(entry_path(await library.outline(entry.book)) or ()), entry.number)


async def count_entries(library: Library, book: Document) -> int:
    async with library.db.read() as session:
        return await session.scalar(select(func.count()).where(Entry.document_id == book.id)) or 0


async def page_of_entries(library: Library, book: Document, limit: int, offset: int) -> list[BookEntry]:
    query = select(Entry).filter_by(document_id=book.id).order_by(Entry.seq).limit(limit).offset(offset)
    async with library.db.read() as session:
        return [BookEntry(book, row.seq, row.key, row.body) for row in await session.scalars(query)]


async def entry_in_row(library: Library, book: Document, row: int) -> BookEntry:
    async with library.db.read() as session:
        if found := await session.get(Entry, (book.id, row)):
            return BookEntry(book, found.seq, found.key, found.body)
    raise UserError("library-does-not-apply")


async def entries_named(library: Library, book: Document, name: str) -> list[BookEntry]:
    """By number; or else those of that title; or else those with that keyword."""
    number, mine = name.removeprefix("#"), select(Entry).filter_by(document_id=book.id)
    async with library.db.read() as session:
        found = await session.scalar(mine.filter_by(key=number))
        if not found and number.isdecimal() and len(number) < 10:
            found = await session.scalar(mine.filter_by(seq=int(number), key=None))
    if found:
        return [BookEntry(book, found.seq, found.key, found.body)]
    near = await search_entries(library, book, name)
    titled = [entry for entry in near if fold(entry.title) == fold(name)]
    return titled or [entry for entry in near if fold(name) in map(fold, entry.read("keys").split(","))]


async def search_entries(library: Library, book: Document, text: str) -> list[BookEntry]:
    """Those with `text` in their title, keywords or content."""
    query = select(Entry.seq, Entry.key, cast(Entry.body, Text)).filter_by(document_id=book.id).order_by(Entry.seq)
    async with library.db.read() as session:
        rows = [(seq, key, raw) for seq, key, raw in await session.execute(query)]
    return await asyncio.to_thread(_matching, book, rows, fold(text))


def _matching(book: Document, rows: Sequence[tuple[int, str | None, str]], text: str) -> list[BookEntry]:
    parts = re.findall(r"\w+", text)
    entries = (BookEntry(book, seq, key, json.loads(raw)) for seq, key, raw in rows if _may_hold(raw, parts))
    return [entry for entry in entries if any(text in fold(each) for each in (entry.title, *map(entry.read, SEARCHED)))]


def _may_hold(spelled: str, parts: Sequence[str]) -> bool:
    """Judged from an entry's JSON, which spares reading most of them. An escape could hide any letter."""
    folded = unicodedata.normalize("NFKC", spelled).casefold()
    return "\\u" in spelled or all(part in folded for part in parts)


async def add_entry(library: Library, book: Document, editor: Editor, fields: dict[str, str]) -> BookEntry:
    """A card that has no book gets one."""
    async with opened(library, book) as stored:
        rows = select(func.count(), func.max(Entry.seq) + 1).where(Entry.document_id == book.id)
        count, row = (await stored.session.execute(rows)).one()
        limits.check_count(count + 1, limits.ENTRIES)
        uid = await _free_uid(stored)
        entry = blank_entry(book.kind, uid)
        for name, text in fields.items():
            sheet_of(book).write(entry, name, text)
        key = str(uid) if stored.keyed else None
        await record(stored, editor, [_adding(stored, key or END, entry)])
        return BookEntry(book, row or 0, key, entry)


def blank_entry(kind: Kind, uid: int) -> Json:
    if kind is Kind.CARD:
        return card_entry(uid, [], "") | {"insertion_order": 100, "position": "before_char"}
    return BLANK_ENTRY | {"uid": uid, "displayIndex": uid}


def _adding(stored: Stored, key: str, entry: Json) -> Json:
    if stored.entries_at:
        return {"op": "add", "path": pointer([*stored.entries_at, key]), "value": entry}
    fields = card_fields(stored.body)
    at = ["character_book"] if fields is stored.body else ["data", "character_book"]
    held = fields["character_book"] if isinstance(fields.get("character_book"), dict) else {"extensions": {}}
    return {"op": "add", "path": pointer(at), "value": held | {"entries": [entry]}}


async def _free_uid(stored: Stored) -> int:
    """Past every number in use, as a key, as an id, or as the index that stands for a missing id."""
    ids = (cast(Entry.body[name].as_string(), Text) for name in ("uid", "id"))
    rows = await stored.session.execute(select(Entry.key, Entry.seq, *ids).filter_by(document_id=stored.document.id))
    used = (str(each) for row in rows for each in row)
    return max((int(each) for each in used if each.isdecimal() and len(each) < 16), default=-1) + 1
