"""A chat's entries, and the graphs that they add up to, kept current with one small query."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from cachetools import LRUCache
from sqlalchemy import Row, Text, bindparam, cast, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.memory.graph import Graph, Source
from innkeep.core.memory.operations import Entry, Operation, dump_operations, load_operations
from innkeep.core.memory.tally import Tally
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Json
from innkeep.core.store.tables.memory import MemoryEntry, Origin

CHATS_KEPT = 200
TALLIES_KEPT = 8  # For each chat.

Audience = frozenset[Viewpoint]
"""Those who must all have witnessed a fact. Anyone who has missed nothing is left out."""
View = tuple[Audience, int | None]  # With the depth below which it stays.

_OF_CHAT = MemoryEntry.chat_id == bindparam("chat")
# Rows never change and ids are never reused, so this differs whenever anything does, whichever process did it.
_STATE = select(func.count(), func.coalesce(func.sum(MemoryEntry.id), 0)).where(_OF_CHAT)
_IDS = select(MemoryEntry.id).where(_OF_CHAT)
# The operations come as text, to be read off the event loop.
_FROM = select(
    *MemoryEntry.__table__.c["id", "origin", "first", "last", "witnesses"], cast(MemoryEntry.operations, Text)
)
_FROM = _FROM.where(_OF_CHAT, MemoryEntry.id >= bindparam("least")).order_by(MemoryEntry.id)


def audience(*viewpoints: Viewpoint) -> Audience:
    """Whispers never enter memory, so only what someone has missed sets them apart."""
    return frozenset(Viewpoint(each.seat, True, each.late) for each in viewpoints if each.partial)


def entry_row(chat_id: int, origin: Origin, source: Source, operations: Sequence[Operation]) -> Json:
    return {"chat_id": chat_id, "origin": origin, **source._asdict(), "operations": dump_operations(operations)}


def new_entry(chat_id: int, origin: Origin, source: Source, operations: Sequence[Operation]) -> MemoryEntry:
    return MemoryEntry(**entry_row(chat_id, origin, source, operations))


class Ledger:
    """One chat's."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}  # Replaced, never changed.
        self.state = (0, 0)
        self.corrected = 0  # Differs whenever the corrections do.
        self._reach = -1
        self._tallies: LRUCache[View, Tally] = LRUCache(TALLIES_KEPT)
        self._lock = asyncio.Lock()

    async def refresh(self, session: AsyncSession, chat_id: int) -> None:
        connection = await session.connection()
        async with self._lock:
            state = tuple((await connection.execute(_STATE, {"chat": chat_id})).one())
            if state == self.state:
                return
            rows = (await connection.execute(_FROM, {"chat": chat_id, "least": max(self.entries, default=0) + 1})).all()
            kept = self.entries
            if state != (self.state[0] + len(rows), self.state[1] + sum(row.id for row in rows)):
                ids = set(await connection.scalars(_IDS, {"chat": chat_id}))
                kept = {key: entry for key, entry in kept.items() if key in ids}
                if missed := ids - kept.keys() - {row.id for row in rows}:  # Committed out of the order of their ids.
                    rows = (await connection.execute(_FROM, {"chat": chat_id, "least": min(missed)})).all()
            # The tallies are out of reach meanwhile, so that a turn which is stopped here leaves none half made.
            tallies, self._tallies = dict(self._tallies), LRUCache(TALLIES_KEPT)
            added = await asyncio.to_thread(_entries, (row for row in rows if row.id not in kept))
            gone = [self.entries[key] for key in self.entries.keys() - kept.keys()]
            self._tallies.update(await asyncio.to_thread(_revised, tallies, gone, added))
            self.entries = kept | {entry.id: entry for entry in added}
            self.state = len(self.entries), sum(self.entries)
            self.corrected = sum(key for key, each in self.entries.items() if each.origin is Origin.CORRECTION)
            self._reach = max((entry.source.last for entry in self.entries.values()), default=-1)

    async def tally(self, who: Audience, below: int | None = None) -> Tally:
        """Of what `who` witnessed in the messages of less depth than `below`."""
        async with self._lock:
            key = who, below if below is not None and below <= self._reach else None
            if key not in self._tallies:
                self._tallies[key] = await asyncio.to_thread(Tally, _known(self.entries.values(), *key))
            return self._tallies[key]

    async def graph(self, who: Audience, below: int | None = None) -> Graph:
        return (await self.tally(who, below)).graph


class Graphs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._ledgers: LRUCache[int, Ledger] = LRUCache(CHATS_KEPT)

    async def ledger(self, chat_id: int) -> Ledger:
        ledger = self._ledgers.setdefault(chat_id, Ledger())
        async with self._db.read() as session:
            await ledger.refresh(session, chat_id)
        return ledger

    def forget_chat(self, chat_id: int) -> None:
        self._ledgers.pop(chat_id, None)

    async def seen(self, chat_id: int, viewpoint: Viewpoint = ALOUD, below: int | None = None) -> Graph:
        """The graph as one character knows it from the messages of less depth than `below`."""
        return await (await self.ledger(chat_id)).graph(audience(viewpoint), below)


def _entries(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[Entry]:
    return [
        Entry(key, origin, Source(first, last, None if seats is None else tuple(seats)), load_operations(operations))
        for key, origin, first, last, seats, operations in rows
    ]


def _revised(tallies: dict[View, Tally], gone: list[Entry], added: list[Entry]) -> dict[View, Tally]:
    """Those that could follow the change. The others are freed here, off the event loop."""
    for view in [*tallies]:
        if not tallies[view].revise({each.id for each in _known(gone, *view)}, [*_known(added, *view)]):
            del tallies[view]
    return tallies


def _known(entries: Iterable[Entry], who: Audience, below: int | None) -> Iterable[Entry]:
    """Summaries and most corrections name no witness: they count only where their nodes do."""
    for entry in entries:
        first, last, witnesses = entry.source
        public = witnesses is None and (entry.origin is not Origin.EXTRACTION or first < 0)
        seats = None if witnesses is None else list(witnesses)
        if (below is None or last < below) and (public or all(each.among(seats) for each in who)):
            yield entry
