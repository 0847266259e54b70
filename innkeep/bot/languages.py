"""Which language the interface speaks to a person, and which to a whole room."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import TypeVar

from cachetools import LRUCache
from pydantic import BaseModel
from sqlalchemy import select

from innkeep.adapters.events import Person
from innkeep.adapters.room import Room
from innkeep.bot.access import Level, Standing
from innkeep.bot.locales import ENGLISH, LOCALES, locale_for, preload, speaking, unload
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Setting
from innkeep.errors import StorageError

SETTING = TOPIC = "language"
SHARED = ""  # In `Spoken.rooms`: all those of a server or group.

T = TypeVar("T")


class Spoken(BaseModel):
    """A space's setting."""

    chosen: str = ""  # Unless it is set, each person is answered in their client's language,
    rooms: dict[str, str] = {}  # and a room in that of its own person, or of the first game master.


class Languages:
    """The settings are kept in memory, so that a turn needs no query, and a notice of an outage no database."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._spaces: dict[str, Spoken] = {}
        self._homes: dict[str, str] = {}  # The spaces of private rooms.
        self._clients: LRUCache[str, str] = LRUCache(50_000)  # Discord tells with a command, but not with a message.
        self._parsing: dict[str, asyncio.Future[None]] = {}
        db.peers.on(TOPIC, self._load)
        db.peers.on_gap(self.load)

    async def load(self) -> None:
        await self._load(None)

    async def changed(self, space: str) -> None:
        """Have every process read a space's setting again."""
        await self._load(space)
        await self._db.peers.tell(TOPIC, space)

    def chosen(self, space: str) -> str:
        return spoken.chosen if (spoken := self._spaces.get(space)) else ""

    def of_room(self, room: Room) -> str:
        """It does not depend on who has just acted, or a post would change with each who pressed its arrows."""
        spoken = self._spaces.get(room.space or self._homes.get(room.key, ""))
        return (spoken and (spoken.chosen or spoken.rooms.get(_place(room)))) or ENGLISH

    def of_person(self, room: Room, person: Person, space: str) -> str:
        return self.chosen(space) or self._client_of(person) or self.of_room(room)

    def to_room(self, room: Room) -> AbstractContextManager[None]:
        return speaking(self.of_room(room))

    async def notice(self, room: Room, person: Person, standing: Standing) -> None:
        """Learn from what someone's client says. It writes only when that settles or changes a room's language."""
        if person.locale:
            self._clients[person.id] = locale_for(person.locale)
        client, spoken = self._client_of(person), self._spaces.get(standing.space) or Spoken()
        known = spoken.rooms.get(_place(room))
        if room.space:
            news = client and not known
        else:
            news = client not in ("", known or ENGLISH) or (spoken.chosen and not known)
        if news and standing.level >= Level.GAME_MASTER:
            with suppress(StorageError):  # It is noticed again next time.
                await self._store(room, person, standing.space)

    async def choose(self, room: Room, person: Person, space: str, locale: str) -> None:
        """With no locale, clients decide again, and this person's does for the room."""
        await self._store(room, person, space, chosen=locale)

    def prepare(self, locale: str) -> asyncio.Future[None]:
        """Parse a catalogue in a thread, when somebody first needs it."""
        if locale not in self._parsing:
            self._parsing[locale] = asyncio.get_running_loop().run_in_executor(None, preload, locale)
        return asyncio.shield(self._parsing[locale])

    async def translations(self, make: Callable[[], T]) -> dict[str, T]:
        """What `make` gives in each language but English. Catalogues that nobody uses do not stay in memory."""
        made = {}
        for locale in (each for each in LOCALES if each != ENGLISH):
            with speaking(locale):
                made[locale] = await asyncio.to_thread(make)
            if locale not in self._parsing:
                unload(locale)
        return made

    def _client_of(self, person: Person) -> str:
        return locale_for(person.locale) if person.locale else self._clients.get(person.id, "")

    async def _store(self, room: Room, person: Person, space: str, **changes: str) -> None:
        async with self._db.write() as session:
            row = await session.get(Setting, (space, SETTING))
            spoken = Spoken.model_validate((row.value if row else {}) | changes)
            spoken.rooms[_place(room)] = self._client_of(person) or ENGLISH
            await session.merge(Setting(space=space, name=SETTING, value=spoken.model_dump()))
        await self.changed(space)

    async def _load(self, only: str | None) -> None:
        rows = select(Setting.space, Setting.value).filter_by(name=SETTING)
        async with self._db.read() as session:
            found = await session.execute(rows.filter_by(space=only) if only else rows)
        if only:
            self._spaces.pop(only, None)
        else:
            self._spaces.clear()
        for space, value in found:
            self._spaces[space] = spoken = Spoken.model_validate(value)
            self._homes |= dict.fromkeys(spoken.rooms.keys() - {SHARED}, space)
            for locale in [spoken.chosen] if spoken.chosen else spoken.rooms.values():
                self.prepare(locale)


def _place(room: Room) -> str:
    return SHARED if room.space else room.key
