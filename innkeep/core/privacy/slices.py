"""Reading and changing any table's rows a few at a time."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, delete, select, update

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope
from innkeep.core.store.slices import by_key

SLICE = 200
SCOPE = "privacy"


async def read(
    db: Database, table: Table, where: ColumnElement[bool], names: Sequence[str] = (), size: int = SLICE
) -> AsyncIterator[Sequence[Row[Any]]]:
    """The primary key and the named columns. No connection is held while the caller has a slice."""
    key = [*table.primary_key]
    query = select(*key, *(table.c[name] for name in names if name not in table.primary_key.columns)).order_by(*key)
    async for some in by_key(db, table, where, size):
        async with db.read() as session:
            rows = (await (await session.connection()).execute(query.where(some))).all()
        if rows:
            yield rows


async def change(
    db: Database, table: Table, where: ColumnElement[bool], values: Mapping[str, Any] | None, scope: Scope = SCOPE
) -> None:
    """Update the rows or, without values, delete them. The search for them holds up no writer."""
    statement = update(table).values(values) if values else delete(table)
    async for some in by_key(db, table, where, SLICE):
        async with db.write(scope) as session:
            await session.execute(statement.where(some))
