"""Writing in bulk without holding up the players.

A reply is several small writes. If each of them met one slice of a bulk job, the waits would add up. So while anybody
else is writing, a job rests after each slice for longer than it worked, and a whole reply fits in between.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope
from innkeep.core.store.sqlite import RETRY_MS

COMPANY_SECONDS = 2  # After somebody else's write, more are expected for this long.
REST_PER_WORK, LONGEST_REST = 3, 0.2
GAP_SECONDS = 2 * RETRY_MS / 1000  # SQLite has no queue: another process gets in only if it asks during a gap.


def courteous(db: Database) -> Database:
    """The same database, for one job. Each of its writes should be a slice of some 20 ms."""
    return db if isinstance(db, _Courteous) else _Courteous(db)


class _Courteous(Database):
    def __init__(self, db: Database) -> None:
        super().__init__(db.readers, db.writers, db.peers)
        self._db = db
        self._others: tuple[int, int | None] | None = None
        self._company_until = self._ended = self._held = 0.0
        self._cpu = time.thread_time()

    @asynccontextmanager
    async def write(self, scope: Scope = None, *, ahead: bool = False) -> AsyncIterator[AsyncSession]:
        await asyncio.sleep(self._rest())
        self._cpu = time.thread_time()
        async with self._db.write(scope, ahead=ahead) as session:
            await self._listen(session)
            began = time.monotonic()
            yield session
        self._ended = time.monotonic()
        self._held = self._ended - began

    def _rest(self) -> float:
        """Its work is the longer of holding the lock and keeping the event loop busy. Waiting for a model is none."""
        if (now := time.monotonic()) > self._company_until:
            return self._ended + GAP_SECONDS - now
        return min(REST_PER_WORK * max(self._held, time.thread_time() - self._cpu), LONGEST_REST)

    async def _listen(self, session: AsyncSession) -> None:
        """SQLite's data version changes when another process commits."""
        self.writes += 1
        version = None if self.shared else await session.scalar(text("PRAGMA data_version"))
        before, self._others = self._others, (self._db.writes - self.writes, version)
        if before not in (None, self._others):
            self._company_until = time.monotonic() + COMPANY_SECONDS
