"""Copying a story up to one of its messages, with all that hangs on it. No row ever leaves the database."""

from typing import Any

from sqlalchemy import ColumnElement, Insert, Integer, bindparam, exists, false, func, insert, null, select, true
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import aliased

from innkeep.core.chats.anchors import anchored_tables, made_after
from innkeep.core.chats.planting import ANYWHERE, planting
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.whispers import forget_whispers
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.slices import by_key
from innkeep.core.store.spaces import UNFINISHED
from innkeep.core.store.tables import Base, Binding, CastMember, Chat, Derived, Message, Player, Whisper

SLICE = 500  # Rows in one transaction.
NEW_CHAT = bindparam("chat_id", type_=Integer)
# The only bounds on depth. Given a second upper one, SQLite may walk the index as far as that for every slice.
IN_SLICE = ANYWHERE & Message.depth.between(bindparam("depth"), bindparam("until"))


async def branch(db: Database, chat_id: int, last: Message, title: str) -> Chat:
    """A new chat, in no room, whose story ends with `last`. Depths stay the same, so snapshots stay true."""
    async with db.read() as session:
        old = await session.get_one(Chat, chat_id)
    source = {key: value for key, value in old.source.items() if key != "file"}
    db, chat = courteous(db), Chat(space=UNFINISHED, title=title, settings=old.settings, seats=old.seats, source=source)
    slices = ([{"depth": at, "until": min(at + SLICE - 1, last.depth)}] for at in range(0, last.depth + 1, SLICE))
    async with planting(db, chat, _copying_messages(chat_id), slices, _copying_derived()) as session:
        tables: list[type[Base]] = [CastMember, Player, Binding, Whisper]
        for table in tables:
            await _copy(session, chat, table, table.__table__.c.chat_id == chat_id)
        await forget_whispers(Tree(session, chat), last.depth)
    for table in anchored_tables():
        holding = (table.chat_id == chat_id) & ~made_after(table, last.depth)
        async for some in by_key(db, Base.metadata.tables[table.__tablename__], holding, SLICE):
            async with db.write() as session:
                await _copy(session, chat, table, some)
    async with db.write() as session:
        session.add(chat)
        chat.space = old.space
    return chat


async def _copy(session: AsyncSession, chat: Chat, table: type[Base], where: ColumnElement[bool]) -> None:
    copying = _copying(table, where, order=[*table.__table__.primary_key])
    await (await session.connection()).execute(copying, {"chat_id": chat.id})


def _copying_messages(chat_id: int) -> Insert:
    """The path with its swipes. Until it is linked, each copy has its original for a parent."""
    shown = aliased(Message)
    same_slot = func.coalesce(shown.first_swipe_id, shown.id) == func.coalesce(Message.first_swipe_id, Message.id)
    is_swipe = exists().where(
        shown.chat_id == chat_id, shown.on_path == true(), shown.depth == Message.depth, same_slot
    )
    told = (Message.chat_id == chat_id) & IN_SLICE & (Message.on_path | is_swipe)
    order = [Message.depth, Message.id]
    return _copying(Message, told, order, parent_id=Message.id, first_swipe_id=null(), unsettled=false())


def _copying_derived() -> Insert:
    of_originals = (Message.chat_id == NEW_CHAT) & IN_SLICE & (Derived.message_id == Message.parent_id)
    return _copying(Derived, of_originals, [], message_id=Message.id)


def _copying(table: type[Base], where: ColumnElement[bool], order: list[Any], **changes: Any) -> Insert:
    """The copies get their ids in that order."""
    columns, changes = [each for each in table.__table__.columns if each.name != "id"], changes | {"chat_id": NEW_CHAT}
    rows = select(*(changes.get(each.name, each) for each in columns)).where(where).order_by(*order)
    return insert(table).from_select(columns, rows)
