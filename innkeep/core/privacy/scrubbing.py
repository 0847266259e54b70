"""Getting deleted text out of SQLite's files. PostgreSQL's are its own business: see docs/privacy.md."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection

from innkeep.core.store.database import Database

MOST_REWRITTEN = 32 * 2**20  # Bytes. Rewriting a larger file would keep the players waiting.
TRIES, PATIENCE_MS, PAUSE_SECONDS = 10, 50, 0.3
_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"


async def scrub(db: Database) -> bool:
    """False if a long reader, such as a backup, still needs the write-ahead log, which holds the pages as they were.

    A delete overwrites what it frees. Only a rewrite also reaches the scraps that rows leave when they are moved.
    """
    if db.shared:
        return True
    # The writer's turn is only taken: none of these statements may be inside a transaction.
    async with db.readers.connect() as connection:
        if await _ask(connection, _SIZE) <= MOST_REWRITTEN:
            async with _set(connection, temp_store="MEMORY", wal_autocheckpoint=0), db.write():
                await connection.exec_driver_sql("VACUUM")
        for _ in range(TRIES):
            await _ask(connection, "PRAGMA wal_checkpoint(PASSIVE)")  # The slow part, for which no writer has to wait.
            async with _set(connection, busy_timeout=PATIENCE_MS), db.write():
                if not await _ask(connection, "PRAGMA wal_checkpoint(TRUNCATE)"):
                    return True
            await asyncio.sleep(PAUSE_SECONDS)
    return False


async def _ask(connection: AsyncConnection, statement: str) -> int:
    return int((await connection.exec_driver_sql(statement)).scalar_one())


@asynccontextmanager
async def _set(connection: AsyncConnection, **pragmas: object) -> AsyncIterator[None]:
    usual = {name: await _ask(connection, f"PRAGMA {name}") for name in pragmas}
    try:
        for name, value in pragmas.items():
            await connection.exec_driver_sql(f"PRAGMA {name} = {value}")
        yield
    finally:
        for name, value in usual.items():
            await connection.exec_driver_sql(f"PRAGMA {name} = {value}")
