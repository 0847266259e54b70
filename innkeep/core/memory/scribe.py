"""Memory's work in the background: one model call at a time, until nothing is due."""

import asyncio
import math
from dataclasses import dataclass, field, replace

from sqlalchemy import delete, select

from innkeep.core.chats.anchors import stamp
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.formats.memory_schemas import Schema
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.batches import Batch, Gap, gaps, next_batch, without_imported
from innkeep.core.memory.compression import Group, due_groups, sum_up
from innkeep.core.memory.extraction import Extractor
from innkeep.core.memory.graph import Source
from innkeep.core.memory.ledger import Audience, Graphs, Ledger, audience, new_entry
from innkeep.core.memory.operations import Entry, Operation, Write
from innkeep.core.memory.settings import MemorySettings
from innkeep.core.scenes.sending import Sending
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Chat, Message
from innkeep.core.store.tables.memory import MemoryEntry, Origin
from innkeep.core.tasks.task import Task
from innkeep.core.tasks.tasks import Tasks
from innkeep.errors import UserError

REPLY_TOKENS = 1200
FILTERED = "model-filtered"
# Failures that may lie in the passage. After any other, the next passage would fare no better.
OF_THE_PASSAGE = (FILTERED, "task-no-answer", "task-too-large", "model-refused", "model-overflow", "model-overflow-by")


@dataclass
class Snags:
    """What went wrong in one chat. Work that failed goes last, so that it holds nothing else up."""

    batches: dict[int, int] = field(default_factory=dict)  # The last depth, by the first.
    groups: list[str] = field(default_factory=list)
    redone: set[int] = field(default_factory=set)  # The first depths of entries that were redone for a lost name.

    def __bool__(self) -> bool:
        return bool(self.batches or self.groups)

    def forgive_oldest(self) -> None:
        """Let a batch and a group be tried again. If they fail, they go to the back."""
        self.batches, self.groups = dict([*self.batches.items()][1:]), self.groups[1:]


async def open_gaps(db: Database, chat_id: int, ledger: Ledger, *, whole: bool = False) -> list[Gap]:
    """Imported messages are left out, unless the `whole` story is wanted or has been."""
    async with db.read() as session:
        if not (chat := await session.get(Chat, chat_id)):
            return []
        if MemorySettings.of(chat).mode == "off" and not whole:  # It was switched off while work was under way.
            return []
        head = await session.scalar(select(Message.depth).filter_by(id=chat.head_id))
        found = [*gaps(ledger.entries.values(), head or 0)]
        if "header" in chat.source and not (whole or MemorySettings.of(chat).whole):
            found = [await without_imported(session, chat_id, gap) for gap in found]
    return [gap for gap in found if gap.first <= gap.last]


