"""What people post while the database is full or away. It waits in memory, in order, and the room is told."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache

from innkeep.adapters.markup import parse
from innkeep.adapters.room import DeliveryError, Post, Room
from innkeep.bot.play.notices import quietly
from innkeep.bot.wording import explain
from innkeep.core.store.database import Database
from innkeep.core.store.faults import FULL
from innkeep.core.store.patience import patiently
from innkeep.errors import StorageError

MOST_WAITING = 10_000


class WaitingRoom:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting = 0
        # With no database, this is all that tells a room with a story from one where people only talk.
        self.in_play: LRUCache[str, bool] = LRUCache(50_000)

    async def store(self, room: Room, work: Callable[[], Awaitable[None]], *, quietly: bool = False) -> None:
        """Returns once `work` has gone through, so a platform that awaits a confirmation gets none before."""
        if room.key not in self._queues:
            with suppress(StorageError):
                return await work()
        if self._waiting >= MOST_WAITING:
            return await work()
        self._waiting += 1
        try:
            async with self._queues.setdefault(room.key, asyncio.Lock()):
                await (patiently(self._db, work) if quietly else self._with_notice(room, work))
        finally:
            self._waiting -= 1

    async def _with_notice(self, room: Room, work: Callable[[], Awaitable[None]]) -> None:
        notices = []

        async def tell(error: StorageError) -> None:
            if room.space is None or room.key in self.in_play or error.key == FULL:
                with suppress(DeliveryError):
                    notices.append(await room.post(Post(parse(f"⚠️ {explain(error)}"))))

        await patiently(self._db, work, tell)
        for post_id in notices:
            await quietly(room.delete(post_id, voiced=False))
