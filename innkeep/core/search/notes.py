"""The search lorebook: a chat's notes as they stand, and as lore."""

import re
from collections.abc import Iterable, Mapping

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.formats.decoding import write_json
from innkeep.core.formats.lorebooks import LoreEntry, Position
from innkeep.core.search.settings import NAME
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Json
from innkeep.core.store.tables.search import SearchNote

BOOK = "__SEARCH_TOOLS__"  # Luker's name for it.
DEPTH = 1  # Near the end, where a change costs the prompt's prefix least.
FRESH, SETTLED = 9800, 50  # Orders. When the lore's budget is short, an old note gives way to an author's entry.
MOST_EARLIER = 50  # Versions in one chat that only an undo would bring back. Every turn reads them.
MACRO_OPENING = re.compile(r"\{(?=\{)|<(?=\w+>)")


def sharing(space_settings: Mapping[str, Json]) -> list[int]:
    """The chats whose notes the whole space reads."""
    return [int(chat_id) for chat_id in space_settings.get(NAME, {})]


async def notes_of(
    session: AsyncSession,
    chat: Chat,
    viewpoint: Viewpoint = ALOUD,
    shared: Iterable[int] = (),
    below: int | None = None,
) -> list[SearchNote]:
    """The newest note of each title. The chat's own beats one that another chat shares."""
    query = select(SearchNote).join(Chat).where(Chat.space == chat.space, Chat.id.in_([chat.id, *shared]))
    books: dict[int, dict[str, SearchNote]] = {}
    for note in await session.scalars(query.order_by(SearchNote.id)):
        known = not viewpoint.partial or all(map(viewpoint.among, note.audiences))
        if note.chat_id != chat.id or (known and (below is None or note.last < below)):
            books.setdefault(note.chat_id, {})[note.folded_title] = note
    own = books.pop(chat.id, {})
    return [*{title: note for book in (*books.values(), own) for title, note in book.items() if note.content}.values()]


async def forget(session: AsyncSession, note: SearchNote) -> None:
    """With its earlier versions, one of which would otherwise come back."""
    await session.execute(delete(SearchNote).filter_by(chat_id=note.chat_id, folded_title=note.folded_title))


async def prune(session: AsyncSession, chat_id: int) -> None:
    """The oldest go first, so the mark of a dropped note outlasts the versions that it hides."""
    query = select(SearchNote.id, SearchNote.folded_title, SearchNote.content != "").filter_by(chat_id=chat_id)
    rows = (await session.execute(query.order_by(SearchNote.id))).all()
    newest = {title: note_id if stands else None for note_id, title, stands in rows}
    if oldest := [note_id for note_id, title, _ in rows if newest[title] != note_id][:-MOST_EARLIER]:
        await session.execute(delete(SearchNote).where(SearchNote.id.in_(oldest)))


def as_lore(note: SearchNote, *, fresh: bool = False) -> LoreEntry:
    """A note that was made for this very reply needs no keyword. No page's words set off other lore."""
    return LoreEntry.model_construct(
        uid=str(note.id),
        comment=note.title,
        keys=tuple(note.keywords),
        content=f"[Reference, from the web: {note.title}]\n{note.content}\nSources: {' '.join(note.sources)}",
        constant=note.constant or fresh,
        order=FRESH if fresh else SETTLED,
        position=Position.AT_DEPTH,
        depth=DEPTH,
        prevent_recursion=True,
    )


def as_book(notes: Iterable[SearchNote]) -> Json:
    """As World Info. Whatever plays that file runs its macros, so what looks like one is broken apart."""
    entries = {}
    for uid, entry in enumerate(map(as_lore, notes)):
        inert = {"content": _inert(entry.content), "key": [*map(_inert, entry.keys)]}
        fields = entry.model_dump(mode="json", by_alias=True, exclude_none=True)
        entries[str(uid)] = fields | inert | {"uid": uid, "displayIndex": uid, "role": 0, "order": SETTLED}
    return {"name": BOOK, "entries": entries}


async def notes_file(db: Database, chat_id: int) -> bytes | None:
    """The chat's own notes, as a lorebook that takes its name from its file."""
    async with Chats(db).reading(chat_id) as tree:
        notes = await notes_of(tree.session, tree.chat)
    return write_json({"entries": as_book(notes)["entries"]}) if notes else None


def _inert(text: str) -> str:
    return MACRO_OPENING.sub(r"\g<0> ", text)
