"""How much a space keeps, and whether it may keep more."""

from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    LargeBinary,
    Select,
    Table,
    Text,
    cast,
    func,
    literal,
    or_,
    select,
    union_all,
)

from innkeep.bot.control.quotas import Allowance
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Blob, Chat, Document, Post
from innkeep.errors import UserError

MEGABYTE = 1_000_000


async def stored_bytes(db: Database, space: str) -> int:
    """Its documents and chats with all that hangs on them, whichever feature's table that is in."""
    # Posts are only a few ids for each message, and finding them takes as long as all the rest.
    tables = (table for table in Base.metadata.sorted_tables if table is not Post.__table__)
    parts = [_size(table, where) for table in tables if (where := _in(table, space)) is not None]
    pictures = (Document.image, Document.avatar, Document.assets)
    used = or_(*(Blob.digest.in_(select(column).where(Document.space == space)) for column in pictures))
    async with db.read() as session:
        sizes = await session.scalars(union_all(*parts, select(func.sum(func.length(Blob.data))).where(used)))
        return sum(int(size or 0) for size in sizes)


async def check_room(db: Database, allowance: Allowance, incoming: int) -> None:
    if limit := allowance.storage_mb:
        stored = await stored_bytes(db, allowance.payer)
        if stored + incoming > limit * MEGABYTE:
            raise UserError("quota-storage", whose=allowance.whose, limit=limit, used=stored // MEGABYTE)


def _in(table: Table, space: str) -> ColumnElement[bool] | None:
    """Which of its rows are that space's, by what they would be deleted with. None if they hang on no such thing."""
    if table.name in (Chat.__tablename__, Document.__tablename__):
        return table.c.space == space
    for key in sorted(table.foreign_keys, key=lambda key: (key.parent.name != "chat_id", key.parent.name)):
        owned = key.ondelete == "CASCADE" and not key.parent.nullable and key.column.table is not table
        if owned and (where := _in(key.column.table, space)) is not None:
            return key.parent.in_(select(key.column).where(where))
    return None


def _size(table: Table, where: ColumnElement[bool]) -> Select[Any]:
    """Text is counted in characters, which both databases can do without reading it out."""
    values = [column for column in table.columns if isinstance(column.type, Text | LargeBinary)]
    spelled = [cast(column, Text) for column in table.columns if isinstance(column.type, JSON)]
    lengths = [func.coalesce(func.length(value), 0) for value in (*values, *spelled)]
    return select(func.sum(sum(lengths, literal(0)))).select_from(table).where(where)
