"""Opening the database, and its two kinds of session."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext
from pathlib import Path
from weakref import WeakValueDictionary

from sqlalchemy import Select
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession

from innkeep.core.store import sqlite
from innkeep.core.store.backups import BEFORE, FOLDER, back_up
from innkeep.core.store.crowd import Crowd
from innkeep.core.store.locks import Scope, locking, locking_chat
from innkeep.core.store.peers import Peers
from innkeep.core.store.schema import migrate, version_of, versions
from innkeep.errors import UserError

FILE_NAME = "innkeep.db"


class Database:
    def __init__(self, readers: AsyncEngine, writers: AsyncEngine, peers: Peers) -> None:
        self.readers, self.writers, self.peers = readers, writers, peers
        self.shared = writers.name == "postgresql"  # Several processes may be serving from it.
        self.before_chat_write: Callable[[], Awaitable[None]] | None = None
        self.crowd = Crowd()
        self.writes = 0  # So far. By this a bulk job tells that it is not alone.
        self._lines: WeakValueDictionary[Scope, asyncio.Lock] = WeakValueDictionary()
        self._turns: WeakValueDictionary[Scope, asyncio.Lock] = WeakValueDictionary()

    def read(self) -> AsyncSession:
        """A session for reading; it never waits for a writer."""
        return AsyncSession(self.readers)

    @asynccontextmanager
    async def write(self, scope: Scope = None, *, ahead: bool = False) -> AsyncIterator[AsyncSession]:
        """One transaction. Writers go in order of arrival, so never wait for the network, or write again, inside.

        With no scope it has the whole database to itself, which is always right. What happens on every turn names a
        chat's id, or any string, and changes only what belongs to that: on PostgreSQL, scopes are written side by side.
        One that goes `ahead` passes those that are waiting, so it must not depend on any of them.
        """
        if self.before_chat_write and isinstance(scope, int):
            await self.before_chat_write()
        whose = scope if self.shared else None
        line = nullcontext() if ahead else self._lines.setdefault(whose, asyncio.Lock())
        turn = self._turns.setdefault(whose, asyncio.Lock())
        session = AsyncSession(self.writers, expire_on_commit=False)
        with self.crowd.joined():
            async with line, turn, aclosing(session), session.begin():
                if self.shared:
                    await session.execute(locking(scope))
                self.writes += 1
                yield session

    async def version(self) -> str | None:
        async with self.readers.connect() as connection:
            return await connection.run_sync(version_of)

    async def take_chat(self, session: AsyncSession, chat_id: Select[int]) -> None:
        """Widen a write whose scope is a string to the chat that a query finds. Do it before reading that chat."""
        if self.shared:
            await session.execute(locking_chat(chat_id))


@asynccontextmanager
async def connect(data_dir: Path, url: str | None) -> AsyncIterator[Database]:
    """The PostgreSQL database at `url`, or else the SQLite file in `data_dir`, with whatever tables it has."""
    async with AsyncExitStack() as stack:
        if url:
            from innkeep.core.store import notifying, postgres

            readers, writers = postgres.readers(url), postgres.writers(url)
        else:
            path = await asyncio.to_thread(sqlite.private_file, data_dir / FILE_NAME)
            readers, writers = sqlite.readers(path), sqlite.writer(path)
        stack.push_async_callback(writers.dispose)
        stack.push_async_callback(readers.dispose)
        peers = await stack.enter_async_context(notifying.NotifyingPeers(url, writers)) if url else Peers()
        yield Database(readers, writers, peers)


@asynccontextmanager
async def open_database(data_dir: Path, url: str | None = None) -> AsyncIterator[Database]:
    """Connect, and create the tables, or back them up and migrate them."""
    await asyncio.to_thread(data_dir.mkdir, mode=0o700, parents=True, exist_ok=True)
    async with connect(data_dir, url) as db:
        if (version := await db.version()) != versions()[-1]:
            if version:
                await back_up(db.readers, data_dir / FOLDER / f"{BEFORE}-migration-from-{version}.db")
            elif url and (left_behind := data_dir / FILE_NAME).exists():
                raise UserError("storage-not-moved", path=str(left_behind))
            async with db.write() as session:
                await (await session.connection()).run_sync(migrate)
        yield db
