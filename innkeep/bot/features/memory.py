"""Long-term memory."""

import functools
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, replace

from innkeep.adapters.room import Room
from innkeep.background import Background
from innkeep.bot.play.after import AfterStep
from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.memory.rebuilds import Rebuilds
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.service import Memory
from innkeep.core.memory.settings import NAME
from innkeep.core.memory.step import MemoryStep, history_room
from innkeep.core.memory.tools import memory_tools
from innkeep.core.prompt.scene import Part
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.scenes.writing import Turn

NEARLY_FULL = 0.75  # Of history's room. From here on, `auto` reads the story, to be ready when its beginning leaves.


@dataclass(frozen=True)
class Remembering:
    """What the commands work with."""

    memory: Memory
    rebuilds: Rebuilds
    work: Background

    def add_up(self, chat_id: int) -> None:
        """After a change that may have the whole graph added up again, so that the next reply need not wait."""
        self.work.spawn(self.memory.graphs.seen(chat_id))

    def forget_chat(self, chat_id: int) -> None:
        """Some of its text has been erased, so this process keeps no copy."""
        for cache in (self.memory.graphs, self.memory.cores, self.memory.recall):
            cache.forget_chat(chat_id)


class Extraction(AfterStep):
    name = NAME

    def __init__(self, memory: Memory, work: Background) -> None:
        self._memory, self._work = memory, work

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return self._memory.mode(setup.chat) != "off"

    async def after(self, turn: Turn, room: Room) -> None:
        take, memory = turn.take, self._memory
        ticket = replace(take.ticket, purpose="extraction", waiting=False)
        if needed := _nearly_full(take):
            memory.recall.prepare(take.setup.chat.id, ticket)
        if needed or memory.mode(take.setup.chat) == "on":
            self._work.spawn(memory.catch_up(take.setup, ticket, take.viewpoint))


def _nearly_full(take: Take) -> bool:
    prompt = take.prompt
    return bool(prompt.state["window"]) or prompt.tokens[Part.HISTORY] >= NEARLY_FULL * history_room(
        prompt, take.facts.context
    )


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    async with aclosing(Recall(kit.db, kit.config.recall, kit.models)) as recall, Background() as work:
        memory = Memory(kit.library, kit.tasks, recall, kit.config.memory)
        rebuilds = Rebuilds(memory, kit.scenes, work)
        kit.background.spawn(rebuilds.resume())
        steps = [MemoryStep(memory), Extraction(memory, work)]
        yield Plugin(steps, {NAME: functools.partial(memory_tools, memory)}, Remembering(memory, rebuilds, work))
