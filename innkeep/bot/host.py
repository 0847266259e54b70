"""Where every event arrives."""

import asyncio
import functools
import logging
from contextlib import suppress

from cachetools import TTLCache

from innkeep.adapters.adapter import Adapter
from innkeep.adapters.commands import Choice, Menu
from innkeep.adapters.events import Admitted, Command, Deleted, Edited, Event, Moved, Person, Proxied, Said, Typing
from innkeep.adapters.markup import parse
from innkeep.adapters.media import named_like
from innkeep.adapters.room import DeliveryError, Post, Room
from innkeep.bot.access import Level
from innkeep.bot.commands import dispatch, menu
from innkeep.bot.commands.actions import lend_kept
from innkeep.bot.commands.impersonate import stop_drafts_for_peers
from innkeep.bot.commands.plugins import withdraw_unfit_commands
from innkeep.bot.hearing import Hearing
from innkeep.bot.inn import Inn
from innkeep.bot.locales import ENGLISH, english, speaking, words
from innkeep.bot.outage import WaitingRoom
from innkeep.bot.stray_files import offer_import
from innkeep.bot.wording import say
from innkeep.core.chats.bookmarks import Bookmarks
from innkeep.core.store.leases import DEPARTED, TAKEN
from innkeep.core.store.patience import patiently
from innkeep.core.store.spaces import move_space

GUIDE_SECONDS = 60  # Someone who talks to no chat is told how to begin, this often at most.

log = logging.getLogger(__name__)


