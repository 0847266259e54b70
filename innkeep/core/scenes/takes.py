"""One request for a scene, and the reading of what comes back."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.snapshots import veiled
from innkeep.core.chats.squashes import ever_squashed
from innkeep.core.chats.witnesses import ALOUD
from innkeep.core.llm.backend import Delta, Facts, Usage
from innkeep.core.llm.models import Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.llm.tools import Tool
from innkeep.core.prompt.scene import Action, Injection, Line, Prompt, Request, Scene
from innkeep.core.scenes.calling import Calling
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.habits import Habits
from innkeep.core.scenes.history import with_history
from innkeep.core.scenes.progress import Progress
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.database import Database
from innkeep.core.text.notices import Notice
from innkeep.core.text.replies import Reply
from innkeep.errors import UserError

Saver = Callable[[AsyncSession], Awaitable[None]]

Preparing = Callable[["Take"], Callable[["Take", Scene], Awaitable[tuple[Scene, Prompt]]]]
"""Gives a take the function that runs its steps and builds its prompt."""


class Take:
    prompt: Prompt  # These are there once it is `built`.
    facts: Facts
    lines: Sequence[Line]
    _thinks_first: bool

    def __init__(self, db: Database, model: Model, habits: Habits, steps: Preparing, setup: Setup, cue: Cue) -> None:
        self._db, self._model, self._habits, self.setup, self.cue = db, model, habits, setup, cue
        self.built, self.usage, self.out_of_tokens = False, Usage(), False
        self._dropped = False  # The model wrote something, and none of it was the speaker's.
        # A player's draft is made from what the player has heard, and is meant to be said aloud.
        self.viewpoint = ALOUD if cue.action is Action.IMPERSONATE else setup.viewpoint(cue.speaker, cue.reader)
        self.ticket = Ticket(setup.chat.space, setup.chat.id, cue.by or cue.person)
        self.tools: Sequence[Tool] = ()  # These four are the steps' to fill.
        self.notices, self.progress = list[Notice](), Progress()
        self.savers: list[Saver] = []  # Each runs once, by the reply's end.
        self._calling: Calling | None = None
        self._prepare = steps(self)

    async def admit(self) -> None:
        """Refuse a reply that may not be written before its steps cost anything."""
        await self._model.admit(self.ticket)

    async def build(self, facts: Facts | None = None) -> Request:
        """Build the prompt for the chat's model, or again for what an overflow or a fallback has taught."""
        scene = await self.scene(facts)
        if calling := self._calling:
            manual = [Injection(calling.manual)] if scene.templates else []  # In raw text it must precede the cue.
            scene = replace(scene, context=scene.context - calling.tokens(self.facts), injections=manual)
        scene, prompt = await self._prepare(self, scene)
        self.lines = scene.history
        self._thinks_first = await self._habits.thinks_first(self.facts.model)
        known = {"variables": scene.metadata.variables} | scene.state
        self.prompt, self.built = replace(prompt, state=veiled(prompt.state, known)), True
        return self.prompt.request

    async def scene(self, facts: Facts | None = None) -> Scene:
        """With its history, and before any step."""
        setup, cue = self.setup, self.cue
        self.facts = facts or await self._model.facts(setup.settings.model)
        scene = replace(
            setup.scene(cue.speaker, cue.person, self.facts), action=cue.action, hint=cue.hint, seed=cue.seed
        )
        async with self._db.read() as session:
            return await with_history(session, scene, cue, self.viewpoint, squashed=ever_squashed(setup.chat))

    async def stream(self) -> AsyncGenerator[Reply]:
        """The whole reply so far, each time that it grows, and once more when it is finished."""
        # Nothing may follow a message that is being continued, so no tool's result can.
        calling = self._calling = Calling(self.tools) if self.tools and not self.prompt.reader.before else None
        reply = Reply("", "", stopped=False)
        while True:
            earlier, raw, thought, last = reply, "", "", Delta()
            deltas = self._model.stream(await self._request(), self.ticket, self.setup.settings.model, self._request)
            async with aclosing(deltas):
                async for last in deltas:
                    raw, thought, self.out_of_tokens = raw + last.text, thought + last.reasoning, last.out_of_tokens
                    if (reply := self._read(earlier, raw, thought, finished=False)).stopped:
                        break
                    yield reply
            self.usage = self.usage.plus(last.usage) if last.usage else self.usage
            reply = self._read(earlier, raw, thought, finished=True)
            if not (calling and last.calls and calling.choice == "auto"):
                break
            yield reply
            names = dict.fromkeys(tool.name for tool in self.tools for call in last.calls if call.name == tool.name)
            self.progress.set("tools", Notice("task-calling", {"tools": ", ".join(names)}))
            await calling.answer(reply.text.removeprefix(earlier.text).strip(), last)
        if not self.out_of_tokens:
            tags = self.prompt.reader.tags
            unopened = any(end in raw and start not in raw for start, end in tags)
            await self._habits.note(self.facts.model, thinks_first=unopened)
        self.out_of_tokens &= not reply.stopped
        self._dropped = bool(raw.strip()) and not reply.text
        yield reply

    async def whole(self) -> str:
        """Build and send the prompt, and wait for all of the text."""
        await self.admit()
        await self.build()
        async for reply in self.stream():
            text, thought = reply.text, reply.reasoning
        if not text:
            raise self.nothing_written(thought)
        return text

    def nothing_written(self, reasoning: str) -> UserError:
        if reasoning:
            return UserError("model-only-thought")
        return UserError("model-out-of-turn" if self._dropped else "model-empty")

    async def _request(self, facts: Facts | None = None) -> Request:
        """The prompt, with the tools and their results so far. It is built again for new `facts`, or to make room."""
        calling, prompt = self._calling, self.prompt
        free = self.facts.context - sum(prompt.tokens.values()) - prompt.request.max_tokens
        if facts or (calling and (prompt.request.text is not None or calling.tokens(self.facts) > free)):
            await self.build(facts or self.facts)
        return calling.added_to(self.prompt.request, self.facts) if calling else self.prompt.request

    def _read(self, earlier: Reply, raw: str, thought: str, *, finished: bool) -> Reply:
        """`earlier` is what was written before the last call of a tool."""
        reader = self.prompt.reader
        unsure = (not finished or self.out_of_tokens) and not thought and not reader.before
        if unsure and self._thinks_first:
            reader = replace(reader, thinking=True)
        if earlier.text:
            reader, raw = replace(reader, before=earlier.text, joint="\n\n"), raw.lstrip()
        reply = reader.read(raw, finished=finished)
        return reply._replace(
            reasoning="\n\n".join(filter(None, (earlier.reasoning, thought.strip(), reply.reasoning)))
        )
