"""Taking backups. On either database a backup is one SQLite file, which can be restored into either."""

import asyncio
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import aiosqlite
from pydantic import Field
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from innkeep.core.store import sqlite
from innkeep.core.store.faults import translating
from innkeep.core.store.schema import migrate_file, version_of
from innkeep.periods import DAY
from innkeep.sections import Section

FOLDER = "backups"  # In the data folder.
SCHEDULED, BEFORE = "scheduled", "before"  # How the names of those that expire begin.


class BackupsConfig(Section):
    every_hours: float = Field(24, ge=0, description="How often a backup is taken. With 0, none is taken or deleted.")
    keep_days: float = Field(7, gt=0, description="When automatic backups are deleted. The newest always stays.")


def dated(data_dir: Path, occasion: str) -> Path:
    return data_dir / FOLDER / f"{occasion}-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z.db"


async def back_up(readers: AsyncEngine, target: Path) -> None:
    """Write the database as it is at one moment, while it stays in use. `target` appears whole or not at all."""
    async with scratch_file(target.parent) as partial, readers.connect() as connection:
        if readers.name == "sqlite":
            await connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        else:
            await _download(connection, partial)
        await asyncio.to_thread(put_in_place, partial, target)


def expire(data_dir: Path, keep_days: float) -> None:
    """Backups that someone asked for are theirs to delete."""
    folder = data_dir / FOLDER
    automatic = [path for start in (SCHEDULED, BEFORE) for path in folder.glob(f"{start}-*.db")]
    for path in [*sorted(automatic, key=os.path.getmtime)[:-1], *folder.glob(".partial-*")]:
        if path.exists() and path.stat().st_mtime < time.time() - keep_days * DAY:
            _discard(path)


@asynccontextmanager
async def scratch_file(folder: Path) -> AsyncIterator[Path]:
    path = folder / f".partial-{secrets.token_hex(6)}"
    try:
        with translating():
            yield await asyncio.to_thread(sqlite.private_file, path)
    finally:
        await asyncio.to_thread(_discard, path)


def put_in_place(partial: Path, target: Path) -> None:
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(target)


def _discard(path: Path) -> None:
    for each in path.parent.glob(f"{path.name}*"):  # With its journal.
        each.unlink()


async def _download(connection: AsyncConnection, path: Path) -> None:
    from innkeep.core.store.copying import to_file

    await connection.execution_options(isolation_level="REPEATABLE READ")
    version = await connection.run_sync(version_of)
    assert version
    await asyncio.to_thread(migrate_file, path, version)
    async with aiosqlite.connect(path) as file:
        await to_file((await connection.get_raw_connection()).driver_connection, file)
