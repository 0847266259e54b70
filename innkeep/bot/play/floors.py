"""Who has the floor in each chat: one task of one process."""

import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext

from cachetools import LRUCache

from innkeep.adapters.room import Room
from innkeep.bot.play.herald import Herald
from innkeep.bot.play.relay import Errand, Handover, Need, Outcome, Relay, Steered
from innkeep.bot.play.stage import Floor
from innkeep.core.store.leases import Leases
from innkeep.core.store.peers import Peers
from innkeep.errors import UserError

MOST_FLOORS = 100_000  # Far more than can be in use at once.

Call = Callable[[Room, int], None]


class Floors:
    def __init__(
        self, peers: Peers, leases: Leases, herald: Herald, calls: Mapping[Need, Call], taken: Callable[[int], None]
    ) -> None:
        """`calls` wake and announce. `taken` hears of a chat in which other processes may have played."""
        self._leases, self._herald, self._calls, self._taken = leases, herald, calls, taken
        self._relay = Relay(peers, leases, self._serve)
        self._floors: LRUCache[int, Floor] = LRUCache(MOST_FLOORS)
        self._steered: LRUCache[int, Steered] = LRUCache(MOST_FLOORS)
        self._rooms: LRUCache[int, Room] = LRUCache(MOST_FLOORS)
        self.closing = False

    def __getitem__(self, chat_id: int) -> Floor:
        return self._floors.setdefault(chat_id, Floor())

    async def here(self, room: Room, chat_id: int, need: Need, by: str = "", since: float = 0) -> bool:
        """Whether this process is to see to it. If not, the one that has the chat does."""
        self._rooms[chat_id] = room
        if self._leases.holds(chat_id):
            return True
        if handover := await self._relay.take(Errand(chat_id=chat_id, need=need, room=room.key, by=by, since=since)):
            self._take_over(room, chat_id, handover)
        return handover is not None

    async def stop(self, chat_id: int) -> bool:
        return self._stop_here(chat_id) or await self._relay.stop(chat_id)

    @asynccontextmanager
    async def seized(self, room: Room, chat_id: int, *, interrupt: bool, by: str) -> AsyncIterator[None]:
        since = time.time()
        async with self._seized_here(chat_id, interrupt, by, since):
            await self.here(room, chat_id, Need.INTERRUPT if interrupt else Need.HOLD, by, since)
            yield

    def forget_wakes(self) -> None:
        for floor in self._floors.values():
            floor.woken = False

    def note_steering(self, chat_id: int, by: str) -> None:
        self._steered[chat_id] = Steered(by=by, at=time.time())

    def _stop_here(self, chat_id: int) -> bool:
        if stop := self[chat_id].stop:
            stop.set()
        return stop is not None

    @asynccontextmanager
    async def _seized_here(self, chat_id: int, interrupt: bool, by: str, since: float) -> AsyncIterator[None]:
        floor = self[chat_id]
        turns = floor.turns
        if interrupt:
            self._stop_here(chat_id)
        elif floor.stop:
            raise UserError("turn-busy")
        async with AsyncExitStack() as held:
            with self._interrupting(floor, chat_id) if interrupt else nullcontext():
                await held.enter_async_context(floor.lock)
            latest = self._steered.get(chat_id)
            if (floor.turns != turns and not interrupt) or (by and latest and latest.at > since and latest.by != by):
                raise UserError("turn-moved-on")
            yield

    @contextmanager
    def _interrupting(self, floor: Floor, chat_id: int) -> Iterator[None]:
        """Tasks that are ahead in the queue for the lock begin no reply. What they leave is caught up afterwards."""
        floor.interrupters += 1
        try:
            yield
        finally:
            floor.interrupters -= 1
            if floor.put_off:
                floor.put_off = False
                self._calls[Need.WAKE](self._rooms[chat_id], chat_id)

    async def _serve(self, errand: Errand) -> Outcome:
        """Another process has something for a chat whose lease is here."""
        chat_id, need, room = errand.chat_id, errand.need, self._rooms.get(errand.chat_id)
        if need is Need.STOP:
            return Outcome(done=self._stop_here(chat_id))
        if need in self._calls and room and room.key == errand.room and not self.closing:
            self._calls[need](room, chat_id)
            return Outcome(done=True)
        seized = self._seized_here(chat_id, need is Need.INTERRUPT, errand.by, errand.since)
        async with seized if need in (Need.HOLD, Need.INTERRUPT) else self[chat_id].lock, self._herald.lock(chat_id):
            await self._leases.give(chat_id, errand.asker)
            return Outcome(handover=self._hand_over(chat_id))

    def _hand_over(self, chat_id: int) -> Handover:
        floor = self[chat_id]
        notice, floor.told.notice = floor.told.notice, None
        return Handover(
            steered=self._steered.get(chat_id),
            notice=(notice[0].key, notice[1]) if notice else None,
            warned=floor.told.warned,
            failed_deliveries=floor.failed_deliveries,
        )

    def _take_over(self, room: Room, chat_id: int, handover: Handover) -> None:
        floor = self[chat_id]
        floor.told.warned |= handover.warned
        floor.failed_deliveries = handover.failed_deliveries
        if handover.notice and handover.notice[0] == room.key:
            floor.told.notice = room, handover.notice[1]
        if handover.steered:
            self._steered[chat_id] = handover.steered
        self._taken(chat_id)
