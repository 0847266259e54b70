"""Erasures: those that people ask for, and those that come due. Each is on record until it is finished."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Protocol, runtime_checkable

from cachetools import TTLCache
from sqlalchemy import delete, select

from innkeep.adapters.room import Room
from innkeep.bot.access import Access
from innkeep.bot.config import Config
from innkeep.bot.languages import Languages
from innkeep.bot.play.director import Director
from innkeep.bot.plugins import Plugins
from innkeep.bot.privacy.presence import Presence
from innkeep.core.chats.planting import sweep
from innkeep.core.diagnosis.prompts import Prompts
from innkeep.core.library.documents import Library
from innkeep.core.privacy.erasing import Eraser, Gone
from innkeep.core.privacy.memos import clear_memos
from innkeep.core.privacy.scrubbing import scrub
from innkeep.core.privacy.slices import SCOPE
from innkeep.core.store.jobs import Scheduled
from innkeep.core.store.tables import Chat
from innkeep.core.store.tables.privacy import Erasure, Errand
from innkeep.periods import DAY

ROUND_SECONDS = 3600
EXPORTS_SECONDS = 3600
GONE = "gone"  # A topic between processes.

log = logging.getLogger(__name__)


@runtime_checkable
class Forgetful(Protocol):
    """A plugin's service that keeps something of chats in memory."""

    def forget_chat(self, chat_id: int) -> None: ...


class Privacy:
    def __init__(
        self,
        config: Config,
        library: Library,
        access: Access,
        director: Director,
        prompts: Prompts,
        plugins: Plugins,
        languages: Languages,
    ) -> None:
        self._config, self._library, self._access = config, library, access
        self._director, self._prompts, self._plugins = director, prompts, plugins
        self._languages = languages
        self._db = db = library.db
        self._eraser, self._presence = Eraser(db, self._hold, self._forget), Presence(db, access.members)
        self._erasing = asyncio.Lock()  # One at a time, so that they never take all the readers.
        self.exporting = asyncio.Lock()
        self.exports: TTLCache[str, int] = TTLCache(10_000, EXPORTS_SECONDS)  # How many each person has had lately.
        self.job = Scheduled(db, "privacy", ROUND_SECONDS, self.do_round)
        db.peers.on(GONE, lambda gone: self._forget_here(Gone(*gone)))

    async def erase(self, persons: Sequence[str]) -> None:
        now = time.time()
        errands = [Erasure(errand=Errand.PERSON, subject=person, since=now) for person in persons]
        await self._note(*errands)
        for errand in errands:
            await self._carry_out(errand)

    async def erase_space(self, space: str) -> None:
        """At once, whether or not the bot is still in it."""
        await self._carry_out(Erasure(errand=Errand.SPACE, subject=space))

    async def do_round(self) -> None:
        """Finish what was interrupted, and erase the spaces whose time is up."""
        await sweep(self._db)  # What is half stored belongs to no space, so no erasure would find it.
        async with self._db.read() as session:
            errands = (await session.scalars(select(Erasure).order_by(Erasure.since))).all()
        for errand in errands:
            if errand.errand is Errand.PERSON:
                await self._carry_out(errand)
            elif errand.errand is Errand.FILES:
                async with self._erasing:
                    await self._scrub()
            elif errand.errand is Errand.SPENDING and errand.since // DAY < time.time() // DAY:
                await self._eraser.spending(errand.subject, before=errand.since + DAY)
                await self._strike(errand)
        departed = {each.subject: each for each in errands if each.errand is Errand.SPACE}
        for space in await self._presence.spaces() | departed.keys():
            await self._call_on(space, departed.get(space))

    async def _call_on(self, space: str, departure: Erasure | None) -> None:
        """Only the platform's plain no counts, both to start the clock and to erase."""
        present, days = await self._presence.is_in(space), self._config.privacy.removed_days
        if present and departure:
            await self._strike(departure)
            log.info("The bot is back in %s, whose data stays", space)
        elif present is False and not departure:
            await self._note(Erasure(errand=Errand.SPACE, subject=space, since=time.time()))
            log.warning("The bot is no longer in %s. Unless it returns, its data is erased in %g days", space, days)
        elif present is False and departure and departure.since + days * DAY <= time.time():
            await self._carry_out(departure)

    async def _carry_out(self, errand: Erasure) -> None:
        async with self._erasing:
            if written := await self._eraser.knows(errand.subject):  # Or else any stranger could keep the disk busy.
                await self._note(Erasure(errand=Errand.FILES, subject="", since=time.time()))
            await (self._eraser.person if errand.errand is Errand.PERSON else self._eraser.space)(errand.subject)
            await self._access.changed()
            await self._languages.changed(errand.subject)
            await self._note(Erasure(errand=Errand.SPENDING, subject=errand.subject, since=time.time()))
            await self._strike(errand)
            if written:
                await self._forget(Gone())
                await self._scrub()
        log.info("Erased the data of %s", errand.subject)

    async def _scrub(self) -> None:
        if await scrub(self._db):
            await self._strike(Erasure(errand=Errand.FILES, subject=""))

    async def _note(self, *errands: Erasure) -> None:
        async with self._db.write(SCOPE) as session:
            for errand in errands:
                await session.merge(errand)

    async def _strike(self, errand: Erasure) -> None:
        async with self._db.write(SCOPE) as session:
            await session.execute(delete(Erasure).filter_by(errand=errand.errand, subject=errand.subject))

    @asynccontextmanager
    async def _hold(self, chat: Chat) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            if room := self._room(chat.room):
                await held.enter_async_context(self._director.hold(room, chat.id, interrupt=True))
            else:  # It may be played on a platform that only another process serves.
                await self._director.stop(chat.id)
            yield

    def _room(self, key: str | None) -> Room | None:
        adapter = self._access.members.adapters.get((key or "").partition(":")[0])
        return adapter.room(key) if adapter and key else None

    async def _forget(self, gone: Gone) -> None:
        await self._forget_here(gone)
        await self._db.peers.tell(GONE, [*gone])

    async def _forget_here(self, gone: Gone) -> None:
        if gone == Gone():
            clear_memos(self._db)
        if gone.document_id:
            self._library.forget_compiled(gone.document_id)
        if gone.chat_id:
            await self._prompts.forget(gone.chat_id)
            for plugin in self._plugins.running.values():
                if isinstance(plugin.service, Forgetful):
                    plugin.service.forget_chat(gone.chat_id)
