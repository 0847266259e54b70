"""Copying every table between PostgreSQL and a SQLite file that has the same version of them.

Values go from driver to driver, and JSON as the text that it is, so nothing is respelled on the way.
"""

from collections.abc import AsyncIterator, Callable
from typing import Any

import aiosqlite

from innkeep.core.store.postgres import json_without_nul, without_nul
from innkeep.core.store.schema import VERSION_TABLE
from innkeep.core.store.tables import Base
from innkeep.periods import DAY

ROWS_AT_ONCE = 100  # Some of them are pictures.
TABLE_SECONDS = DAY  # A whole table is one statement, and needs more than the usual limit.
CONVERSIONS: dict[str, Callable[[Any], Any]] = {"BOOLEAN": bool, "JSON": json_without_nul}
PASSING = {name for name, table in Base.metadata.tables.items() if table.info.get("passing")}

Server = Any  # An asyncpg connection, in a transaction.
Columns = dict[str, str]  # Their types, by name.


async def to_file(server: Server, file: aiosqlite.Connection) -> None:
    """The file says which tables there are, because they may be older than the code's."""
    for name in await _tables(file) - PASSING:
        columns = await _columns(file, name)
        await file.execute(f'DELETE FROM "{name}"')
        cursor = await server.cursor(_selecting(name, columns))
        while rows := await cursor.fetch(ROWS_AT_ONCE):
            await file.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(columns))})', map(tuple, rows))
        if sequence := await _sequence(server, name):
            last = await server.fetchval(f"SELECT last_value - CAST(NOT is_called AS int) FROM {sequence}")
            await file.execute("DELETE FROM sqlite_sequence WHERE name = ?", [name])
            await file.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [name, last])
    await file.commit()


async def to_server(file: aiosqlite.Connection, server: Server) -> None:
    """Whatever the server held is replaced."""
    present = await _tables(file)
    names = [table.name for table in Base.metadata.sorted_tables if table.name in present]
    await server.execute(f"TRUNCATE {', '.join(map(_quoted, names))} CASCADE")
    # Ids of deleted rows live on in buttons, so they must not be given out again.
    given_out = {row[0]: row[1] for row in await file.execute_fetchall("SELECT name, seq FROM sqlite_sequence")}
    for name in names:
        columns = await _columns(file, name)
        rows = _rows(file, name, columns)
        await server.copy_records_to_table(name, records=rows, columns=list(columns), timeout=TABLE_SECONDS)
        if sequence := await _sequence(server, name):
            ((highest,),) = await file.execute_fetchall(f'SELECT coalesce(max(rowid), 0) FROM "{name}"')
            await server.execute(f"ALTER SEQUENCE {sequence} RESTART {max(highest, given_out.get(name, 0)) + 1}")
    await server.execute(f"ANALYZE {', '.join(map(_quoted, names))}")


async def _rows(file: aiosqlite.Connection, name: str, columns: Columns) -> AsyncIterator[list[Any]]:
    conversions = [CONVERSIONS.get(kind, without_nul) for kind in columns.values()]
    async with file.execute(_selecting(name, columns)) as cursor:
        while rows := await cursor.fetchmany(ROWS_AT_ONCE):
            for row in rows:
                yield [None if value is None else fit(value) for fit, value in zip(conversions, row, strict=True)]


async def _tables(file: aiosqlite.Connection) -> set[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    return {row[0] for row in await file.execute_fetchall(query)} - {VERSION_TABLE}


async def _columns(file: aiosqlite.Connection, table: str) -> Columns:
    return {row[1]: row[2] for row in await file.execute_fetchall(f'PRAGMA table_info("{table}")')}


async def _sequence(server: Server, table: str) -> str | None:
    owned = "SELECT max(pg_get_serial_sequence($1, attname)) FROM pg_attribute WHERE attrelid = $1::regclass"
    name: str | None = await server.fetchval(f"{owned} AND attnum > 0 AND NOT attisdropped", _quoted(table))
    return name


def _selecting(table: str, columns: Columns) -> str:
    values = (f'CAST("{name}" AS TEXT)' if kind == "JSON" else _quoted(name) for name, kind in columns.items())
    return f'SELECT {", ".join(values)} FROM "{table}"'


def _quoted(name: str) -> str:
    return f'"{name}"'
