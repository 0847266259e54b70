"""Copying a story up to one of its messages, with all that hangs on it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Insert, Integer, Select, bindparam, exists, false, func, insert, literal, select, true
from sqlalchemy.orm import aliased

from innkeep.core.chats.anchors import anchored_tables, cut_after
from innkeep.core.chats.planting import ANYWHERE, SLICE, planting
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.whispers import forget_whispers
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Binding, CastMember, Chat, Derived, Message, Player, Whisper

RELINKED = ("id", "parent_id", "first_swipe_id")


async def branch(db: Database, chat_id: int, last: Message, title: str) -> Chat:
    """A new chat, in no room, whose story ends with `last`. Depths stay the same, so snapshots stay true."""
    async with db.read() as session:
        old = await session.get_one(Chat, chat_id)
        old_ids = (await session.scalars(_story(chat_id, last, Message.id))).all()
        anchors = set(await session.scalars(select(Derived.message_id).filter_by(chat_id=chat_id)))
    source = {key: value for key, value in old.source.items() if key != "file"}
    chat = Chat(space=old.space, title=title, settings=old.settings, seats=old.seats, source=source)
    slices = ([{"depth": depth}] for depth in range(0, last.depth + 1, SLICE))
    async with planting(db, chat, _copying_slice(chat_id, last), slices) as session:
        tables: list[type[Base]] = [CastMember, Player, Binding, Whisper, *anchored_tables()]
        for table in tables:
            await session.execute(_copying(table, {"chat_id": chat_id}, {"chat_id": literal(chat.id)}))
        await cut_after(session, chat.id, last.depth, for_good=True)
        await forget_whispers(Tree(session, chat), last.depth)
    if anchors:
        await _copy_derived(db, chat, old_ids, anchors)
    return chat


def _story(chat_id: int, last: Message, *columns: Any) -> Select[Any]:
    """The path with its swipes, in the order in which the copies get their ids."""
    shown = aliased(Message)
    same_slot = func.coalesce(shown.first_swipe_id, shown.id) == func.coalesce(Message.first_swipe_id, Message.id)
    is_swipe = exists().where(
        shown.chat_id == chat_id, shown.on_path == true(), shown.depth == Message.depth, same_slot
    )
    query = select(*columns).where(Message.chat_id == chat_id, ANYWHERE, Message.depth <= last.depth)
    return query.where(Message.on_path | is_swipe).order_by(Message.depth, Message.id)


def _copying_slice(chat_id: int, last: Message) -> Insert:
    """From a depth on. The messages never leave the database."""
    changes = {"chat_id": bindparam("chat_id", type_=Integer), "unsettled": false()}
    columns = [column for column in Message.__table__.columns if column.name not in RELINKED]
    rows = _story(chat_id, last, *(changes.get(column.name, column) for column in columns))
    first = bindparam("depth", type_=Integer)
    return insert(Message).from_select(columns, rows.where(Message.depth >= first, Message.depth < first + SLICE))


async def _copy_derived(db: Database, chat: Chat, old_ids: Sequence[int], anchors: set[int]) -> None:
    async with db.read() as session:
        new_ids = await session.scalars(select(Message.id).filter_by(chat_id=chat.id).order_by(Message.id))
        pairs = [{"old": old, "new": new} for old, new in zip(old_ids, new_ids, strict=False) if old in anchors]
    changes = {"message_id": bindparam("new"), "chat_id": literal(chat.id)}
    copying = _copying(Derived, {"message_id": bindparam("old")}, changes)
    job = courteous(db)
    for start in range(0, len(pairs), SLICE):
        async with job.write() as session:
            await (await session.connection()).execute(copying, pairs[start : start + SLICE])


def _copying(table: type[Base], where: dict[str, Any], changes: dict[str, Any]) -> Insert:
    columns = [column for column in table.__table__.columns if column.name != "id"]
    rows = select(*(changes.get(column.name, column) for column in columns))
    rows = rows.where(*(table.__table__.columns[name] == value for name, value in where.items()))
    return insert(table).from_select(columns, rows.order_by(*table.__table__.primary_key))
