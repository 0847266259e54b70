"""Who may do what, and whose things they are among."""

import secrets
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

from sqlalchemy import delete, select

from innkeep.adapters.commands import Mention
from innkeep.adapters.events import Person
from innkeep.adapters.room import Room
from innkeep.bot.config import AccessConfig
from innkeep.bot.locales import words
from innkeep.core.chats.players import Author
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Grant

EVERYWHERE = "*"
OWNERS_SPACE = "owners"
CODE_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 12  # Sixty bits: out of reach of guessing, so wrong tries need no limit.


class Level(IntEnum):
    STRANGER = 0
    PLAYER = 10
    GAME_MASTER = 20
    OWNER = 30

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True)
class Standing:
    """What one person is in one room, at this moment."""

    level: Level
    space: str  # The room's.
    own_space: str
    author: Author


class Access:
    """Grants are few, so they are kept in memory, and a stranger costs not even a query."""

    def __init__(self, db: Database, config: AccessConfig) -> None:
        self._db, self._contact = db, config.contact
        self.configured = (
            dict.fromkeys(config.players, Level.PLAYER)
            | dict.fromkeys(config.game_masters, Level.GAME_MASTER)
            | dict.fromkeys(config.owners, Level.OWNER)
        )
        self._granted: dict[str, dict[str, Grant]] = {}
        self._owner_names: dict[str, str] = {}
        self._code: str | None = None

    async def load(self) -> None:
        granted: dict[str, dict[str, Grant]] = defaultdict(dict)
        async with self._db.read() as session:
            for grant in await session.scalars(select(Grant)):
                granted[grant.space][grant.subject] = grant
        self._granted = dict(granted)

    def standing(self, room: Room, person: Person) -> Standing:
        subjects = {person.id, *person.groups, room.space or person.id}
        levels = [self.configured.get(subject, Level.STRANGER) for subject in subjects]
        for grants in (self.grants(EVERYWHERE), self.grants(room.space or "")):
            levels += [Level(grants[subject].level) for subject in subjects if subject in grants]
        level = max(levels)
        if level is Level.OWNER and person.name:
            self._owner_names[person.id] = person.name
        own_space = OWNERS_SPACE if level is Level.OWNER else person.id
        if room.space:
            return Standing(level, room.space, own_space, Author(person.id, person.name, own_space))
        # Alone in their space, a person is its game master, and the same player on every platform.
        return Standing(level and max(level, Level.GAME_MASTER), own_space, own_space, Author(own_space, person.name))

    def grants(self, space: str) -> dict[str, Grant]:
        return self._granted.get(space, {})

    def contact(self, room: Room) -> str:
        """Whom to ask for access here."""
        grants = [*self.grants(room.space or "").values(), *self.grants(EVERYWHERE).values()]
        names = {grant.subject: grant.name for grant in grants if grant.level >= Level.GAME_MASTER} | self._owner_names
        here = [name for subject, name in names.items() if subject.startswith(room.platform)]
        return self._contact or ", ".join(here[:3]) or words("access-the-owner")

    async def grant(self, space: str, who: Mention, level: Level) -> None:
        async with self._db.write() as session:
            await session.merge(Grant(space=space, subject=who.id, level=level, name=who.name))
        await self.load()

    async def revoke(self, space: str, subject: str) -> None:
        async with self._db.write() as session:
            await session.execute(delete(Grant).filter_by(space=space, subject=subject))
        await self.load()

    def open_claim(self) -> str | None:
        """If the bot has no owner, a code that makes its first user one. It lasts until then, or until a restart."""
        levels = [*self.configured.values(), *(grant.level for grant in self.grants(EVERYWHERE).values())]
        if Level.OWNER not in levels:
            self._code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        return self._code

    async def claim(self, person: Person, code: str) -> bool:
        if not self._code or not secrets.compare_digest(code.strip().upper().encode(), self._code.encode()):
            return False
        self._code = None
        await self.grant(EVERYWHERE, Mention(person.id, person.name), Level.OWNER)
        return True
