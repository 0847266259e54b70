"""Copying a story up to one of its messages, with all that hangs on it."""

import asyncio
import itertools
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Insert, Row, bindparam, insert, literal, select

from innkeep.core.chats.anchors import anchored_tables, cut_after
from innkeep.core.chats.export import story_rows
from innkeep.core.chats.planting import SLICE, Rows, planting
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.whispers import forget_whispers
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Binding, CastMember, Chat, Derived, Json, Message, Player, Whisper

RELINKED = ("id", "chat_id", "parent_id", "first_swipe_id")


async def branch(db: Database, chat_id: int, last: Message, title: str) -> Chat:
    """A new chat, in no room, whose story ends with `last`. Depths stay the same, so snapshots stay true."""
    async with db.read() as session:
        old = await session.get_one(Chat, chat_id)
        rows = await story_rows(session, chat_id, Message.__table__.columns, Message.depth <= last.depth)
        anchors = set(await session.scalars(select(Derived.message_id).filter_by(chat_id=chat_id)))
    story, old_ids = await asyncio.to_thread(_story, rows)
    source = {key: value for key, value in old.source.items() if key != "file"}
    chat = Chat(space=old.space, title=title, settings=old.settings, seats=old.seats, source=source)
    async with planting(db, chat, insert(Message), story) as session:
        tables: list[type[Base]] = [CastMember, Player, Binding, Whisper, *anchored_tables()]
        for table in tables:
            await session.execute(_copying(table, {"chat_id": chat_id}, {"chat_id": literal(chat.id)}))
        await cut_after(session, chat.id, last.depth, for_good=True)
        await forget_whispers(Tree(session, chat), last.depth)
    if anchors:
        await _copy_derived(db, chat, old_ids, anchors)
    return chat


def _story(rows: Sequence[Row[Any]]) -> tuple[list[Rows], list[int]]:
    """The path with its swipes, and their old ids in the order in which the new ones are given out."""
    on_path = {row.first_swipe_id or row.id for row in rows if row.on_path}
    kept = sorted((row for row in rows if (row.first_swipe_id or row.id) in on_path), key=lambda r: (r.depth, r.id))
    slices = itertools.groupby(kept, lambda row: row.depth // SLICE)
    return [[*map(_copy, some)] for _, some in slices], [row.id for row in kept]


def _copy(row: Row[Any]) -> Json:
    return {key: value for key, value in row._asdict().items() if key not in RELINKED} | {"unsettled": False}


async def _copy_derived(db: Database, chat: Chat, old_ids: list[int], anchors: set[int]) -> None:
    async with db.read() as session:
        new_ids = await session.scalars(select(Message.id).filter_by(chat_id=chat.id).order_by(Message.id))
        pairs = [{"old": old, "new": new} for old, new in zip(old_ids, new_ids, strict=False) if old in anchors]
    changes = {"message_id": bindparam("new"), "chat_id": literal(chat.id)}
    copying = _copying(Derived, {"message_id": bindparam("old")}, changes)
    for start in range(0, len(pairs), SLICE):
        async with db.write() as session:
            await (await session.connection()).execute(copying, pairs[start : start + SLICE])


def _copying(table: type[Base], where: dict[str, Any], changes: dict[str, Any]) -> Insert:
    columns = [column for column in table.__table__.columns if column.name != "id"]
    rows = select(*(changes.get(column.name, column) for column in columns))
    rows = rows.where(*(table.__table__.columns[name] == value for name, value in where.items()))
    return insert(table).from_select(columns, rows.order_by(*table.__table__.primary_key))
