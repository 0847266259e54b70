"""Opening the database, and its two kinds of session."""

import asyncio
import functools
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine

FILE_NAME = "innkeep.db"
BUSY_SECONDS = 30  # How long to wait for another process's write.
PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = FAST")


class Database:
    def __init__(self, readers: AsyncEngine, writer: AsyncEngine) -> None:
        self._readers, self._writer = readers, writer
        self._turn_to_write = asyncio.Lock()

    def read(self) -> AsyncSession:
        """A session for reading; it never waits for a writer."""
        return AsyncSession(self._readers)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """One transaction. Writers go in order of arrival, so never wait for the network, or write again, inside."""
        async with self._turn_to_write, AsyncSession(self._writer, expire_on_commit=False) as session, session.begin():
            yield session


@asynccontextmanager
async def open_database(data_dir: Path) -> AsyncIterator[Database]:
    """Create or migrate the SQLite file in `data_dir`, which only its owner may read."""
    path = await asyncio.to_thread(_private_file, data_dir)
    readers, writer = _engine(path, connections=4), _engine(path, connections=1)
    # A transaction that reads first and locks later would fail at once if another process wrote in between.
    event.listen(writer.sync_engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    try:
        async with writer.begin() as connection:
            await connection.run_sync(_migrate)
        yield Database(readers, writer)
    finally:
        await readers.dispose()
        await writer.dispose()


def _private_file(data_dir: Path) -> Path:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / FILE_NAME
    path.touch(mode=0o600)
    return path


def _engine(path: Path, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        URL.create("sqlite+aiosqlite", database=str(path)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        pool_size=connections,
        max_overflow=0,
        hide_parameters=True,
        json_serializer=functools.partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def _migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "innkeep:migrations")
    command.upgrade(config, "head")
