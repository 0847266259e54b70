"""Putting a backup in a database's place, and moving from SQLite to PostgreSQL, which comes to the same."""

import asyncio
import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

import aiosqlite
from sqlalchemy import text

from innkeep.core.store import sqlite
from innkeep.core.store.backups import BEFORE, back_up, dated, put_in_place, scratch_file
from innkeep.core.store.database import FILE_NAME, Database, connect
from innkeep.core.store.locks import PRESENCE
from innkeep.core.store.schema import VERSION_TABLE, migrate, migrate_file
from innkeep.errors import UserError

CONNECTED = text(
    "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database"
    f" WHERE datname = current_database() AND locktype = 'advisory' AND classid = {PRESENCE}"
)


async def restore(backup: Path, data_dir: Path, url: str | None) -> Path | None:
    """All of it or nothing. What was there before becomes a backup itself, whose path is returned."""
    aside = dated(data_dir, f"{BEFORE}-restore")
    async with _checked_copy(backup, data_dir) as copy:
        if not url:
            return aside if await asyncio.to_thread(_swap, copy, data_dir / FILE_NAME, aside) else None
        async with connect(data_dir, url) as db:
            await _check_alone(db)
            if had_tables := await db.version():
                await back_up(db.readers, aside)
            await _upload(copy, db)
            return aside if had_tables else None


async def move_to_postgres(data_dir: Path, url: str) -> None:
    """The SQLite file stays, as the way back."""
    path = data_dir / FILE_NAME
    async with connect(data_dir, url) as db:
        if await db.version():
            raise UserError("storage-not-empty", path=str(path))
        await asyncio.to_thread(_check_closed, path)
        async with _checked_copy(path, data_dir) as copy:
            await _upload(copy, db)


@asynccontextmanager
async def _checked_copy(backup: Path, folder: Path) -> AsyncIterator[Path]:
    """A copy whose tables are up to date."""
    async with scratch_file(folder) as copy:
        await asyncio.to_thread(_copy, backup, copy)
        await asyncio.to_thread(migrate_file, copy)
        yield copy


def _copy(backup: Path, copy: Path) -> None:
    if not backup.is_file():
        raise UserError("storage-no-backup", path=str(backup))
    with closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)) as source:
        if not _is_sound(source):
            raise UserError("storage-not-a-backup", path=str(backup))
        source.execute("VACUUM INTO ?", [str(copy)])


def _is_sound(source: sqlite3.Connection) -> bool:
    try:
        source.execute(f"SELECT 1 FROM {VERSION_TABLE}, chats, documents LIMIT 0")
        return source.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False


def _swap(copy: Path, path: Path, aside: Path) -> bool:
    """The old file is set aside byte for byte, so it may be damaged, or from a newer version."""
    if existed := path.exists():
        _check_closed(path)
        shutil.copyfile(path, sqlite.private_file(aside))
    for suffix in ("-wal", "-shm"):  # Left beside the new file, they would be taken for a part of it.
        if (leftover := path.with_name(path.name + suffix)).exists():
            shutil.move(leftover, sqlite.private_file(aside.with_name(aside.name + suffix)))
    put_in_place(copy, path)
    return existed


def _check_closed(path: Path) -> None:
    """SQLite leaves WAL mode only when nobody else has the file open. It goes back to it at the next start."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        raise (UserError("storage-in-use") if "BUSY" in error.sqlite_errorname else error) from None
    except sqlite3.DatabaseError:
        return  # Nobody can be using a file that is no database any more.


async def _check_alone(db: Database) -> None:
    async with db.read() as session:
        if await session.scalar(CONNECTED) > 1:
            raise UserError("storage-in-use")


async def _upload(copy: Path, db: Database) -> None:
    from innkeep.core.store.copying import to_server

    async with db.write() as session, aiosqlite.connect(copy) as file:
        connection = await session.connection()
        await connection.run_sync(migrate)
        await to_server(file, (await connection.get_raw_connection()).driver_connection)
