"""The account of what model calls have cost.

Running totals are kept in memory and the processes tell each other of changes, so a turn usually reads nothing.
"""

import asyncio
import bisect
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from cachetools import TTLCache
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.background import Background
from innkeep.bot.control.settings import SPACE
from innkeep.core.llm.metering import Cost
from innkeep.core.store.database import Database
from innkeep.core.store.engines import upsert
from innkeep.core.store.tables.control import Spending
from innkeep.errors import StorageError
from innkeep.periods import DAY, MINUTE

TRUSTED_SECONDS = 3600  # A total is read again after this long, whatever it may have missed.
GATHER_SECONDS, RETRY_SECONDS = 0.25, 5
MOST_PAYERS = 100_000
SERVICES = "services"  # The purpose under which searches and speech are counted, as calls without tokens.
NOBODYS = "nobody@"
REPLIED, SPENT = "replied", "spent"  # Topics between processes.

log = logging.getLogger(__name__)


def today() -> int:
    return int(time.time() // DAY)


def nobody_in(space: str) -> str:
    """Who pays for what is done there on nobody's behalf, such as translating a reply that answers no player."""
    return NOBODYS + space


class _Row(NamedTuple):
    space: str
    day: int
    person: str
    purpose: str

    @property
    def payers(self) -> set[str]:
        return {self.space, self.person or nobody_in(self.space)}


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
        self._unwritten: defaultdict[_Row, Counter[str]] = defaultdict(Counter)
        self._books = asyncio.Lock()  # While it is held, no charge passes from memory to the database.
        self._charged = asyncio.Event()
        db.peers.on(REPLIED, self._replied_elsewhere)
        db.peers.on(SPENT, self._spent_elsewhere)
        db.peers.on_gap(lambda: self._spent_elsewhere([*self._totals]))

    async def __aenter__(self) -> Self:
        self._background.spawn(self._keep_writing())
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._books:  # Cancelled in the middle, a write could be made twice.
            await self._background.aclose()
        with suppress(StorageError):
            await self.write()

    def replies(self, payer: str) -> list[float]:
        """When each reply of the last minute began, oldest first."""
        times = self._replies.get(payer, [])
        return times[bisect.bisect(times, time.time() - MINUTE) :]

    def count_reply(self, space: str, person: str) -> None:
        self._note_reply(payers := [*{space, person or nobody_in(space)}], now := time.time())
        if self._db.shared:
            self._background.spawn(self._tell_of_reply(payers, now))

    async def tokens_today(self, payer: str) -> int:
        if (total := self._totals.get(payer)) is None or total.day != today():
            total = await self._read(payer)
        return total.tokens

    async def services_today(self, payer: str) -> int:
        """They are slow themselves, so no total is kept."""
        await self.write()
        calls = select(func.sum(Spending.calls)).filter_by(day=today(), purpose=SERVICES, **_rows_of(payer))
        async with self._db.read() as session:
            return int(await session.scalar(calls) or 0)

    def charge(self, space: str, person: str, purpose: str, cost: Cost) -> None:
        row = _Row(space, today(), person, purpose)
        self._unwritten[row].update(cost._asdict(), calls=1)
        self._charged.set()
        for payer in row.payers:
            if total := self._totals.get(payer):
                total.tokens += cost.prompt_tokens + cost.reply_tokens

    async def write(self) -> None:
        """Put every charge so far in the database. If that fails they are kept, for the next try."""
        async with self._books:
            if not (charges := {row: amounts.copy() for row, amounts in self._unwritten.items()}):
                return
            async with self._db.write("spending") as session:
                await _add(session, charges)
            for row, amounts in charges.items():
                self._unwritten[row].subtract(amounts)
                if not self._unwritten[row]["calls"]:
                    del self._unwritten[row]
        await self._db.peers.tell(SPENT, [*{payer for row in charges for payer in row.payers}])

    async def _keep_writing(self) -> None:
        """A call's end is when the next request is being built, so charges wait a moment and go in together."""
        while await self._charged.wait():
            await asyncio.sleep(GATHER_SECONDS)
            self._charged.clear()
            try:
                await self.write()
            except Exception as error:
                log.warning("Charges could not be written yet", exc_info=not isinstance(error, StorageError))
                self._charged.set()
                await asyncio.sleep(RETRY_SECONDS)

    async def _read(self, payer: str) -> _Total:
        day = today()
        tokens = select(func.sum(Spending.prompt_tokens + Spending.reply_tokens)).filter_by(day=day, **_rows_of(payer))
        async with self._books, self._db.read() as session:
            spent = int(await session.scalar(tokens) or 0)
            for row, amounts in self._unwritten.items():
                if row.day == day and payer in row.payers:
                    spent += amounts["prompt_tokens"] + amounts["reply_tokens"]
            total = self._totals[payer] = _Total(day, spent)
        return total

    async def _tell_of_reply(self, payers: list[str], at: float) -> None:
        with suppress(StorageError):  # Without the database, no other process is writing replies either.
            await self._db.peers.tell(REPLIED, [payers, at])

    def _note_reply(self, payers: list[str], at: float) -> None:
        for payer in payers:
            self._replies[payer] = sorted([*self.replies(payer), at])

    async def _replied_elsewhere(self, message: list[Any]) -> None:
        self._note_reply(*message)

    async def _spent_elsewhere(self, payers: list[str]) -> None:
        for payer in payers:
            self._totals.pop(payer, None)


def _rows_of(payer: str) -> dict[str, str]:
    if payer.startswith(NOBODYS):
        return {"space": payer.removeprefix(NOBODYS), "person": ""}
    return {"space" if SPACE.fullmatch(payer) else "person": payer}


async def _add(session: AsyncSession, charges: Mapping[_Row, Counter[str]]) -> None:
    """One statement however many were charged, since every other writer waits meanwhile."""
    connection = await session.connection()
    sums = ("calls", *Cost._fields)
    rows = [row._asdict() | {name: int(amounts[name]) for name in sums} for row, amounts in charges.items()]
    await connection.execute(upsert(connection.dialect.name, Spending, *sums, adding=True), rows)
