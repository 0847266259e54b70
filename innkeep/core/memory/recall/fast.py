"""Recall that calls no language model. Until some chat needs it, not even NumPy is loaded."""

import asyncio
import importlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from innkeep.background import Background
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.llm.models import Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.found import ENDLESS, FoundMessage, Query, Recalled, Ref
from innkeep.core.prompt.scene import Line
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Role

if TYPE_CHECKING:
    from innkeep.core.memory.recall.finder import Finder

# How long an index of words that is behind is waited for: after a restart, an import or an edit far back.
TURN_SECONDS, SEARCH_SECONDS = 0.5, 10


class Recall:
    def __init__(self, db: Database, config: RecallConfig, models: Mapping[str, Model]) -> None:
        self._db, self._config, self._models = db, config, models
        self._background = Background()
        self._finder: Finder | None = None

    async def fast(self, query: Query, nodes: int, messages: int) -> Recalled:
        return await (await self._open()).find(query, nodes, messages, TURN_SECONDS)

    async def search(
        self,
        chat_id: int,
        ticket: Ticket,
        text: str,
        viewpoint: Viewpoint = ALOUD,
        graph: Graph | None = None,
        nodes: int = 10,
        messages: int = 10,
    ) -> Recalled:
        """What a turn would find if a player said `text`, but in the whole story."""
        query = Query(chat_id, ticket, [Line(ENDLESS, Role.PLAYER, "", text)], ENDLESS, viewpoint, graph or Graph())
        return await (await self._open()).find(query, nodes, messages, SEARCH_SECONDS)

    async def reread(
        self, chat_id: int, viewpoint: Viewpoint, refs: Sequence[Sequence[int]]
    ) -> list[FoundMessage | None]:
        """Messages that were found before, or None for each that has since changed or is not theirs to know."""
        return await (await self._open()).quote(chat_id, viewpoint, [*map(Ref._make, refs)])

    def prepare(self, chat_id: int, ticket: Ticket) -> None:
        """Start bringing the chat's index up to date."""
        self._background.spawn(self._prepare(chat_id, ticket))

    def forget_chat(self, chat_id: int) -> None:
        """Drop what this process holds of it."""
        if self._finder:
            self._finder.drop(chat_id)

    async def settle(self) -> None:
        """Wait until all that has been started is indexed and embedded."""
        await self._background.drain()

    async def aclose(self) -> None:
        await self._background.aclose()

    async def _prepare(self, chat_id: int, ticket: Ticket) -> None:
        (await self._open()).index(chat_id, ticket).story.ask()

    async def _open(self) -> "Finder":
        if not self._finder:
            module = await asyncio.to_thread(importlib.import_module, f"{__package__}.finder")
            self._finder = self._finder or module.Finder(self._db, self._config, self._models, self._background)
        return self._finder
