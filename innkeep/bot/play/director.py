"""Giving each chat to one task at a time, while chats run side by side."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from innkeep.adapters.answers import Button
from innkeep.adapters.room import DeliveryError, Room
from innkeep.background import Background
from innkeep.bot.control.quotas import OverQuota
from innkeep.bot.locales import english, words
from innkeep.bot.play.floors import Floors
from innkeep.bot.play.notices import RESEND_SECONDS
from innkeep.bot.play.pace import Pace
from innkeep.bot.play.relay import Need
from innkeep.bot.play.stage import Crew, Floor, Stage
from innkeep.bot.play.timers import Timers
from innkeep.bot.wording import explain, say
from innkeep.core.prompt.scene import Action
from innkeep.core.store.leases import Leases
from innkeep.core.store.patience import until_writable
from innkeep.errors import StorageError

TELL_AFTER_FAILURES = 3

log = logging.getLogger(__name__)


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
        self._db = db = crew.library.db
        self._playing, self._asides = Background(), Background()
        self._stranded: Counter[int] = Counter()  # How often in a row the database has failed each chat.
        self._timers = Timers()
        self._pace = Pace(db, crew.chats, crew.scenes, crew.access, self._timers, self._time_is_up)
        self.leases = Leases(db, lambda chat_id: self._floors[chat_id].lock.locked(), self._drop_everything)
        calls = {Need.WAKE: self.wake, Need.ANNOUNCE: self.announce}
        self._floors: Floors = Floors(db.peers, self.leases, crew.herald, calls, self._pace.forget)

    async def wind_down(self, seconds: float) -> None:
        """Let the replies that are being written finish, for so long at most. Messages are stored but not answered."""
        self._floors.closing = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._playing.drain()
                await self._crew.tidying.drain()

    async def aclose(self) -> None:
        """Cut every reply short. What is stored but not yet answered or shown waits for the next start."""
        self._floors.closing = True
        self._timers.close()
        await self._playing.aclose()
        await self._asides.aclose()
        await self._crew.tidying.aclose()
        await self.leases.aclose()

    def wake(self, room: Room, chat_id: int) -> None:
        """The chat has something to answer or show. Messages that arrive during a reply are answered together next."""
        floor = self._floors[chat_id]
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
        floor = self._floors[chat_id]
        self._playing.spawn(self._refresh(floor, self._stage(floor, room, chat_id), slot))

    async def stop(self, chat_id: int) -> bool:
        """End the reply that is being written, if there is one. It does not wait for the end."""
        return await self._floors.stop(chat_id)

    @asynccontextmanager
    async def hold(self, room: Room, chat_id: int, *, interrupt: bool = False, by: str = "") -> AsyncIterator[Hold]:
        """Have the chat to oneself. A reply that is being written is stopped by `interrupt`, and otherwise refuses.

        Of two people who steer at once, the second is refused: they had not seen what the first did.
        """
        floor = self._floors[chat_id]
        async with AsyncExitStack() as held:
            await held.enter_async_context(self._floors.seized(room, chat_id, interrupt=interrupt, by=by))
            hold = Hold(self._crew, floor, room, chat_id, self.aside, self._playing.spawn, self._pace.due)
            with self._crew.languages.to_room(room):
                await hold.recover()
            yield hold
            if by:
                held.callback(self._floors.note_steering, chat_id, by)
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

    def _drop_everything(self) -> None:
        self._playing.cancel()
        self._floors.forget_wakes()

    def _stage(self, floor: Floor, room: Room, chat_id: int) -> Stage:
        return Stage(self._crew, floor, room, chat_id, self.aside, self._playing.spawn, self._pace.due)

    def _time_is_up(self, room: Room, chat_id: int) -> None:
        self._playing.spawn(self._wake_if_there(room, chat_id))

    async def _wake_if_there(self, room: Room, chat_id: int) -> None:
        """It may have been deleted while its timer ran."""
        if await self._crew.chats.exists(chat_id):
            self.wake(room, chat_id)

    async def _announce(self, room: Room, chat_id: int) -> None:
        try:
            with suppress(DeliveryError, StorageError):  # Catching up tries again.
                if await self._floors.here(room, chat_id, Need.ANNOUNCE):
                    await self._crew.herald.announce(room, chat_id)
        finally:
            self.wake(room, chat_id)

    async def _refresh(self, floor: Floor, stage: Stage, slot: int) -> None:
        async with floor.lock:
            await self._reporting(floor, stage, lambda: self._if_here(stage, Need.SHOW, lambda: stage.show(slot)))

    async def _catch_up(self, floor: Floor, stage: Stage) -> None:
        async with floor.lock:
            floor.woken = False
            if not self._floors.closing:
                await self._reporting(floor, stage, lambda: self._if_here(stage, Need.WAKE, stage.catch_up))

    async def _if_here(self, stage: Stage, need: Need, work: Callable[[], Awaitable[None]]) -> None:
        if await self._floors.here(stage.room, stage.chat_id, need):
            await work()

    async def _finish(
        self, floor: Floor, stage: Stage, work: Callable[[], Awaitable[None]], held: AsyncExitStack
    ) -> None:
        async with held:
            await self._reporting(floor, stage, work)

    async def _reporting(self, floor: Floor, stage: Stage, work: Callable[[], Awaitable[None]]) -> None:
        with self._crew.languages.to_room(stage.room):
            await self._attempt(floor, stage, work)

    async def _attempt(self, floor: Floor, stage: Stage, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
            del self._stranded[stage.chat_id]
        except DeliveryError as error:
            # The message stays unsettled in the database, so catching up sends it again without a model call.
            log.warning("Not delivered to %s: %s", stage.room.key, english(error.key, **error.details))
            floor.failed_deliveries += 1
            if floor.failed_deliveries <= len(RESEND_SECONDS):
                self.aside(self._wake_later(stage, RESEND_SECONDS[floor.failed_deliveries - 1]))
            if floor.failed_deliveries == TELL_AFTER_FAILURES:
                await stage.notices.post(
                    f"{say('turn-undelivered')} {explain(error)}", Button(words("story-resend-button"), "resend")
                )
        except OverQuota as over:  # The messages stay in the inbox.
            self._timers.set(
                stage.chat_id, over.lifts_at, lambda: self._time_is_up(stage.room, stage.chat_id), brief=False
            )
            await stage.notices.defer(over)
        except StorageError as error:
            failures = self._stranded[stage.chat_id]
            self._stranded[stage.chat_id] += 1
            self.aside(self._wake_when_it_is_back(stage, failures))
            if not failures:
                await stage.notices.post(explain(error))
        except Exception as error:
            await stage.notices.post(explain(error), Button(words("story-retry-button"), "resend"))

    async def _wake_when_it_is_back(self, stage: Stage, failures: int) -> None:
        await until_writable(self._db, failures)
        self.wake(stage.room, stage.chat_id)

    async def _wake_later(self, stage: Stage, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self.wake(stage.room, stage.chat_id)
