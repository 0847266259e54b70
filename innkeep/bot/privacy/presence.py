"""Asking whether the bot is still in a server or group. Asking, unlike listening, also finds what it slept through."""

from sqlalchemy import select

from innkeep.bot.control.members import Members
from innkeep.bot.control.settings import SPACE
from innkeep.bot.play.notices import quietly
from innkeep.core.privacy.holdings import Fate, holdings
from innkeep.core.store.database import Database

TOPIC = "presence"


class Presence:
    def __init__(self, db: Database, members: Members) -> None:
        self._db, self._members = db, members
        db.peers.on(TOPIC, self._ask_platform)

    async def spaces(self) -> set[str]:
        """The servers and groups of which anything is stored."""
        found: set[str] = set()
        async with self._db.read() as session:
            for table, holding in holdings():
                if "space" in table.columns and holding.fate is not Fate.QUOTA:
                    found.update(await session.scalars(select(table.c.space).distinct()))
        return set(filter(SPACE.fullmatch, found))

    async def is_in(self, space: str) -> bool | None:
        """None if no process can tell."""
        known = await self._ask_platform(space)
        return await self._db.peers.ask(TOPIC, space) if known is None else known

    async def _ask_platform(self, space: str) -> bool | None:
        adapter = self._members.adapters.get(space.partition(":")[0])
        return await quietly(adapter.is_in(space)) if adapter else None
