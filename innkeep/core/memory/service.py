"""Memory as the rest of the bot sees it."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Literal

from cachetools import LRUCache

from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.formats.memory_schemas import Schema
from innkeep.core.library.documents import Library
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.core_rows import Cores
from innkeep.core.memory.ledger import Graphs
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.schemas import schema_in_force
from innkeep.core.memory.scribe import Scribe, Snags
from innkeep.core.memory.settings import MemoryConfig, MemorySettings, Mode
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Chat
from innkeep.core.tasks.tasks import Tasks
from innkeep.errors import UserError

STEPS_PER_REPLY = 12  # A long backlog is worked off over several replies.
LONGEST_REST, LONGEST_SNAGGED_REST = 8, 64  # Replies.
CHATS_KEPT = 5000

log = logging.getLogger(__name__)


@dataclass
class Pace:
    """After each failure in a row, twice as many replies pass before the next try."""

    longest: int
    failures: int = 0
    rest: int = 0

    def failed(self) -> None:
        self.failures += 1
        self.rest = min(2 ** (self.failures - 1), self.longest) - 1

    def reset(self) -> None:
        self.failures = self.rest = 0

    def rests(self) -> bool:
        """Asked once for each reply."""
        resting, self.rest = self.rest > 0, max(self.rest - 1, 0)
        return resting


@dataclass
class Diary:
    """How the background work on one chat has been going."""

    snags: Snags = field(default_factory=Snags)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    again: bool = False  # A reply came while it was busy.
    # Apart, so that a passage which the model will never take does not slow the reading of the rest.
    new: Pace = field(default_factory=lambda: Pace(LONGEST_REST))
    snagged: Pace = field(default_factory=lambda: Pace(LONGEST_SNAGGED_REST))
    trouble: UserError | None = None

    def wake(self) -> None:
        self.new.reset()
        self.snagged.reset()


class Memory:
    def __init__(self, library: Library, tasks: Tasks, recall: Recall, config: MemoryConfig) -> None:
        self.db, self.library, self.tasks, self.recall, self.config = library.db, library, tasks, recall, config
        self.graphs, self.cores = Graphs(self.db), Cores(self.db)
        self._diaries: LRUCache[int, Diary] = LRUCache(CHATS_KEPT)

    def mode(self, chat: Chat) -> Mode:
        return MemorySettings.of(chat).mode or self.config.mode

    def method(self, setup: Setup) -> Literal["fast", "deep"]:
        if (chosen := MemorySettings.of(setup.chat).recall) != "auto":
            return chosen
        return "deep" if self.tasks.assigned(setup, "recall") else "fast"

    def diary(self, chat_id: int) -> Diary:
        return self._diaries.setdefault(chat_id, Diary())

    async def schema(self, setup: Setup) -> Schema:
        return (await schema_in_force(self.library, setup)).schema

    async def scribe(self, setup: Setup, ticket: Ticket, snags: Snags, viewpoint: Viewpoint = ALOUD) -> Scribe:
        schema, replies = await self.schema(setup), self.config.replies_per_batch
        return Scribe(self.db, self.graphs, self.tasks, setup, schema, ticket, replies, snags, viewpoint)

    async def catch_up(self, setup: Setup, ticket: Ticket, viewpoint: Viewpoint) -> None:
        """After a reply. A failure leaves its messages unread, to be tried after later replies, less and less often."""
        diary = self.diary(setup.chat.id)
        diary.again = True
        if diary.lock.locked() or (pace := diary.new).rests():
            return
        try:
            async with diary.lock:
                scribe = await self.scribe(setup, ticket, diary.snags, viewpoint)
                if await _work(scribe, diary) and diary.snags and not (pace := diary.snagged).rests():
                    diary.snags.forgive_oldest()
                    await _work(scribe, diary)
                    pace.reset()
        except UserError as error:
            log.warning("Memory could not be updated in chat %s: %s", setup.chat.id, error.key)
            diary.trouble = error.with_traceback(None)
            pace.failed()
        else:
            diary.trouble = diary.trouble if diary.snags else None


async def _work(scribe: Scribe, diary: Diary) -> bool:
    """True if nothing is left to do."""
    for _ in range(STEPS_PER_REPLY):
        diary.again = False
        if not (await scribe.step() or diary.again):
            return True
        if scribe.stored:
            diary.new.reset()
    return False
