"""Setting one agent to work, and recording how that went. Every mode does its work through this."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from innkeep.core.agents.briefing import Briefing, Job
from innkeep.core.agents.config import AgentsConfig
from innkeep.core.agents.trace import Attempt, Ending, Outcome
from innkeep.core.formats.profiles import Agent, Profile
from innkeep.core.llm.backend import Usage
from innkeep.core.llm.schemas import schema_of
from innkeep.core.llm.tools import Tool
from innkeep.core.store.tables import Json
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.task import Task, TaskFailed
from innkeep.core.tasks.tasks import Tasks
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

KIND = "agents"
QUOTED_ARGUMENTS = 120

T = TypeVar("T")
ToolSets = Mapping[str, Callable[[Moment], Sequence[Tool]]]


class Notes(BaseModel):
    text: str = Field(description="Your notes, in plain words.")


NOTES = schema_of(Notes)


class Team:
    def __init__(
        self, tasks: Tasks, tools: ToolSets, config: AgentsConfig, moment: Moment, profile: Profile, briefing: Briefing
    ) -> None:
        self._tasks, self._tools, self._moment, self._profile, self._briefing = tasks, tools, moment, profile, briefing
        self._rounds, self.runs_left = min(profile.tool_rounds, config.max_tool_rounds), config.max_runs
        self._opened: dict[tuple[str, str], Task] = {}
        self._opening, self._started, self._at_work = asyncio.Lock(), time.monotonic(), list[Attempt]()
        self.attempts: list[Attempt] = []
        self.notices: list[Notice] = []
        self.ending = Ending.WHOLE

    @property
    def now(self) -> float:
        return round(time.monotonic() - self._started, 3)

    def fall_short(self, ending: Ending) -> None:
        """The first cause is the one that is told."""
        self.ending = ending if self.ending is Ending.WHOLE else self.ending

    def enter(self, node: str, reads: Sequence[str], outcome: Outcome = Outcome.LATE) -> Attempt:
        self.attempts.append(Attempt(node=node, reads=[*reads], outcome=outcome, start=self.now, end=self.now))
        return self.attempts[-1]

    async def write(self, attempt: Attempt, agent: Agent, job: Job) -> None:
        if notes := await self.ask(attempt, agent, job, NOTES, Notes.model_validate):
            attempt.output = notes.text.strip()

    async def ask(self, attempt: Attempt, agent: Agent, job: Job, schema: Json, read: Callable[[Any], T]) -> T | None:
        """None if it gave no answer, and then the attempt says why."""
        attempt.start = attempt.end = self.now
        try:
            task = await self._task(agent)
            if not self._has_material(agent, task):
                attempt.outcome = Outcome.IDLE
            elif not self.runs_left:
                attempt.outcome = Outcome.SKIPPED
                self.fall_short(Ending.LIMIT)
            else:
                return await self._work(attempt, task, agent, job, schema, read)
        except UserError as error:
            attempt.outcome, attempt.error, attempt.details = Outcome.FAILED, error.key, error.details
            self.fall_short(Ending.FAILURE)
            if isinstance(error, TaskFailed):
                _charge(attempt, error.usage, int(error.details["tries"]))
        finally:
            attempt.end = self.now
        return None

    async def _work(
        self, attempt: Attempt, task: Task, agent: Agent, job: Job, schema: Json, read: Callable[[Any], T]
    ) -> T:
        groups = self._profile.tools if agent.tools is None else agent.tools
        tools = [tool for group in groups if group in self._tools for tool in self._tools[group](self._moment)]
        room = min(task.room_beside(schema), task.room_beside(tools) if tools else task.room)
        messages = self._briefing.messages(agent, job, room, task.facts.count_tokens)
        self.runs_left -= 1
        self._at_work.append(attempt)
        self._show_progress()
        try:
            done = await task.ask_json(schema, messages, read, tools, self._rounds)
        finally:
            self._at_work = [each for each in self._at_work if each is not attempt]
        _charge(attempt, done.usage, done.calls)
        calls = (call for message in done.messages for call in message.calls)
        attempt.tools = [f"{call.name} {call.arguments[:QUOTED_ARGUMENTS]}" for call in calls]
        attempt.outcome = Outcome.DONE
        self._show_progress()
        return done.value

    def _show_progress(self) -> None:
        if names := ", ".join(each.node for each in self._at_work):
            done = sum(each.stands for each in self.attempts)
            self._moment.progress(Notice("agents-progress", {"names": names, "done": done}))

    def _has_material(self, agent: Agent, task: Task) -> bool:
        if agent.needs == "memory":
            recalled = self._moment.results.get("memory")
            return bool(recalled and any(each.text for each in recalled.injections))
        return not agent.needs or any(each.placed for each in task.frame.lore.fired)

    async def _task(self, agent: Agent) -> Task:
        async with self._opening:
            if (key := (agent.connection, agent.preset)) not in self._opened:
                self._opened[key] = await self._open(*key)
        return self._opened[key]

    async def _open(self, connection: str, preset: str) -> Task:
        """An imported workflow names its author's connections and presets. Where one is not here, the usual serves."""
        moment = self._moment
        ticket = replace(moment.ticket, purpose=KIND, waiting=True)
        try:
            return await self._tasks.open(ticket, moment.setup, moment.scene, connection, preset)
        except UserError as error:
            if not (what := {"task-no-connection": "connection", "task-no-preset": "preset"}.get(error.key)):
                raise
            self.notices.append(Notice("agents-stand-in", {"what": what, **error.details}))
            return await (self._open("", preset) if what == "connection" else self._open(connection, ""))


def _charge(attempt: Attempt, usage: Usage, calls: int) -> None:
    attempt.calls, attempt.model = calls, usage.model
    attempt.prompt_tokens, attempt.reply_tokens = usage.prompt_tokens or 0, usage.reply_tokens or 0
