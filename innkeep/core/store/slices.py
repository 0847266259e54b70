"""Cutting work on many rows into slices, so that other chats get their turn in between."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from more_itertools import chunked
from sqlalchemy import ColumnElement, Delete, Integer, Table, Update, and_, bindparam, select, true, tuple_
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database

KEYS_AT_A_TIME = 2000
SOME = bindparam("some", type_=Integer)
FEWEST_ROWS, STATEMENT_SECONDS = 250, 0.01


@asynccontextmanager
async def exhausting(db: Database, statement: Update | Delete) -> AsyncIterator[AsyncSession]:
    """Repeat a statement that is limited to `SOME` rows until it runs out of them. Yields the last transaction.

    Rows differ tenfold in size, so each slice is sized by how long the one before it took.
    """
    db, size = courteous(db), FEWEST_ROWS
    while True:
        async with db.write() as session:
            connection, began = await session.connection(), time.perf_counter()
            if (await connection.execute(statement, {SOME.key: size})).rowcount < size:
                yield session
                return
            size = max(int(size * min(STATEMENT_SECONDS / (time.perf_counter() - began), 2)), FEWEST_ROWS)


async def by_key(
    db: Database, table: Table, where: ColumnElement[bool], size: int
) -> AsyncIterator[ColumnElement[bool]]:
    """The keys are found once. Asking for the next few each time would search and sort all the rest again."""
    async with db.read() as session:
        found = await (await session.connection()).stream(
            select(*table.primary_key).where(where).order_by(*table.primary_key)
        )
        keys = [tuple(row) async for rows in found.partitions(KEYS_AT_A_TIME) for row in rows]
    reuses_ids = table.autoincrement_column is not None and not table.dialect_options["sqlite"]["autoincrement"]
    for some in chunked(keys, size):  # A reused id may have passed to someone else's row by its turn.
        yield and_(_among(table, some), where if reuses_ids else true())


def _among(table: Table, keys: Sequence[tuple[Any, ...]]) -> ColumnElement[bool]:
    """Each column is named by itself too, because SQLite uses no index for a list of pairs."""
    key = [*table.primary_key]
    singly = [column.in_({each[at] for each in keys}) for at, column in enumerate(key)]
    return and_(*singly, tuple_(*key).in_(keys)) if len(key) > 1 else singly[0]
