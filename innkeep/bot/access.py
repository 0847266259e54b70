"""Who may do what, and whose things they are among."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from enum import IntEnum

from sqlalchemy import delete, select

from innkeep.adapters.events import Person
from innkeep.adapters.room import Room
from innkeep.bot.control.members import Members
from innkeep.bot.control.settings import GAME_MASTERS, PERSON, SPACE, AccessConfig, Feature
from innkeep.bot.locales import words
from innkeep.core.chats.players import Author
from innkeep.core.llm.queue import Ticket
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Grant
from innkeep.core.store.tables.control import Block, OpenRoom
from innkeep.errors import UserError

EVERYWHERE = "*"
RULES, CLAIMS = "access", "claim"  # Topics between processes.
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
    subjects: frozenset[str] = frozenset()  # All that the config may call them by.
    barred: str = ""  # If a rule makes them a stranger here: the key of the message that says which.


class Access:
    """Grants and blocks are few, so they are kept in memory, and a stranger costs not even a query."""

    def __init__(self, db: Database, config: AccessConfig) -> None:
        self._db, self.members = db, Members()
        self.configure(config)
        self._granted: dict[str, dict[str, Grant]] = {}
        self._blocked: dict[str, dict[str, Block]] = {}
        self._open_rooms: dict[str, set[str]] = {}
        self._owner_names: dict[str, str] = {}
        self._codes: dict[str, str] = {}  # By platform.
        db.peers.on_change(RULES, self.load)
        db.peers.on(CLAIMS, self._redeem)

    def configure(self, config: AccessConfig) -> None:
        self._config = config
        self.configured = (
            dict.fromkeys(config.players, Level.PLAYER)
            | dict.fromkeys(config.game_masters, Level.GAME_MASTER)
            | dict.fromkeys(config.owners, Level.OWNER)
        )

    async def load(self) -> None:
        granted: dict[str, dict[str, Grant]] = defaultdict(dict)
        blocked: dict[str, dict[str, Block]] = defaultdict(dict)
        open_rooms: dict[str, set[str]] = defaultdict(set)
        async with self._db.read() as session:
            for grant in await session.scalars(select(Grant)):
                granted[grant.space][grant.subject] = grant
            for block in await session.scalars(select(Block)):
                blocked[block.space][block.subject] = block
            for room in await session.scalars(select(OpenRoom)):
                open_rooms[room.space].add(room.place)
        self._granted, self._blocked, self._open_rooms = dict(granted), dict(blocked), dict(open_rooms)

    async def recognise(self, room: Room, person: Person) -> None:
        """Bring what `standing` knows up to date. Their roles here come with each event; others are asked for anew."""
        level = self._level(room.space, {person.id, *person.groups, room.space or person.id})
        if room.space and (level or self.members.knows(person.id, room.space)):
            self.members.saw(person.id, room.space, person.groups)
        matters = level is not Level.OWNER and (level if room.space else self._config.direct_messages)
        if matters and (elsewhere := self._homes(person.id) - {room.space or ""}):
            await self.members.ask(person.id, elsewhere)

    def standing(self, room: Room, person: Person) -> Standing:
        standing = self._standing(room.space, person)
        if standing.level is Level.OWNER:
            if person.name:
                self._owner_names[person.id] = person.name
            return standing
        barred = self._bar(room, person, standing)
        return replace(standing, level=Level.STRANGER, barred=barred) if barred else standing

    async def standing_of(self, ticket: Ticket) -> Standing:
        """Of the one on whose behalf a call is made, by the roles that they had when they last spoke."""
        space = ticket.space if SPACE.fullmatch(ticket.space) else None
        if (person := person_of(ticket)) == OWNERS_SPACE:
            return Standing(Level.OWNER, ticket.space, OWNERS_SPACE, Author(OWNERS_SPACE, ""))
        here = {space} if space else set()
        if unknown := [each for each in here | self._homes(person) if not self.members.knows(person, each)]:
            await self.members.ask(person, unknown if PERSON.fullmatch(person) else ())  # As after a restart.
        return self._standing(space, Person(person, "", self.members.groups(person, here)))

    def may_use(self, standing: Standing, feature: Feature) -> bool:
        return _holds(standing, self._config.features.get(feature))

    def check_feature(self, standing: Standing, feature: Feature) -> None:
        if not self.may_use(standing, feature):
            raise UserError("access-feature", feature=feature)

    async def check_step(self, name: str, ticket: Ticket) -> None:
        """As `check_feature`, where there is only a ticket. A step that is no limited feature passes."""
        for feature in filter(name.__eq__, self._config.features):
            self.check_feature(await self.standing_of(ticket), feature)

    def may_connect(self, standing: Standing, connection: str) -> bool:
        return _holds(standing, self._config.connections.get(connection))

    def check_connection(self, standing: Standing, connection: str) -> None:
        if not self.may_connect(standing, connection):
            raise UserError("access-connection", name=connection)

    def is_blocked(self, standing: Standing) -> bool:
        subjects, level = standing.subjects, standing.level
        blocks = [self.blocks(space).get(subject) for space in (EVERYWHERE, standing.space) for subject in subjects]
        listed = not subjects.isdisjoint(self._config.blocked)
        return level is not Level.OWNER and (listed or any(block and level < block.level for block in blocks))

    async def is_shut_out(self, space: str, person: str, *, anew: bool = False) -> bool:
        """Whether they are known to play there no longer. `anew` asks the platform for the roles that decide it."""
        shared = {space} if SPACE.fullmatch(space) else set()
        homes = self._homes(person)
        if anew and PERSON.fullmatch(person):
            await self.members.ask(person, homes | (set() if self._level(space, {person, space}) else shared))
        standing = await self.standing_of(Ticket(space, person=person))
        if standing.level is Level.OWNER or self.is_blocked(standing):
            return standing.level is not Level.OWNER
        known = all(self.members.knows(person, each) for each in homes | shared)  # Not while the platform is failing.
        return known and (not standing.level or self._lacks_membership(person, standing))

    def blocks(self, space: str) -> dict[str, Block]:
        return self._blocked.get(space, {})

    def open_rooms(self, space: str) -> set[str]:
        return self._open_rooms.get(space, set())

    def grants(self, space: str) -> dict[str, Grant]:
        return self._granted.get(space, {})

    def contact(self, room: Room) -> str:
        """Whom to ask for access here."""
        grants = [*self.grants(room.space or "").values(), *self.grants(EVERYWHERE).values()]
        names = {grant.subject: grant.name for grant in grants if grant.level >= Level.GAME_MASTER} | self._owner_names
        here = [name for subject, name in names.items() if subject.startswith(room.platform)]
        return self._config.contact or ", ".join(here[:3]) or words("access-the-owner")

    async def add(self, rule: Grant | Block | OpenRoom) -> None:
        async with self._db.write() as session:
            await session.merge(rule)
        await self.changed()

    async def remove(self, kind: type[Grant | Block | OpenRoom], space: str, **which: str) -> None:
        async with self._db.write() as session:
            await session.execute(delete(kind).filter_by(space=space, **which))
        await self.changed()

    async def changed(self) -> None:
        """Have every process read the rules again."""
        await self.load()
        await self._db.peers.tell(RULES)

    def open_claim(self, platform: str) -> str | None:
        """If the bot has no owner there, a code that makes its first user one. It lasts until then, or a restart."""
        if self._is_ownerless(platform):
            self._codes[platform] = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
        return self._codes.get(platform)

    async def claim(self, person: Person, code: str) -> bool:
        """The code may be from another process's console."""
        platform = person.id.partition(":")[0]
        offer = f"{platform}:{code.strip().upper()}"
        if not (
            self._is_ownerless(platform) and (await self._redeem(offer) or await self._db.peers.ask(CLAIMS, offer))
        ):
            return False
        await self.add(Grant(space=EVERYWHERE, subject=person.id, level=Level.OWNER, name=person.name))
        return True

    async def _redeem(self, offer: str) -> bool | None:
        platform, _, code = offer.partition(":")
        if platform not in self._codes or not secrets.compare_digest(code.encode(), self._codes[platform].encode()):
            return None
        del self._codes[platform]
        return True

    def _is_ownerless(self, platform: str) -> bool:
        granted = [(subject, grant.level) for subject, grant in self.grants(EVERYWHERE).items()]
        levels = [*self.configured.items(), *granted]
        return not any(level == Level.OWNER and subject.startswith(platform) for subject, level in levels)

    def _standing(self, space: str | None, person: Person) -> Standing:
        """Before any bar. A role in a required server gives a level in private, but none in someone else's server."""
        here = frozenset({person.id, *person.groups, space or person.id})
        subjects = here | self.members.groups(person.id, self._homes(person.id) - {space or ""})
        level = self._level(space, here if space else subjects)
        subjects |= {GAME_MASTERS} if level >= Level.GAME_MASTER else set()
        own_space = OWNERS_SPACE if level is Level.OWNER else person.id
        if space:
            return Standing(level, space, own_space, Author(person.id, person.name, own_space), subjects)
        # Alone in their space, a person is its game master, and the same player on every platform.
        level = level and max(level, Level.GAME_MASTER)
        return Standing(level, own_space, own_space, Author(own_space, person.name), subjects)

    def _level(self, space: str | None, subjects: Set[str]) -> Level:
        levels = [self.configured.get(subject, Level.STRANGER) for subject in subjects]
        for grants in (self.grants(EVERYWHERE), self.grants(space or "")):
            levels += [Level(grants[subject].level) for subject in subjects if subject in grants]
        return max(levels)

    def _bar(self, room: Room, person: Person, standing: Standing) -> str:
        if self.is_blocked(standing):
            return "access-blocked"
        if not room.space and not self._config.direct_messages:
            return "access-not-in-private"
        if room.space and not self._is_open(room, room.space, standing.level):
            return "access-closed-room"
        if self._lacks_membership(person.id, standing) and (standing.level or not room.space):
            return "access-not-member"
        return ""

    def _lacks_membership(self, person: str, standing: Standing) -> bool:
        required = {_subject(each) for each in _on_platform(person, self._config.require)}
        return bool(required) and standing.subjects.isdisjoint(required)

    def _is_open(self, room: Room, space: str, level: Level) -> bool:
        """A space's own list does not bind its game masters, who keep it."""
        places = {space, *room.places}
        if (listed := _on_platform(space, self._config.channels)) and places.isdisjoint(listed):
            return False
        own = self.open_rooms(space)
        return not own or level >= Level.GAME_MASTER or any(place.removeprefix(space) in own for place in places)

    def _homes(self, person: str) -> set[str]:
        """The servers and groups that the requirements name on their platform."""
        return {each.partition(":role:")[0] for each in _on_platform(person, self._config.require)}


def person_of(ticket: Ticket) -> str:
    """A private space's calls are all its person's. In a shared one, this is empty for a call on nobody's behalf."""
    return ticket.person or "" if SPACE.fullmatch(ticket.space) else ticket.space


def _on_platform(key: str, keys: Iterable[str]) -> list[str]:
    return [each for each in keys if each.partition(":")[0] == key.partition(":")[0]]


def _subject(requirement: str) -> str:
    space, _, role = requirement.partition(":role:")
    return f"discord:role:{role}" if role else space


def _holds(standing: Standing, holders: Iterable[str] | None) -> bool:
    """A call on nobody's behalf passes: it follows from a setting, which was checked when it was made."""
    exempt = standing.level is Level.OWNER or not standing.author.person
    return holders is None or exempt or not standing.subjects.isdisjoint(holders)
