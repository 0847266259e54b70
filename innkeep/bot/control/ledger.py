"""The account of what model calls have cost.

Running totals are kept in memory and the processes tell each other of changes, so a turn usually reads nothing.
"""

import asyncio
import bisect
import time
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from cachetools import TTLCache
from sqlalchemy import func, select, update

from innkeep.background import Background
from innkeep.bot.control.settings import SPACE
from innkeep.core.llm.metering import Cost
from innkeep.core.store.database import Database
from innkeep.core.store.tables.control import Spending

MINUTE, DAY = 60, 24 * 3600
TRUSTED_SECONDS = 3600  # A total is read again after this long, whatever it may have missed.
MOST_PAYERS = 100_000
REPLIED, SPENT = "replied", "spent"  # Topics between processes.


def today() -> int:
    return int(time.time() // DAY)


@dataclass
class _Total:
    day: int
    tokens: int


class Ledger:
    """A payer is a person, with all their spaces, or a server or group, with all its people."""

    def __init__(self, db: Database) -> None:
        self._db, self._background = db, Background()
        self._totals: TTLCache[str, _Total] = TTLCache(MOST_PAYERS, TRUSTED_SECONDS)
        self._replies: TTLCache[str, list[float]] = TTLCache(MOST_PAYERS, MINUTE)
        self._writing: WeakValueDictionary[str, asyncio.Task[None]] = WeakValueDictionary()
        db.peers.on(REPLIED, self._replied_elsewhere)
        db.peers.on(SPENT, self._spent_elsewhere)
        db.peers.on_gap(lambda: self._spent_elsewhere([*self._totals]))

    async def settled(self) -> None:
        """Wait until every charge is in the database."""
        await self._background.drain()

    def replies(self, payer: str) -> list[float]:
        """When each reply of the last minute began, oldest first."""
        times = self._replies.get(payer, [])
        return times[bisect.bisect(times, time.time() - MINUTE) :]

    def count_reply(self, space: str, person: str) -> None:
        self._note_reply(payers := [*{space, person}], now := time.time())
        if self._db.shared:
            self._background.spawn(self._db.peers.tell(REPLIED, [payers, now]))

    async def tokens_today(self, payer: str) -> int:
        if (total := self._totals.get(payer)) is None or total.day != today():
            await self.written(payer)
            whose, day = Spending.space if SPACE.fullmatch(payer) else Spending.person, today()
            tokens = select(func.sum(Spending.prompt_tokens + Spending.reply_tokens))
            async with self._db.read() as session:
                spent = await session.scalar(tokens.where(whose == payer, Spending.day == day))
            total = self._totals[payer] = _Total(day, int(spent or 0))
        return total.tokens

    async def written(self, payer: str) -> None:
        """Wait until their latest charge is in the database."""
        if task := self._writing.get(payer):
            await asyncio.wait([task])

    def charge(self, space: str, person: str, purpose: str, cost: Cost) -> None:
        writing = self._background.spawn(self._write(space, person, purpose, cost))
        for payer in {space, person}:
            self._writing[payer] = writing
            if total := self._totals.get(payer):
                total.tokens += cost.prompt_tokens + cost.reply_tokens

    async def _write(self, space: str, person: str, purpose: str, cost: Cost) -> None:
        row = {"space": space, "day": today(), "person": person, "purpose": purpose}
        amounts = cost._asdict() | {"calls": 1, "estimated": int(cost.estimated)}
        sums = {name: getattr(Spending, name) + amount for name, amount in amounts.items()}
        async with self._db.write(f"spending:{space}") as session:
            if not await session.scalar(update(Spending).filter_by(**row).values(sums).returning(Spending.calls)):
                session.add(Spending(**row, **amounts))
        await self._db.peers.tell(SPENT, [space, person])

    def _note_reply(self, payers: list[str], at: float) -> None:
        for payer in payers:
            self._replies[payer] = sorted([*self.replies(payer), at])

    async def _replied_elsewhere(self, message: list[Any]) -> None:
        self._note_reply(*message)

    async def _spent_elsewhere(self, payers: list[str]) -> None:
        for payer in payers:
            self._totals.pop(payer, None)
