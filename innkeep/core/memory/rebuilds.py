"""Reading all of a chat that memory has not read, imported messages included. It goes on after a restart."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import delete, select, true, update

from innkeep.background import Background
from innkeep.core.chats.settings import change_feature
from innkeep.core.chats.tree import Tree
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.batches import unread
from innkeep.core.memory.scribe import FILTERED, Snags, open_gaps
from innkeep.core.memory.service import Memory
from innkeep.core.memory.settings import NAME
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.patience import patiently
from innkeep.core.store.tables import Chat
from innkeep.core.store.tables.memory import MemoryRebuild
from innkeep.errors import UserError

FAILURES = 3  # In a row, after which it gives up. A passage that a provider's filter stops is only passed over.
SAMPLE = 20  # Messages.
TAKEN_SECONDS, LOOK_SECONDS = 600, 60

Report = Callable[[bool], Awaitable[None]]  # It is called after each step, and with True after the last.

log = logging.getLogger(__name__)


class Estimate(NamedTuple):
    messages: int
    calls: int


class Rebuilds:
    def __init__(self, memory: Memory, scenes: Scenes, background: Background) -> None:
        self._memory, self._db, self._scenes, self._background = memory, memory.db, scenes, background
        self._here: set[int] = set()

    async def unread(self, chat_id: int) -> tuple[int, int, int]:
        spans = await open_gaps(self._db, chat_id, await self._memory.graphs.ledger(chat_id), whole=True)
        async with self._db.read() as session:
            return await unread(session, chat_id, spans)

    async def estimate(self, setup: Setup, ticket: Ticket) -> Estimate:
        messages, replies, characters = await self.unread(setup.chat.id)
        scribe = await self._memory.scribe(setup, ticket, Snags())
        async with self._db.read() as session:  # Scripts differ sevenfold in tokens to the character.
            sample = " ".join(each.text for each in await Tree(session, setup.chat).latest(SAMPLE))
        extractor = await scribe.extractor()
        tokens = characters * extractor.count(sample) / max(len(sample), 1)
        batches = max(replies / scribe.replies, tokens / extractor.story_tokens)
        rules = [each.compression for each in scribe.schema.types if each.compression.on and each.every_batch]
        return Estimate(messages, math.ceil(batches) + sum(int(batches / (rule.fan_in - 1)) for rule in rules))

    async def running(self, chat_id: int) -> bool:
        async with self._db.read() as session:
            return await session.get(MemoryRebuild, chat_id) is not None

    async def start(self, chat: Chat, person: str, report: Report) -> None:
        async with self._db.write(chat.id) as session:
            if await session.get(MemoryRebuild, chat.id):
                return
            until = time.time() + TAKEN_SECONDS
            session.add(MemoryRebuild(chat_id=chat.id, space=chat.space, person=person, taken_until=until))
        self._spawn(chat.id, Ticket(chat.space, chat.id, person), report)

    async def stop(self, chat_id: int) -> None:
        """Whichever process is at it ends after the call that is under way."""
        async with self._db.write(chat_id) as session:
            await session.execute(delete(MemoryRebuild).filter_by(chat_id=chat_id))

    async def resume(self) -> None:
        """Take up those that a stopped process has left."""
        while True:
            await patiently(self._db, self._take_up)
            if not self._db.shared:
                return
            await asyncio.sleep(LOOK_SECONDS)

    async def _take_up(self) -> None:
        left = MemoryRebuild.taken_until < time.time() if self._db.shared else true()
        async with self._db.read() as session:
            found = (await session.scalars(select(MemoryRebuild).where(left))).all()
        for each in found:
            if await _hold(self._db, each.chat_id, each.taken_until):
                self._spawn(each.chat_id, Ticket(each.space, each.chat_id, each.person), None)

    def _spawn(self, chat_id: int, ticket: Ticket, report: Report | None) -> None:
        if chat_id not in self._here:
            self._here.add(chat_id)
            work = self._background.spawn(self._run(chat_id, ticket, report))
            work.add_done_callback(lambda _: self._here.discard(chat_id))

    async def _run(self, chat_id: int, ticket: Ticket, report: Report | None) -> None:
        try:
            await self._work(chat_id, ticket, report)
        except asyncio.CancelledError:  # Shutting down. The next process need not wait to take it up.
            await _hold(self._db, chat_id, seconds=0)
            raise
        except Exception:
            log.exception("A rebuild failed in chat %s", chat_id)
        await self.stop(chat_id)
        if report:
            await report(True)

    async def _work(self, chat_id: int, ticket: Ticket, report: Report | None) -> None:
        db, diary, failures = courteous(self._db), self._memory.diary(chat_id), 0
        usual = await self._memory.scribe(await self._scenes.setup(chat_id), ticket, Snags())
        scribe, diary.trouble = replace(usual, db=db, thorough=True), None
        while failures < FAILURES and await _hold(db, chat_id):
            try:
                async with diary.lock:
                    if not await scribe.step():
                        await self._finish(chat_id)
                        break
                failures = 0
            except UserError as error:
                log.warning("A rebuild met trouble in chat %s: %s", chat_id, error.key)
                failures, diary.trouble = failures + (error.key != FILTERED), error.with_traceback(None)
            if report:
                await report(False)

    async def _finish(self, chat_id: int) -> None:
        """From now on, an imported message that changes is read again like any other."""
        async with self._db.write(chat_id) as session:
            if chat := await session.get(Chat, chat_id):
                change_feature(chat, NAME, whole=True)


async def _hold(db: Database, chat_id: int, if_until: float | None = None, seconds: float = TAKEN_SECONDS) -> bool:
    """False if it has been stopped, or taken by another."""
    mine = true() if if_until is None else MemoryRebuild.taken_until == if_until
    holding = update(MemoryRebuild).filter_by(chat_id=chat_id).where(mine)
    async with db.write(chat_id) as session:
        connection = await session.connection()
        return bool((await connection.execute(holding.values(taken_until=time.time() + seconds))).rowcount)
