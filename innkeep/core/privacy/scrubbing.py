"""Getting deleted text out of SQLite's files. PostgreSQL's are its own business: see docs/privacy.md."""

import asyncio

from sqlalchemy.ext.asyncio import AsyncConnection

from innkeep.core.store.database import Database
from innkeep.core.store.engines import WAIT_SECONDS

MOST_REWRITTEN = 32 * 2**20  # Bytes. Rewriting a larger file would keep the players waiting.
TRIES, PATIENCE_MS, PAUSE_SECONDS = 10, 50, 0.3


async def scrub(db: Database) -> bool:
    """False if a long reader, such as a backup, still needs the write-ahead log, which holds the pages as they were.

    A delete overwrites what it frees. Only a rewrite also reaches the scraps that rows leave when they are moved.
    """
    if db.shared:
        return True
    for attempt in range(TRIES):
        # The writer's turn is only taken: neither statement may be inside a transaction.
        async with db.readers.connect() as connection, db.write():
            if not attempt and await _size(connection) <= MOST_REWRITTEN:
                await _with(connection, "temp_store", "MEMORY", "DEFAULT", "VACUUM")
            emptying = "PRAGMA wal_checkpoint(TRUNCATE)"
            if not await _with(connection, "busy_timeout", PATIENCE_MS, WAIT_SECONDS * 1000, emptying):
                return True
        await asyncio.sleep(PAUSE_SECONDS)
    return False


async def _size(connection: AsyncConnection) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int((await connection.exec_driver_sql(query)).scalar_one())


async def _with(connection: AsyncConnection, pragma: str, value: object, usual: object, statement: str) -> object:
    """The statement's first value, if it has one."""
    await connection.exec_driver_sql(f"PRAGMA {pragma} = {value}")
    try:
        result = await connection.exec_driver_sql(statement)
        return result.scalar() if result.returns_rows else None
    finally:
        await connection.exec_driver_sql(f"PRAGMA {pragma} = {usual}")
