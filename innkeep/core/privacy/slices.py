"""Going through many rows a few at a time, so that other chats get their turn in between."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, delete, select, tuple_, update

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope

SLICE = 200
SCOPE = "privacy"


async def read(
    db: Database, table: Table, where: ColumnElement[bool], names: Sequence[str] = (), size: int = SLICE
) -> AsyncIterator[Sequence[Row[Any]]]:
    """The primary key and the named columns. No connection is held while the caller has a slice."""
    key = [*table.primary_key]
    query = select(*key, *(table.c[name] for name in names if name not in table.primary_key.columns))
    query = query.where(where).order_by(*key).limit(size)
    rest = query
    while True:
        async with db.read() as session:
            rows = (await session.execute(rest)).all()
        if rows:
            yield rows
        if len(rows) < size:
            return
        rest = query.where(tuple_(*key) > tuple(rows[-1][: len(key)]))


async def change(
    db: Database, table: Table, where: ColumnElement[bool], values: Mapping[str, Any] | None, scope: Scope = SCOPE
) -> None:
    """Update the rows or, without values, delete them. The search for them holds up no writer."""
    statement = update(table).values(values) if values else delete(table)
    async for rows in read(db, table, where):
        async with db.write(scope) as session:
            await session.execute(statement.where(tuple_(*table.primary_key).in_([*map(tuple, rows)])))
