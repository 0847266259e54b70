"""Fast recall itself: the indexes of the chats in play, and one search through one of them."""

import asyncio
import functools
from collections.abc import Mapping, Sequence

from innkeep.background import Background
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.llm.models import Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.ledger import audience
from innkeep.core.memory.recall import stored
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.embedders import make_embedder
from innkeep.core.memory.recall.found import ENDLESS, FoundMessage, FoundNode, Query, Recalled, Ref
from innkeep.core.memory.recall.index import ChatIndex
from innkeep.core.memory.recall.nodes import NodeShelf, rank_nodes
from innkeep.core.memory.recall.probe import Probe, make_probe
from innkeep.core.memory.recall.ranking import Ranked, rank_passages
from innkeep.core.memory.recall.shelves import Said, Shelf, Stretch
from innkeep.core.store.database import Database

LEAST_BYTES = 50_000  # What an index is taken to cost however small it is.


class Finder:
    def __init__(self, db: Database, config: RecallConfig, models: Mapping[str, Model], background: Background) -> None:
        self._db, self._background = db, background
        self._embedder, self._most_bytes = make_embedder(config, models), config.memory_mb * 2**20
        self._indexes: dict[int, ChatIndex] = {}  # The longest idle first.

    def index(self, chat_id: int, ticket: Ticket) -> ChatIndex:
        index = self._indexes.pop(chat_id, None)
        index = index or ChatIndex(self._db, chat_id, ticket, self._embedder, self._background, self._make_room)
        self._indexes[chat_id], index.ticket = index, ticket
        return index

    def drop(self, chat_id: int) -> None:
        if index := self._indexes.pop(chat_id, None):
            index.close()

    async def find(self, query: Query, nodes: int, messages: int, patience: float) -> Recalled:
        index = self.index(query.chat_id, query.ticket)
        whispers, complete = await self._catch_up(index, query, patience)
        shelf, node_shelf = index.shelf, index.nodes(audience(query.viewpoint)) if query.graph.nodes else None
        named_in = functools.partial(node_shelf.named_in, query.graph) if node_shelf else lambda _: ()
        probe = await asyncio.to_thread(make_probe, query.lines, shelf.speakers, named_in)
        if self._embedder:
            probe.vector = await self._embedder.query(probe.gist, query.ticket)
        rows, passages = await asyncio.to_thread(_rank, query, probe, shelf, node_shelf, whispers, nodes, messages)
        quoted = await self.quote(query.chat_id, query.viewpoint, [each.ref for each in passages])
        found = [q._replace(why=p.why, detail=p.detail) for q, p in zip(quoted, passages, strict=True) if q]
        return Recalled(rows, found, complete)

    async def quote(self, chat_id: int, viewpoint: Viewpoint, refs: Sequence[Ref]) -> list[FoundMessage | None]:
        return await stored.quote(self._db, chat_id, viewpoint, refs)

    async def _catch_up(self, index: ChatIndex, query: Query, patience: float) -> tuple[list[Said], bool]:
        """The viewpoint's whispers, and whether the index now holds all that the query may find."""
        async with self._db.read() as session:
            below = await stored.story_length(session, query.chat_id) if query.below == ENDLESS else query.below
            unchanged = await stored.unchanged_spans(session, query.chat_id)
            whispers = await stored.whispered(session, query.chat_id, query.viewpoint, query.below)
        graph = index.follow(audience(query.viewpoint), query.graph)
        story = None if index.covers(unchanged, below) else index.story.ask()
        return whispers, all([await chore.done_within(patience) for chore in (graph, story) if chore])

    def _make_room(self) -> None:
        """The chat that was used last always stays."""
        excess = sum(LEAST_BYTES + each.nbytes for each in self._indexes.values()) - self._most_bytes
        for chat_id in [*self._indexes][:-1]:
            if excess <= 0:
                return
            excess -= LEAST_BYTES + self._indexes[chat_id].nbytes
            self.drop(chat_id)


def _rank(
    query: Query,
    probe: Probe,
    shelf: Shelf,
    node_shelf: NodeShelf | None,
    whispers: Sequence[Said],
    nodes: int,
    messages: int,
) -> tuple[list[FoundNode], list[Ranked]]:
    rows = rank_nodes(node_shelf, query.graph, probe, query.wanted, nodes) if node_shelf else []
    if whispers:  # They are few and private, so they are indexed for this search alone.
        shelf = Shelf([*shelf.stretches, Stretch(whispers, shelf.stretches)])
    return rows, rank_passages(shelf, probe, shelf.visible(query.viewpoint, query.below), messages)
