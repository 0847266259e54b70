"""Storing or deleting a whole story, in slices, so that other writers are not held up."""

import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from sqlalchemy import Insert, Update, bindparam, delete, false, func, select, true, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import aliased

from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.slices import SOME, exhausting
from innkeep.core.store.spaces import ABANDONED_SECONDS, UNFINISHED
from innkeep.core.store.tables import Chat, Document, Json, Message

SLICE = 250  # Messages in one transaction.
ANYWHERE = Message.on_path.in_((true(), false()))  # Naming both values lets the index of depths serve.

Rows = Sequence[Json]  # Whole slots, by depth and then oldest first. In each, one row is on the path.


def _linking() -> Update:
    """Ids are known only once rows are in, so parents and first swipes are found afterwards, by depth."""
    other = aliased(Message)
    alike = other.chat_id == Message.chat_id
    parent = select(other.id).where(alike, other.on_path == true(), other.depth == Message.depth - 1)
    first = select(func.min(other.id)).where(alike, other.on_path.in_((true(), false())), other.depth == Message.depth)
    new = Message.chat_id == bindparam("chat"), ANYWHERE, Message.depth >= bindparam("first")
    links = {"parent_id": parent.scalar_subquery(), "first_swipe_id": func.nullif(first.scalar_subquery(), Message.id)}
    return update(Message).where(*new).values(links)


LINK = _linking()
HEAD = select(Message.id).filter_by(chat_id=bindparam("chat"), on_path=True).order_by(Message.depth.desc()).limit(1)


@asynccontextmanager
async def planting(
    db: Database, chat: Chat, inserting: Insert, slices: Iterable[Rows], *also: Insert
) -> AsyncIterator[AsyncSession]:
    """Store a new chat. It appears in its space together with whatever the caller adds to the last transaction.

    `also` runs on each slice after `inserting`, before its messages are linked.
    """
    db, space, played_at = courteous(db), chat.space, chat.played_at or time.time()
    chat.space, chat.played_at = UNFINISHED, time.time()
    last: Rows = ()
    for rows in slices:
        if last:
            async with db.write() as session:
                await _grow(session, chat, [inserting, *also], last)
        last = rows
    async with db.write() as session:
        await _grow(session, chat, [inserting, *also], last)
        head_id = await session.scalar(HEAD, {"chat": chat.id})
        chat.space, chat.played_at, chat.head_id = space, played_at, head_id
        yield session


async def uproot(db: Database, chat_id: int) -> None:
    """Delete a chat for good. It is out of sight at once."""
    async with db.write() as session:
        await session.execute(update(Chat).filter_by(id=chat_id).values(space=UNFINISHED, room=None, played_at=0))
    await sweep(db)


async def sweep(db: Database) -> None:
    """Clear away deleted chats, and what an interrupted import or branch has left."""
    long_ago = time.time() - ABANDONED_SECONDS
    gone = select(Chat.id).where(Chat.space == UNFINISHED, Chat.played_at < long_ago)
    some = select(Message.id).where(Message.chat_id.in_(gone)).limit(SOME)
    async with exhausting(db, delete(Message).where(Message.id.in_(some))) as session:
        connection = await session.connection()
        await connection.execute(delete(Chat).where(Chat.id.in_(gone)))
        await connection.execute(delete(Document).where(Document.space == UNFINISHED, Document.created_at < long_ago))


async def _grow(session: AsyncSession, chat: Chat, inserts: Sequence[Insert], rows: Rows) -> None:
    session.add(chat)
    await session.flush()
    if rows:
        connection = await session.connection()
        for inserting in inserts:
            await connection.execute(inserting, [row | {"chat_id": chat.id} for row in rows])
        await connection.execute(LINK, {"chat": chat.id, "first": rows[0]["depth"]})
