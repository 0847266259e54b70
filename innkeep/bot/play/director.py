"""Giving each chat to one task at a time, while chats run side by side."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from cachetools import LRUCache

from innkeep.adapters.answers import Button
from innkeep.adapters.room import DeliveryError, Room
from innkeep.background import Background
from innkeep.bot.locales import words
from innkeep.bot.play.pace import Pace
from innkeep.bot.play.stage import Crew, Floor, Stage
from innkeep.bot.play.timers import Timers
from innkeep.bot.wording import explain, say
from innkeep.core.prompt.scene import Action
from innkeep.errors import UserError

RESEND_SECONDS = (1, 3, 15, 60, 300)
TELL_AFTER_FAILURES = 3
MOST_FLOORS = 100_000  # Far more than can be in use at once.

log = logging.getLogger(__name__)


class Steered(NamedTuple):
    by: str
    shown_at: float


class Hold(Stage):
    """A stage that a command holds. It can leave slow work to go on after the command has been answered."""

    sequel: Callable[[], Awaitable[None]] | None = None
    plays = False

    def then_play(self, action: Action, hint: str = "") -> None:
        self.sequel = lambda: self.play(action, hint)
        self.plays = True

    def then_catch_up(self) -> None:
        self.sequel = self.catch_up


class Director:
    def __init__(self, crew: Crew) -> None:
        self._crew = crew
        self._floors: LRUCache[int, Floor] = LRUCache(MOST_FLOORS)
        self._steered: LRUCache[int, Steered] = LRUCache(MOST_FLOORS)
        self._playing, self._asides = Background(), Background()
        self._timers = Timers()
        self._pace = Pace(crew.chats, crew.scenes, self._timers, self._time_is_up)

    async def aclose(self) -> None:
        """Cut every reply short. What is stored but not yet answered or shown waits for the next start."""
        self._timers.close()
        await self._playing.aclose()
        await self._asides.aclose()

    def wake(self, room: Room, chat_id: int) -> None:
        """The chat has something to answer or show. Messages that arrive during a reply are answered together next."""
        floor = self._floor(chat_id)
        if not floor.woken:
            floor.woken = True
            self._playing.spawn(self._catch_up(floor, self._stage(floor, room, chat_id)))

    def announce(self, room: Room, chat_id: int) -> None:
        """Wake the chat for a narration, roll or repost, which is posted even while a reply is being written."""
        self._playing.spawn(self._announce(room, chat_id))

    def typing(self, room: Room, person: str, seconds: float) -> None:
        self._pace.typing(room, person, seconds)

    def refresh(self, room: Room, chat_id: int, slot: int) -> None:
        """Show a message as it is now, as soon as the chat is free."""
        floor = self._floor(chat_id)
        self._playing.spawn(self._refresh(floor, self._stage(floor, room, chat_id), slot))

    def stop(self, chat_id: int) -> bool:
        """End the reply that is being written, if there is one. It waits for nothing."""
        if stop := self._floor(chat_id).stop:
            stop.set()
        return stop is not None

    @asynccontextmanager
    async def hold(self, room: Room, chat_id: int, *, interrupt: bool = False, by: str = "") -> AsyncIterator[Hold]:
        """Have the chat to oneself. A reply that is being written is stopped by `interrupt`, and otherwise refuses.

        Of two people who steer at once, the second is refused: they had not seen what the first did.
        """
        floor = self._floor(chat_id)
        turns, steered = floor.turns, self._steered.get(chat_id)
        if interrupt:
            self.stop(chat_id)
        elif floor.stop:
            raise UserError("turn-busy")
        async with AsyncExitStack() as held:
            with self._interrupting(floor, room, chat_id) if interrupt else nullcontext():
                await held.enter_async_context(floor.lock)
            latest = self._steered.get(chat_id)
            if (floor.turns != turns and not interrupt) or (by and latest and latest != steered and latest.by != by):
                raise UserError("turn-moved-on")
            hold = Hold(self._crew, floor, room, chat_id, self.aside, self._pace.due)
            await hold.recover()
            yield hold
            if by:
                held.callback(lambda: self._steered.update({chat_id: Steered(by, time.monotonic())}))
            if hold.plays:
                floor.open_turn()
            if hold.sequel:
                self._playing.spawn(self._finish(floor, hold, hold.sequel, held.pop_all()))

    def aside(self, work: Coroutine[Any, Any, None]) -> None:
        """Do something that no reply waits for."""
        self._asides.spawn(work)

    async def settled(self) -> None:
        """Wait until nothing more happens by itself. A quiet spell is waited out; a round awaits people, and is not."""
        await self._playing.drain()
        while await self._timers.brief_ones_over():
            await self._playing.drain()

    def _floor(self, chat_id: int) -> Floor:
        return self._floors.setdefault(chat_id, Floor())

    def _stage(self, floor: Floor, room: Room, chat_id: int) -> Stage:
        return Stage(self._crew, floor, room, chat_id, self.aside, self._pace.due)

    def _time_is_up(self, room: Room, chat_id: int) -> None:
        self._playing.spawn(self._wake_if_there(room, chat_id))

    async def _wake_if_there(self, room: Room, chat_id: int) -> None:
        """It may have been deleted while its timer ran."""
        if await self._crew.chats.exists(chat_id):
            self.wake(room, chat_id)

    @contextmanager
    def _interrupting(self, floor: Floor, room: Room, chat_id: int) -> Iterator[None]:
        """Tasks that are ahead in the queue for the lock begin no reply. What they leave is caught up afterwards."""
        floor.interrupters += 1
        try:
            yield
        finally:
            floor.interrupters -= 1
            if floor.put_off:
                floor.put_off = False
                self.wake(room, chat_id)

    async def _announce(self, room: Room, chat_id: int) -> None:
        try:
            with suppress(DeliveryError):  # Catching up tries again.
                await self._crew.herald.announce(room, chat_id)
        finally:
            self.wake(room, chat_id)

    async def _refresh(self, floor: Floor, stage: Stage, slot: int) -> None:
        async with floor.lock:
            await self._reporting(floor, stage, lambda: stage.show(slot))

    async def _catch_up(self, floor: Floor, stage: Stage) -> None:
        async with floor.lock:
            floor.woken = False
            await self._reporting(floor, stage, stage.catch_up)

    async def _finish(
        self, floor: Floor, stage: Stage, work: Callable[[], Awaitable[None]], held: AsyncExitStack
    ) -> None:
        async with held:
            await self._reporting(floor, stage, work)

    async def _reporting(self, floor: Floor, stage: Stage, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except DeliveryError as error:
            # The message stays unsettled in the database, so catching up sends it again without a model call.
            log.warning("Not delivered to %s: %s", stage.room.key, words(error.key, **error.details))
            floor.failed_deliveries += 1
            if floor.failed_deliveries <= len(RESEND_SECONDS):
                self.aside(self._wake_later(stage, RESEND_SECONDS[floor.failed_deliveries - 1]))
            if floor.failed_deliveries == TELL_AFTER_FAILURES:
                await stage.notify(
                    f"{say('turn-undelivered')} {explain(error)}", Button(words("story-resend-button"), "resend")
                )
        except Exception as error:
            await stage.notify(explain(error), Button(words("story-retry-button"), "resend"))

    async def _wake_later(self, stage: Stage, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self.wake(stage.room, stage.chat_id)
