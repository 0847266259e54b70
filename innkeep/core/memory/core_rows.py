"""The Core tables. They sit early in the prompt, so they stay as they are until a block of history leaves."""

import itertools
from collections.abc import Iterator

from cachetools import LRUCache
from pydantic import BaseModel
from sqlalchemy import delete, select

from innkeep.core.formats.memory_schemas import Schema
from innkeep.core.memory.compression import is_closed
from innkeep.core.memory.graph import Graph, Node
from innkeep.core.memory.ledger import Ledger
from innkeep.core.memory.tables import Purse
from innkeep.core.store.database import Database
from innkeep.core.store.tables.anchored import NOWHERE
from innkeep.core.store.tables.memory import MemoryCore, Origin

KEPT = 1000


class Core(BaseModel):
    terms: str  # A digest of the window's start and the settings that it was made for.
    newest: int  # The ledger's newest entry then,
    entries: int  # and how many it had.
    last: int
    budget: int  # Of all of memory, Core included.
    ids: list[str]
    text: str

    def holds(self, ledger: Ledger, window: int) -> bool:
        """What has been learnt since about messages that are still in the window can wait, and so can a summary."""
        later = [entry for entry in ledger.entries.values() if entry.id > self.newest]
        urgent = any(each.origin is not Origin.COMPRESSION and each.source.first < window for each in later)
        return not urgent and len(ledger.entries) - len(later) == self.entries


class Cores:
    """They are stored, so that a restart or another process sends the same beginning."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._checked: LRUCache[tuple[int, str], tuple[Core, tuple[int, int]]] = LRUCache(KEPT)

    async def current(self, chat_id: int, reader: str, terms: str, ledger: Ledger, window: int) -> Core | None:
        core, state = self._checked.get((chat_id, reader), (None, None))
        if not core or core.terms != terms:
            async with self._db.read() as session:
                body = await session.scalar(select(MemoryCore.body).filter_by(chat_id=chat_id, reader=reader))
            core, state = Core.model_validate(body) if body else None, None
        if not core or core.terms != terms or (state != ledger.state and not core.holds(ledger, window)):
            return None
        self._checked[chat_id, reader] = core, ledger.state
        return core

    def forget_chat(self, chat_id: int) -> None:
        for key in [key for key in self._checked if key[0] == chat_id]:
            del self._checked[key]

    async def keep(self, chat_id: int, reader: str, core: Core) -> None:
        self._checked.pop((chat_id, reader), None)
        async with self._db.write(chat_id) as session:
            await session.execute(delete(MemoryCore).filter_by(chat_id=chat_id, reader=reader))
            session.add(
                MemoryCore(chat_id=chat_id, reader=reader, first=NOWHERE, last=core.last, body=core.model_dump())
            )


def core_nodes(graph: Graph, schema: Schema, window: int, purse: Purse) -> list[Node]:
    """The top of each Core tree, as far as it has left the window. The types take turns at the purse."""
    tops = [each for node in graph.tops() for each in _outside(graph, node, window)]
    ranked = [
        sorted((node for node in tops if node.type == kind.id), key=_urgency) for kind in schema.types if kind.core
    ]
    return [node for turn in itertools.zip_longest(*ranked) for node in turn if node and purse.buy(node)]


def _outside(graph: Graph, node: Node, window: int) -> Iterator[Node]:
    """A summary that reaches into the window would repeat it, so its children stand in for it."""
    if node.children and node.last >= window:
        for child in node.children:
            yield from _outside(graph, graph.nodes[child], window)
    elif node.first < window:
        yield node


def _urgency(node: Node) -> tuple[bool, bool, int, int]:
    """What is open before what is over, a summary of much before one of little, and then the newest."""
    return not node.pinned, bool(node.title) and is_closed(node), -node.level, -node.last