class Innkeeper:
    def __init__(self, inn: Inn) -> None:
        self._inn, self._hearing = inn, Hearing(inn)
        with speaking(ENGLISH):
            withdraw_unfit_commands(inn.plugins)
            self.menu = menu()
        self._guided: TTLCache[str, bool] = TTLCache(10_000, GUIDE_SECONDS)
        self._waiting, self.peers = WaitingRoom(inn.db), inn.db.peers
        self._bookmarks = Bookmarks(inn.db)
        self._connected: list[Adapter] = []
        self.peers.on_change(DEPARTED, self._pick_up_everywhere)
        self.peers.on(TAKEN, inn.prompts.forget)
        lend_kept(self.peers)
        stop_drafts_for_peers(self.peers)

    async def serve(self, *adapters: Adapter) -> None:
        """Run the adapters until one of them ends or fails."""
        self._inn.access.members.adapters = {adapter.platform: adapter for adapter in adapters}
        tasks = [asyncio.create_task(adapter.run()) for adapter in adapters]
        tasks.append(asyncio.create_task(self._bookmarks.run()))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            await self._hearing.background.aclose()
            await self._inn.director.aclose()  # First, because replies speak through the adapters.
            await self._inn.extras.background.aclose()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def words(self, room: Room, person: Person, key: str, /, **details: str | int) -> str:
        with speaking(self._language(room, person)):
            return words(key, **details)

    def menu_for(self, room: Room, person: Person) -> Menu:
        with speaking(self._language(room, person)):
            return menu()

    async def translated_menus(self) -> dict[str, Menu]:
        return await self._inn.languages.translations(menu)

    def serving(self, platform: str) -> int:
        return self._inn.director.leases.serving(platform)

    async def handle(self, event: Event) -> None:
        if isinstance(event, Said | Proxied | Edited | Deleted):
            with self._inn.languages.to_room(event.room):
                await self._waiting.store(event.room, lambda: self._handle(event), quietly=not isinstance(event, Said))
        else:
            await self._handle(event)

    async def _handle(self, event: Event) -> None:
        inn = self._inn
        if isinstance(event, Said | Edited | Command) and event.person:
            await inn.access.recognise(event.room, event.person)
        match event:
            case Said():
                with speaking(await self._meet(event.room, event.person)):
                    await self._hear(event)
            case Typing(room, person, seconds) if (standing := inn.access.standing(room, person)).level >= Level.PLAYER:
                inn.director.typing(room, standing.author.person, seconds)
            case Proxied():
                await self._hearing.proxied(event)
            case Edited():
                await self._hearing.edited(event)
            case Deleted():
                await self._hearing.deleted(event)
            case Admitted(room):
                with inn.languages.to_room(room):
                    await _explain_deafness(room)
            case Command():
                if inn.access.standing(event.room, event.person).level:
                    self._guided.pop(event.room.key, None)  # They have moved on, and may be lost anew.
                await inn.languages.prepare(locale := await self._meet(event.room, event.person))
                with speaking(locale):
                    await dispatch.run(inn, event)
            case Moved(old, new) if old.space and new.space:
                await move_space(inn.db, old.space, new.space, old.key, new.key)
                await inn.access.changed()
                await inn.languages.changed(new.space)
                if chat := await inn.chats.current(new.space, new.key):
                    inn.director.wake(new, chat.id)  # A round's timer would go off in the old room.
                if old.space in inn.access.configured:
                    log.warning(english("access-moved", old=old.space, new=new.space))

    async def suggest(self, room: Room, person: Person, command: str, option: str, typed: str) -> list[Choice]:
        await self._inn.access.recognise(room, person)
        with speaking(self._language(room, person)):
            return await dispatch.suggest(self._inn, room, person, command, option, typed)

    async def room_showing(self, key_prefix: str, post_id: str) -> str | None:
        return await self._inn.posts.room_of(key_prefix, post_id)

    async def bookmarks(self, key_prefix: str) -> dict[str, str | float]:
        return await patiently(self._inn.db, lambda: self._bookmarks.of_active(key_prefix))

    def move_bookmark(self, room: str, post_id: str) -> None:
        self._bookmarks.move(room, post_id)

    async def connected(self, adapter: Adapter, account: str) -> None:
        log.info(english("platform-connected", platform=adapter.platform.title(), account=account))
        self._inn.control.stats.accounts[adapter.platform] = account
        self._connected.append(adapter)
        await patiently(self._inn.db, lambda: self._inn.director.leases.serve(adapter.platform))
        await patiently(self._inn.db, lambda: self._pick_up(adapter, starting=True))

    async def settled(self) -> None:
        await self._hearing.background.drain()
        await self._inn.director.settled()
        await self._inn.extras.background.drain()

    async def _pick_up_everywhere(self) -> None:
        for adapter in self._connected:
            await patiently(self._inn.db, functools.partial(self._pick_up, adapter))

    async def _pick_up(self, adapter: Adapter, *, starting: bool = False) -> None:
        """Wake what was left unfinished. A chat whose lease another process holds stays with that one."""
        for chat in await self._inn.chats.unsettled(adapter.platform):
            if chat.room and adapter.serves(chat.room):
                if starting:  # Whatever copy it waited for came while nobody was listening.
                    await self._inn.inbox.release(chat.id)
                self._inn.director.wake(adapter.room(chat.room), chat.id)

    def _language(self, room: Room, person: Person) -> str:
        return self._inn.languages.of_person(room, person, self._inn.access.standing(room, person).space)

    async def _meet(self, room: Room, person: Person) -> str:
        """The language to answer them in."""
        standing, languages = self._inn.access.standing(room, person), self._inn.languages
        await languages.notice(room, person, standing)
        return languages.of_person(room, person, standing.space)

    async def _hear(self, said: Said) -> None:
        inn, room = self._inn, said.room
        speaks = bool(said.text or said.enclosed)
        if heard := speaks and await self._hearing.said(said):
            self._waiting.in_play[room.key] = True
        lost = speaks and not heard and room.space is None  # In a shared room, they just talk.
        # A story looks into its pictures anyway, and finds the cards among them.
        strays = said.documents + (named_like(said.enclosed.pictures, ".png") if lost else ())
        if strays and inn.access.standing(room, said.person).level:
            self._hearing.background.spawn(offer_import(inn, said, strays))
        elif lost and room.key not in self._guided:
            self._guided[room.key] = True
            inn.director.aside(dispatch.run(inn, Command(room, said.person, "start", said.responder)))


async def _explain_deafness(room: Room) -> None:
    with suppress(DeliveryError):
        if not await room.hears_all():
            await room.post(Post(parse(say("platform-telegram-privacy"))))
