"""An aiosqlite connection that makes one short trip to its thread for a statement, where the stock one makes four.

Those trips, not SQLite, are what a turn's statements cost, and what writers queue behind under load.
"""

import asyncio
import functools
import queue
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, Self

import aiosqlite
from aiosqlite.context import contextmanager

from innkeep.core.store.engines import WAIT_SECONDS

ROWS_AHEAD = 500
QUICK_SECONDS = 0.001  # Nearly every statement is done sooner.


class _Cursor(aiosqlite.Cursor):
    """Brings a statement's first rows back with it. For nearly every statement, those are all."""

    def __init__(self, connection: "Connection", cursor: sqlite3.Cursor) -> None:
        super().__init__(connection, cursor)
        self._begin = connection.begin_if_due
        self._ahead: deque[sqlite3.Row] = deque()
        self._finished = True  # SQLite holds nothing for it, so there is nothing to fetch or to close.

    async def execute(self, sql: str, parameters: Any = None) -> Self:
        def run() -> list[sqlite3.Row]:
            self._begin()
            return self._cursor.execute(sql, parameters or ()).fetchmany(ROWS_AHEAD)

        self._finished = False
        self._ahead = deque(await self._execute(run))  # type: ignore[no-untyped-call]
        self._finished = len(self._ahead) < ROWS_AHEAD
        return self

    async def executemany(self, sql: str, parameters: Iterable[Any]) -> Self:
        def run() -> None:
            self._begin()
            self._cursor.executemany(sql, parameters)

        await self._execute(run)  # type: ignore[no-untyped-call]
        return self

    async def fetchone(self) -> sqlite3.Row | None:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchmany(self, size: int | None = None) -> Iterable[sqlite3.Row]:
        size = size or self.arraysize
        rows = [self._ahead.popleft() for _ in range(min(size, len(self._ahead)))]
        return rows if self._finished or len(rows) == size else [*rows, *await super().fetchmany(size - len(rows))]

    async def fetchall(self) -> Iterable[sqlite3.Row]:
        rows, self._ahead = self._ahead, deque()
        return rows if self._finished else [*rows, *await super().fetchall()]

    async def close(self) -> None:
        if not self._finished:
            await super().close()


class Connection(aiosqlite.Connection):
    _writing = False

    def begin_writing(self) -> None:
        """The write lock is taken in the next statement's trip, and held until a commit or a rollback.

        A transaction that read first and locked later would fail at once if another process wrote in between.
        """
        self._writing = True

    def begin_if_due(self) -> None:
        give_up = time.monotonic() + WAIT_SECONDS
        while self._writing and not self.in_transaction:
            try:
                self._conn.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > give_up:
                    raise

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """The event loop stands still for a quick answer. That costs it less than vying with the thread for the
        interpreter, which SQLite gives up and takes back at every row, and then being woken."""
        answers = queue.SimpleQueue[tuple[Any, Exception | None]]()

        def run() -> None:
            try:
                answers.put((fn(*args, **kwargs), None))
            except Exception as error:
                answers.put((None, error))

        self._tx.put_nowait((None, run))
        try:
            result, error = answers.get(timeout=QUICK_SECONDS)
        except queue.Empty:
            result, error = await super()._execute(answers.get)  # type: ignore[no-untyped-call]
        else:
            await asyncio.sleep(0)
        if error:
            raise error
        return result

    @contextmanager
    async def cursor(self) -> aiosqlite.Cursor:
        return _Cursor(self, self._conn.cursor())

    async def commit(self) -> None:
        self._writing = False
        if self.in_transaction:
            await super().commit()

    async def rollback(self) -> None:
        self._writing = False
        if self.in_transaction:
            await super().rollback()

    def stop(self) -> asyncio.Future[Any] | None:
        """A close that is cancelled stops it twice. The thread has ended by then, and would never answer."""
        return super().stop() if self._running else None


def connect(uri: str) -> Connection:
    """To be awaited. It begins no transaction by itself."""
    opening = functools.partial(
        sqlite3.connect, uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection = Connection(opening, ROWS_AHEAD)
    connection._thread.daemon = True  # As SQLAlchemy makes it: one that was never closed must not keep the process up.
    return connection
