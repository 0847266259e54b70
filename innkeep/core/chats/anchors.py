"""Keeping what was worked out from the story true to it.

An `Anchored` row is deleted in the transaction that edits, hides, removes or abandons any message of its span. So a
row that exists holds, a turn has nothing to verify, and no fact outlives the words that it came from.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, event, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm.attributes import get_history

from innkeep.core.store.tables import Message
from innkeep.core.store.tables.anchored import Anchored

Stamp = Sequence[tuple[int, int, bool]]


def anchored_tables() -> list[type[Anchored]]:
    return Anchored.__subclasses__()


@event.listens_for(Message, "after_update")
def _message_changed(_: Any, connection: Connection, message: Message) -> None:
    if message.on_path and any(get_history(message, name).has_changes() for name in ("version", "hidden")):
        for table in anchored_tables():
            covering = table.first <= message.depth, table.last >= message.depth
            connection.execute(delete(table).where(table.chat_id == message.chat_id, *covering))


def made_after(table: type[Anchored], depth: int) -> ColumnElement[bool]:
    return (table.last > depth) | (func.coalesce(table.made_at, depth) > depth)


async def cut_after(session: AsyncSession, chat_id: int, depth: int, *, for_good: bool = False) -> None:
    """The story now ends at `depth`. If it was cut `for_good`, what people wrote later goes too."""
    connection = await session.connection()
    for table in anchored_tables():
        later = made_after(table, depth) if for_good else table.last > depth
        await connection.execute(delete(table).where(table.chat_id == chat_id, later))


async def stamp(session: AsyncSession, chat_id: int, first: int, last: int) -> Stamp:
    """The state of a span. Take it before reading the messages, and again in the transaction that anchors a row."""
    span = select(Message.id, Message.version, Message.hidden).filter_by(chat_id=chat_id, on_path=True)
    span = span.where(Message.depth.between(first, last)).order_by(Message.depth)
    return [(row.id, row.version, row.hidden) for row in await session.execute(span)]
