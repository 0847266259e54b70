"""Writing in bulk beside a bot that runs in another process."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.database import Database
from innkeep.core.store.locks import Scope

# Another process that wants to write asks again at most 25 ms later, for its first 130 ms of waiting.
BUSY_SECONDS, PAUSE_SECONDS = 0.08, 0.03


class Courteous(Database):
    """Leaves gaps between its writes. SQLite has no queue, so without them a running bot might never get a turn."""

    def __init__(self, db: Database) -> None:
        super().__init__(db.readers, db.writers, db.peers)
        self._db, self._busy_since, self._idle_since = db, 0.0, 0.0

    @asynccontextmanager
    async def write(self, scope: Scope = None, *, ahead: bool = False) -> AsyncIterator[AsyncSession]:
        owed = self._idle_since + PAUSE_SECONDS - time.monotonic()
        if owed <= 0 or self._idle_since - self._busy_since > BUSY_SECONDS:
            await asyncio.sleep(owed)
            self._busy_since = time.monotonic()
        async with self._db.write(scope, ahead=ahead) as session:
            yield session
        self._idle_since = time.monotonic()
