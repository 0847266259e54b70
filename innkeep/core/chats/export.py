"""From a chat to what a SillyTavern chat file holds."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Row, select

from innkeep.core.chats.importing import KEPT
from innkeep.core.chats.tree import Tree
from innkeep.core.formats.chatlog import ChatLog, LoggedMessage, LoggedSwipe, new_header
from innkeep.core.store.tables import Json, Message, Role, Status

COLUMNS = [column for column in Message.__table__.columns if column.name not in ("state", "witnesses")]
ROWS_AT_A_TIME = 1000


async def logged(tree: Tree, avatars: Mapping[int, str]) -> ChatLog:
    """The story with each message's swipes. `avatars` gives the file names of a group's cards, by their ids."""
    query = select(*COLUMNS).where(Message.chat_id == tree.chat.id, Message.status != Status.REMOVED)
    result = await tree.session.stream(query)
    rows = [row async for some in result.partitions(ROWS_AT_A_TIME) for row in some]
    return ChatLog(await _header(tree), await asyncio.to_thread(_messages, rows, avatars))


async def _header(tree: Tree) -> Json | None:
    header: Json | None = tree.chat.source.get("header", new_header(tree.chat.created_at))
    if metadata := tree.chat.settings.get("metadata"):
        return (header or new_header(tree.chat.created_at)) | {"chat_metadata": metadata}
    return header


def _messages(rows: Sequence[Row[Any]], avatars: Mapping[int, str]) -> list[LoggedMessage]:
    slots = defaultdict(list)
    rows = sorted((row for row in rows if row.text or row.status is not Status.STREAMING), key=lambda row: row.id)
    for row in rows:
        slots[row.first_swipe_id or row.id].append(row)
    story = sorted((row for row in rows if row.on_path), key=lambda row: row.depth)
    story += [row for row in rows if row.status is Status.INBOX]
    return [_message(row, slots[row.first_swipe_id or row.id], avatars) for row in story]


def _message(row: Row[Any], swipes: list[Row[Any]], avatars: Mapping[int, str]) -> LoggedMessage:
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


def _swipe(row: Row[Any]) -> LoggedSwipe:
    return LoggedSwipe(row.text, row.reasoning, row.created_at, {k: v for k, v in row.extra.items() if k != KEPT})
