"""From a chat to what a SillyTavern chat file holds."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.importing import KEPT
from innkeep.core.chats.settings import settings_of
from innkeep.core.chats.snapshots import snapshot
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.whispers import whispers_of
from innkeep.core.chats.witnesses import NOBODY
from innkeep.core.formats.chatlog import ChatLog, LoggedMessage, LoggedSwipe, new_header
from innkeep.core.store.tables import Binding, Document, Json, Kind, Message, Role, Status, Whisper
from innkeep.priority import politely

ROWS_AT_A_TIME = 250
IN_SNAPSHOTS = ("variables", "timedWorldInfo")

Shape = TypeVar("Shape", bound=NamedTuple)
Namer = Callable[[Document], str]  # What SillyTavern calls a document: a card's file name, or a book's name.


class _Stored(NamedTuple):
    id: int
    first_swipe_id: int | None
    depth: int
    on_path: bool
    status: Status
    hidden: bool
    role: Role
    card_id: int | None
    name: str
    text: str
    reasoning: str
    extra: Json
    created_at: float


async def logged(tree: Tree, name_of: Namer, reader: str = NOBODY) -> ChatLog:
    """The story with each message's swipes, and the reader's own whispers."""
    rows = await story_rows(tree.session, tree.chat.id, _Stored, Message.status != Status.REMOVED)
    avatars: dict[int | None, str] = (
        {card.id: name_of(card) for card in await cast_of(tree.session, tree.chat.id, ever=True)}
        if "group" in tree.chat.settings
        else {}
    )
    whispers = await whispers_of(tree, reader) if reader else ()
    return ChatLog(await _header(tree, name_of), await asyncio.to_thread(_messages, rows, avatars, whispers))


async def story_rows(
    session: AsyncSession, chat_id: int, shape: type[Shape], where: ColumnElement[bool]
) -> list[Shape]:
    """A whole chat's messages as they are at one moment, read in pieces so that other chats go on.

    `shape` names the columns. Its fields are many times quicker to read than those of a result's rows.
    """
    query = select(*Message.__table__.columns[shape._fields]).where(Message.chat_id == chat_id, where)
    result = await (await session.connection()).stream(query)
    return [shape._make(row) async for some in result.partitions(ROWS_AT_A_TIME) for row in some]


async def _header(tree: Tree, name_of: Namer) -> Json | None:
    source, fresh = tree.chat.source, new_header(tree.chat.created_at)
    header: Json | None = source.get("header", fresh)
    came_with = (header or {}).get("chat_metadata") or source.get("metadata") or {}
    metadata = await _metadata(tree, name_of)
    return header if metadata == came_with else (header or fresh) | {"chat_metadata": metadata}


async def _metadata(tree: Tree, name_of: Namer) -> Json:
    """As it stands after the latest reply, for those who heard no whisper."""
    settings = settings_of(tree.chat)
    head = await tree.head()
    state = await snapshot(tree.session, tree.chat.id, head.depth + 1) if head else {}
    metadata = settings.metadata | ({"system_prompt": settings.system_prompt} if settings.system_prompt else {})
    metadata |= {key: state[key] for key in IN_SNAPSHOTS if key in state and (state[key] or key in metadata)}
    books = select(Document).join(Binding, Binding.document_id == Document.id).order_by(Binding.id)
    found = await tree.session.scalars(books.where(Binding.chat_id == tree.chat.id, Document.kind == Kind.LOREBOOK))
    if (names := [*map(name_of, found)]) and metadata.get("world_info") not in names:
        metadata["world_info"] = names[0]  # SillyTavern has room for one.
    return metadata


def _messages(
    rows: Sequence[_Stored], avatars: Mapping[int | None, str], whispers: Sequence[Whisper]
) -> list[LoggedMessage]:
    slots = defaultdict(list)
    rows = sorted((row for row in rows if row.text or row.status is not Status.STREAMING), key=lambda row: row.id)
    for row in rows:
        slots[row.first_swipe_id or row.id].append(row)
    story = sorted((row for row in rows if row.on_path), key=lambda row: row.depth)
    placed = [(row.depth, row) for row in story] + [(math.inf, row) for row in rows if row.status is Status.INBOX]
    told = [(at, _message(row, slots[row.first_swipe_id or row.id], avatars)) for at, row in politely(placed)]
    told += [(whisper.depth, message) for whisper in whispers for message in _whispered(whisper)]
    return [message for _, message in sorted(told, key=lambda pair: pair[0])]


def _whispered(whisper: Whisper) -> list[LoggedMessage]:
    """Hidden, because SillyTavern would tell it to the whole cast."""
    sides = [(whisper.name, True, whisper.text), (whisper.hearer, False, whisper.answer)]
    return [
        LoggedMessage(name, is_user, [LoggedSwipe(text, "", whisper.created_at, {"whisper": True})], hidden=True)
        for name, is_user, text in sides
        if text
    ]


def _message(row: _Stored, swipes: list[_Stored], avatars: Mapping[int | None, str]) -> LoggedMessage:
    return LoggedMessage(
        row.name,
        row.role is Role.PLAYER,
        [*map(_swipe, swipes)],
        swipes.index(row),
        hidden=row.hidden,
        is_narrator=row.role is Role.NARRATOR,
        avatar=avatars.get(row.card_id, ""),
        kept=swipes[0].extra.get(KEPT),
    )


def _swipe(row: _Stored) -> LoggedSwipe:
    return LoggedSwipe(row.text, row.reasoning, row.created_at, {k: v for k, v in row.extra.items() if k != KEPT})
