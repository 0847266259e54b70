"""Writing in bulk beside a bot that runs in another process."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope

# Another process that wants to write asks again at most 25 ms later, for its first 130 ms of waiting.
BUSY_SECONDS, PAUSE_SECONDS = 0.08, 0.03
# For a while after another process has written, each write is followed by a gap in which a whole turn fits.
COMPANY_SECONDS, LONG_PAUSE_SECONDS = 3, 0.15


class Courteous(Database):
    """Leaves gaps between its writes. SQLite has no queue, so without them a running bot might never get a turn."""

    def __init__(self, db: Database) -> None:
        super().__init__(db.readers, db.writers, db.peers)
        self._db, self._busy_since, self._idle_since = db, 0.0, 0.0
        self._version: int | None = None
        self._company_until = 0.0

    @asynccontextmanager
    async def write(self, scope: Scope = None, *, ahead: bool = False) -> AsyncIterator[AsyncSession]:
        company = time.monotonic() < self._company_until
        owed = self._idle_since + (LONG_PAUSE_SECONDS if company else PAUSE_SECONDS) - time.monotonic()
        if company or owed <= 0 or self._idle_since - self._busy_since > BUSY_SECONDS:
            await asyncio.sleep(owed)
            self._busy_since = time.monotonic()
        async with self._db.write(scope, ahead=ahead) as session:
            if not self.shared:
                await self._listen(session)
            yield session
        self._idle_since = time.monotonic()

    async def _listen(self, session: AsyncSession) -> None:
        """SQLite's data version changes when any other connection commits."""
        before, self._version = self._version, await session.scalar(text("PRAGMA data_version"))
        if before not in (None, self._version):
            self._company_until = time.monotonic() + COMPANY_SECONDS
