"""Which process takes each chat's turns, and which processes are alive. On SQLite every chat is this process's."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Double, cast, delete, exists, extract, func, insert, literal, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from innkeep.background import Background
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat
from innkeep.core.store.tables.sharing import Lease, Process
from innkeep.errors import StorageError

LEASE_SECONDS, RENEW_SECONDS = 15, 3
IDLE_SECONDS = 120  # A chat that has rested this long goes to whichever process hears of it next.
DEPARTED, TAKEN = "departed", "taken"  # Topics: a process has left its chats behind; a chat has a new holder.
NOW = cast(extract("epoch", func.clock_timestamp()), Double)  # One clock for all machines.

log = logging.getLogger(__name__)


class Leases:
    def __init__(self, db: Database, in_use: Callable[[int], bool], on_lost: Callable[[], None]) -> None:
        """`on_lost` is called when the others have taken this process for dead. It must drop what it is doing."""
        self._db, self._me, self._in_use, self._on_lost = db, db.peers.name, in_use, on_lost
        self._held: dict[int, float] = {}  # When each was last wanted.
        self._platforms: set[str] = set()
        self._serving: Counter[str] = Counter()
        self._sure_until = self._bury_after = 0.0
        self._changing, self._background = asyncio.Lock(), Background()
        if db.shared:
            db.before_chat_write = self._make_sure
            self._background.spawn(self._keep_up())

    async def aclose(self) -> None:
        await self._background.aclose()
        self._db.before_chat_write = None
        if self._sure_until:
            self._sure_until = 0
            with suppress(StorageError):  # Then they expire.
                async with self._db.writers.begin() as connection:
                    await connection.execute(delete(Process).filter_by(name=self._me))
                await self._db.peers.tell(DEPARTED)

    async def serve(self, platform: str) -> None:
        if self._db.shared:
            self._platforms.add(platform)
            await self._renew()

    def serving(self, platform: str) -> int:
        """How many processes share that platform's limits."""
        return self._serving[platform] or 1

    def holds(self, chat_id: int) -> bool:
        if chat_id in self._held:
            self._held[chat_id] = time.monotonic()
        return chat_id in self._held or not self._db.shared

    async def holder(self, chat_id: int) -> str | None:
        """Another process that has the chat, if any."""
        if self.holds(chat_id):
            return None
        async with self._db.read() as session:
            lease = await session.get(Lease, chat_id)
        return lease.holder if lease and lease.holder != self._me else None

    async def take(self, chat_id: int) -> str | None:
        """The same, but a chat that nobody has becomes this process's."""
        from sqlalchemy.dialects.postgresql import insert as upsert

        await self._make_sure()
        mine = select(Chat.id, literal(self._me)).filter_by(id=chat_id).with_for_update(read=True, key_share=True)
        taking = upsert(Lease).from_select(["chat_id", "holder"], mine)
        taking = taking.on_conflict_do_update(index_elements=["chat_id"], set_={"holder": Lease.holder})
        async with self._changing:
            async with self._db.writers.begin() as connection:
                holder: str | None = await connection.scalar(taking.returning(Lease.holder))
            if holder not in (self._me, None):
                return holder
            self._held[chat_id] = time.monotonic()
        await self._db.peers.tell(TAKEN, chat_id)
        return None

    async def give(self, chat_id: int, to: str) -> None:
        async with self._changing, self._db.writers.begin() as connection:
            self._held.pop(chat_id, None)
            mine = update(Lease).filter_by(chat_id=chat_id, holder=self._me)
            await connection.execute(mine.where(exists().where(Process.name == to)).values(holder=to))

    async def _make_sure(self) -> None:
        """A process that was frozen or cut off learns here, before it writes, that its chats have been taken over."""
        if time.monotonic() > self._sure_until:
            await self._renew()

    async def _keep_up(self) -> None:
        while True:
            await asyncio.sleep(RENEW_SECONDS)
            try:
                await self._renew()
                if time.monotonic() > self._bury_after:
                    await self._bury_the_dead()
                await self._release_idle()
            except StorageError:
                continue
            except Exception:
                log.exception("Leases could not be renewed")

    async def _renew(self) -> None:
        async with self._changing:
            began = time.monotonic()
            async with self._db.writers.begin() as connection:
                lost = not await self._sign(connection) and self._sure_until > 0
                alive = await connection.scalars(select(Process.platforms).where(Process.until > NOW))
            self._serving = Counter(platform for platforms in alive for platform in platforms)
            if began > self._sure_until > 0:  # After an outage all leases look expired. The others get time to renew.
                self._bury_after = began + LEASE_SECONDS
            self._sure_until = began + LEASE_SECONDS - RENEW_SECONDS
            if lost:
                log.warning("This process was out of touch for too long, and others have taken over its chats")
                self._held.clear()
                self._on_lost()
                self._db.peers.catch_up()

    async def _sign(self, connection: AsyncConnection) -> bool:
        """False if this process was not on the list."""
        values = {"platforms": sorted(self._platforms), "until": NOW + LEASE_SECONDS}
        if (await connection.execute(update(Process).filter_by(name=self._me).values(values))).rowcount:
            return True
        await connection.execute(insert(Process).values(name=self._me, **values))
        return False

    async def _bury_the_dead(self) -> None:
        async with self._db.writers.begin() as connection:
            dead = (await connection.execute(delete(Process).where(Process.until < NOW))).rowcount
        if dead:
            self._db.peers.catch_up()
            await self._db.peers.tell(DEPARTED)

    async def _release_idle(self) -> None:
        async with self._changing:
            since = time.monotonic() - IDLE_SECONDS
            if idle := [chat for chat, wanted in self._held.items() if wanted < since and not self._in_use(chat)]:
                for chat_id in idle:
                    del self._held[chat_id]
                async with self._db.writers.begin() as connection:
                    await connection.execute(delete(Lease).where(Lease.chat_id.in_(idle), Lease.holder == self._me))