@dataclass
class Scribe:
    """For one stint of work on one chat."""

    db: Database
    graphs: Graphs
    tasks: Tasks
    setup: Setup
    schema: Schema
    ticket: Ticket
    replies: int  # In a batch.
    snags: Snags
    viewpoint: Viewpoint = ALOUD  # Whose graph is compressed.
    thorough: bool = False  # A rebuild: it reads imported messages, and does not wait for a batch to fill.
    stored: int = 0  # Entries.
    summed: set[str] = field(default_factory=set)  # Whatever came of a group, one stint does not ask for it twice.

    async def step(self) -> bool:
        """Do the next thing that is due. False if there was none. Raises UserError if the model fails."""
        ledger = await self.graphs.ledger(self.setup.chat.id)
        spans = await open_gaps(self.db, self.setup.chat.id, ledger, whole=self.thorough)
        if await self._extract(ledger, self._without_snags(spans)):
            return True
        if await self._compress(ledger, spans):
            return True
        return not any(not gap.growing for gap in spans) and await self._redo_unfounded(ledger)

    def _without_snags(self, spans: list[Gap]) -> list[Gap]:
        left = []
        for gap in spans:
            while gap.first in self.snags.batches:
                gap = gap._replace(first=self.snags.batches[gap.first] + 1)
            left += [gap._replace(growing=gap.growing and not self.thorough)] * (gap.first <= gap.last)
        # A restart forgets the snags, and the story's end must not wait while they are all met again.
        return sorted(left, key=lambda gap: not gap.growing) if self.snags.batches else left

    async def _task(self, purpose: str) -> Task:
        return await self.tasks.open(replace(self.ticket, purpose=purpose), self.setup, reply_tokens=REPLY_TOKENS)

    async def extractor(self) -> Extractor:
        return Extractor(await self._task("extraction"), self.schema)

    async def _extract(self, ledger: Ledger, spans: list[Gap]) -> bool:
        if not spans:
            return False
        extractor = await self.extractor()
        tokens, count = extractor.story_tokens, extractor.count
        async with self.db.read() as session:
            for gap in spans:
                if batch := await next_batch(session, self.setup.chat.id, gap, self.replies, tokens, count):
                    break
        if not batch:
            return False
        await self._store(batch, await self._read(extractor, batch, ledger, batch.source.first))
        return True

    async def _read(self, extractor: Extractor, batch: Batch, ledger: Ledger, below: int) -> list[Operation]:
        """The model is shown the names that come from messages of less depth than `below`."""
        batch = replace(batch, lines=await Sending(self.setup.scene(None, None)).lines(batch.lines))
        graph = await ledger.graph(await self._witnesses(batch.source), below)
        speakers = [actor.name for actor in self.setup.cast] + [
            each.persona.name for each in self.setup.players.values()
        ]
        try:
            return await extractor.extract(batch, graph, speakers)
        except UserError as error:
            if error.key in OF_THE_PASSAGE:
                self.snags.batches[batch.source.first] = batch.source.last
            raise

    async def _witnesses(self, source: Source) -> Audience:
        async with self.db.read() as session:
            members = await session.scalars(select(CastMember).filter_by(chat_id=self.setup.chat.id))
            viewpoints = [Viewpoint.of(each, witnesses=self.setup.settings.together.witnesses) for each in members]
        seats = None if source.witnesses is None else [*source.witnesses]
        return audience(*(each for each in viewpoints if each.among(seats)))

    async def _store(self, batch: Batch, operations: list[Operation], instead_of: Entry | None = None) -> None:
        """Unless the messages changed while the model read them, or another process was quicker."""
        chat_id, (first, last, _) = self.setup.chat.id, batch.source
        overlap = MemoryEntry.origin == Origin.EXTRACTION, MemoryEntry.last >= first, MemoryEntry.first <= last
        async with self.db.write(self.setup.chat.id) as session:
            there = [*await session.scalars(select(MemoryEntry.id).where(MemoryEntry.chat_id == chat_id, *overlap))]
            expected = [instead_of.id] if instead_of else []
            if there == expected and await stamp(session, chat_id, first, last) == batch.stamp:
                if instead_of:
                    await session.execute(delete(MemoryEntry).filter_by(id=instead_of.id))
                session.add(new_entry(chat_id, Origin.EXTRACTION, batch.source, operations))
                self.stored += 1

    async def _compress(self, ledger: Ledger, spans: list[Gap]) -> bool:
        """No summary is made across messages that have yet to be read."""

        def ready(group: Group) -> bool:
            first, last = _span(group)[:2]
            tried = group.id in self.summed or group.id in self.snags.groups
            return not tried and not any(first < gap.first <= last for gap in spans)

        graph = await ledger.graph(audience(self.viewpoint))
        if not (group := await asyncio.to_thread(lambda: next(filter(ready, due_groups(graph, self.schema)), None))):
            return False
        chat_id, (first, last, _) = self.setup.chat.id, (source := _span(group))
        basis = [key for key, each in ledger.entries.items() if first <= each.source.first <= last]
        task = await self._task("summary")
        try:
            rollup = await sum_up(task, group)
        except UserError:
            self.snags.groups.append(group.id)
            raise
        self.summed.add(group.id)
        within = select(MemoryEntry.id).where(MemoryEntry.chat_id == chat_id, MemoryEntry.first.between(first, last))
        async with self.db.write(self.setup.chat.id) as session:
            if set(await session.scalars(within)) >= set(basis):
                session.add(new_entry(chat_id, Origin.COMPRESSION, source, [rollup]))
                self.stored += 1
        return True

    async def _redo_unfounded(self, ledger: Ledger) -> bool:
        """All has been read, and the names that some entries built on have not come back. So they are read again.

        The names that they gave stay. A model would word them otherwise, and the whole story would follow in a chain.
        """
        entries, unfounded = ledger.entries, (await ledger.tally(audience())).unfounded
        if not unfounded:
            self.snags.redone.clear()
        tried = self.snags.redone.union(self.snags.batches)
        if not (due := [each for key in unfounded if (each := entries.get(key)) and each.source.first not in tried]):
            return False
        entry = min(due, key=lambda each: each.source.first)
        (first, last, _), extractor = entry.source, await self.extractor()
        gap = Gap(first, last, growing=False)
        async with self.db.read() as session:
            batch = await next_batch(session, self.setup.chat.id, gap, last - first + 1, math.inf, extractor.count)
        if batch:
            same = batch.source == entry.source
            named = [each for each in entry.operations if same and isinstance(each, Write) and each.title]
            operations = await self._read(extractor, batch, ledger, last + 1 if same else first)
            await self._store(batch, [*(each for each in named if each not in unfounded[entry.id]), *operations], entry)
        self.snags.redone.add(first)
        return True


def _span(group: Group) -> Source:
    return Source(min(node.first for node in group.nodes), max(node.last for node in group.nodes))
