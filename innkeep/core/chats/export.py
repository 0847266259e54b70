"""A chat as a SillyTavern file."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select

from innkeep.core.chats.tree import Tree
from innkeep.core.formats.chatlog import LoggedMessage, LoggedSwipe, write_chat
from innkeep.core.store.tables import Message, Role, Status

COLUMNS = (
    "id",
    "first_swipe_id",
    "depth",
    "on_path",
    "status",
    "role",
    "name",
    "text",
    "reasoning",
    "extra",
    "created_at",
)
ROWS_AT_A_TIME = 1000


async def export_chat(tree: Tree) -> tuple[bytes, int]:
    """The story with each message's swipes, and how many messages that is."""
    query = select(*(getattr(Message, name) for name in COLUMNS))
    query = query.where(Message.chat_id == tree.chat.id, Message.status != Status.REMOVED)
    result = await tree.session.stream(query)
    rows = [row async for some in result.partitions(ROWS_AT_A_TIME) for row in some]
    return await asyncio.to_thread(_write, rows, tree.chat.created_at)


def _write(rows: Sequence[Row[Any]], created_at: float) -> tuple[bytes, int]:
    slots = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.id):
        if row.text or row.status is not Status.STREAMING:
            slots[row.first_swipe_id or row.id].append(row)
    story = sorted((row for row in rows if row.on_path), key=lambda row: row.depth)
    story += sorted((row for row in rows if row.status is Status.INBOX), key=lambda row: row.id)
    messages = []
    for row in story:
        swipes = slots[row.first_swipe_id or row.id]
        messages.append(LoggedMessage(row.name, row.role is Role.PLAYER, [*map(_swipe, swipes)], swipes.index(row)))
    return write_chat(messages, created_at), len(messages)


def _swipe(row: Row[Any]) -> LoggedSwipe:
    return LoggedSwipe(row.text, row.created_at, row.extra | ({"reasoning": row.reasoning} if row.reasoning else {}))
