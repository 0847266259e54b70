"""Going through many rows a few at a time, so that other chats get their turn in between."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, and_, delete, select, true, tuple_, update

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope

SLICE = 200
KEYS_AT_A_TIME = 2000
SCOPE = "privacy"


async def read(
    db: Database, table: Table, where: ColumnElement[bool], names: Sequence[str] = (), size: int = SLICE
) -> AsyncIterator[Sequence[Row[Any]]]:
    """The primary key and the named columns. No connection is held while the caller has a slice."""
    key = [*table.primary_key]
    query = select(*key, *(table.c[name] for name in names if name not in table.primary_key.columns)).order_by(*key)
    async for some in _slices(db, table, where, size):
        async with db.read() as session:
            rows = (await (await session.connection()).execute(query.where(some))).all()
        if rows:
            yield rows


async def change(
    db: Database, table: Table, where: ColumnElement[bool], values: Mapping[str, Any] | None, scope: Scope = SCOPE
) -> None:
    """Update the rows or, without values, delete them. The search for them holds up no writer."""
    statement = update(table).values(values) if values else delete(table)
    async for some in _slices(db, table, where, SLICE):
        async with db.write(scope) as session:
            await session.execute(statement.where(some))


async def _slices(
    db: Database, table: Table, where: ColumnElement[bool], size: int
) -> AsyncIterator[ColumnElement[bool]]:
    """The keys are found once. Asking for the next few each time would search and sort all the rest again."""
    async with db.read() as session:
        found = await (await session.connection()).stream(
            select(*table.primary_key).where(where).order_by(*table.primary_key)
        )
        keys = [tuple(row) async for some in found.partitions(KEYS_AT_A_TIME) for row in some]
    reuses_ids = table.autoincrement_column is not None and not table.dialect_options["sqlite"]["autoincrement"]
    for start in range(0, len(keys), size):  # A reused id may have passed to someone else's row by its turn.
        yield and_(_among(table, keys[start : start + size]), where if reuses_ids else true())


def _among(table: Table, keys: Sequence[tuple[Any, ...]]) -> ColumnElement[bool]:
    """Each column is named by itself too, because SQLite uses no index for a list of pairs."""
    key = [*table.primary_key]
    singly = [column.in_({each[at] for each in keys}) for at, column in enumerate(key)]
    return and_(*singly, tuple_(*key).in_(keys)) if len(key) > 1 else singly[0]
