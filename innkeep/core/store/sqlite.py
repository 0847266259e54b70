"""Connecting to a SQLite file."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine

from innkeep.core.store import trips
from innkeep.core.store.engines import new_engine
from innkeep.errors import UserError

PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON")
RETRY_MS = 2  # For another process's write lock. Left to itself, SQLite soon asks only every 25 to 100 ms.


def private_file(path: Path) -> Path:
    """Create the file and its folder, if need be, for their owner alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():  # Opening and closing a database would drop the locks that this process has on it.
        path.touch(mode=0o600)
    return path


@contextmanager
def only_bot(data_dir: Path) -> Iterator[None]:
    """Refuse a second bot on this folder. The system lets go of the lock however the process ends."""
    from filelock import FileLock, Timeout

    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        locked = FileLock(data_dir / "run.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise UserError("storage-already-running", path=str(data_dir)) from None
    with locked:
        yield


def readers(path: Path, connections: int = 4) -> AsyncEngine:
    # With mode=rw, a file that has gone is an error, and not a new and empty database.
    opening = functools.partial(trips.connect, f"{path.absolute().as_uri()}?mode=rw")
    engine = new_engine(URL.create("sqlite+aiosqlite", database=str(path)), connections, async_creator=opening)
    event.listen(engine.sync_engine, "connect", functools.partial(_configure, PRAGMAS))
    return engine


def writer(path: Path) -> AsyncEngine:
    engine = readers(path, connections=1)
    event.listen(engine.sync_engine, "connect", functools.partial(_configure, [f"busy_timeout = {RETRY_MS}"]))
    event.listen(
        engine.sync_engine, "begin", lambda connection: connection.connection.driver_connection.begin_writing()
    )
    return engine


def _configure(pragmas: Iterable[str], connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in pragmas:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
