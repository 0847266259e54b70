"""Running an agenda: a planner keeps a to-do list, sends agents out side by side, and decides when to finish."""

import asyncio
import copy
from typing import Literal

from pydantic import BaseModel, Field

from innkeep.core.agents.briefing import Job
from innkeep.core.agents.team import Team
from innkeep.core.agents.trace import Attempt, Ending, joined
from innkeep.core.formats.profiles import AgendaProfile
from innkeep.core.llm.schemas import schema_of
from innkeep.core.store.tables import Json

PLANNING = """You are the planner. Bring your to-do list up to date, and send agents out on what is still open. \
Those that you send together work side by side. Choose "finalize" once the writer's brief can be written, which \
another agent does.

Agents:
{agents}

Your to-do list:
{todo}

After this round you have {rounds} more, and {runs} jobs in all are left to give out."""
BRIEF = "Your job, from the planner:\n{}"
FINISH = "The planner's to-do list:\n{}"
DESCRIBED = 240  # Characters of an agent's instructions, by which the planner knows it.


class Item(BaseModel):
    item: str
    status: Literal["open", "done", "dropped"] = "open"


class Dispatch(BaseModel):
    agent: str
    brief: str = Field(description="What it is to find out or write.")
    inputs: list[str] = Field([], description="The names, in square brackets above, of earlier notes that it needs.")


class Plan(BaseModel):
    todo: list[Item] = Field([], description="The whole list.")
    dispatch: list[Dispatch] = []
    then: Literal["plan_again", "finalize"] = Field(description="What happens once those agents are back.")


class Agenda:
    def __init__(self, team: Team, profile: AgendaProfile) -> None:
        self._team, self._profile, self._todo = team, profile, ""
        self._agents = {name: each for name, each in profile.agents.items() if name != profile.final} or profile.agents
        self._places = asyncio.Semaphore(profile.limits.at_once)
        self._jobs: list[Attempt] = []
        self._final: list[Attempt] = []

    async def run(self) -> None:
        latest: list[Attempt] = []
        for number in range(1, self._profile.limits.rounds + 1):
            planning = self._team.enter(f"plan {number}", [each.node for each in latest])
            plan = await self._plan(planning, self._profile.limits.rounds - number)
            latest = await self._send(planning, plan.dispatch[: self._jobs_left] if plan else []) or [planning]
            if not plan or not plan.dispatch or plan.then == "finalize":
                break
            if not self._jobs_left:
                self._team.fall_short(Ending.LIMIT)
                break
        else:
            self._team.fall_short(Ending.LIMIT)
        self._final = [self._team.enter(self._profile.final, [each.node for each in latest])]
        job = Job(self._standing, closing=self._todo and FINISH.format(self._todo))
        await self._team.write(self._final[0], self._profile.agents[self._profile.final], job)

    def guidance(self) -> str:
        return joined(self._final) or joined(self._standing)

    @property
    def _standing(self) -> list[Attempt]:
        return [each for each in self._jobs if each.stands]

    @property
    def _jobs_left(self) -> int:
        """Of the operator's limit, two runs are kept: for the planner, and for the last agent."""
        return max(min(self._profile.limits.runs - len(self._jobs), self._team.runs_left - 2), 0)

    async def _plan(self, attempt: Attempt, rounds: int) -> Plan | None:
        agents = (f"- {name}: {' '.join(each.instructions.split())[:DESCRIBED]}" for name, each in self._agents.items())
        state = {
            "agents": "\n".join(agents),
            "todo": self._todo or "(empty)",
            "rounds": rounds,
            "runs": self._jobs_left,
        }
        job = Job(self._standing, closing=PLANNING.format(**state))
        if plan := await self._team.ask(attempt, self._profile.planner, job, self._schema(), self._read):
            attempt.output = self._todo = (
                "\n".join(f"- [{each.status}] {each.item}" for each in plan.todo) or self._todo
            )
        return plan

    def _schema(self) -> Json:
        schema = copy.deepcopy(schema_of(Plan))
        schema["$defs"]["Dispatch"]["properties"]["agent"]["enum"] = [*self._agents]
        return schema

    def _read(self, value: object) -> Plan:
        plan = Plan.model_validate(value)
        if any(each.agent not in self._agents for each in plan.dispatch):
            raise ValueError(f"the only agents are {', '.join(self._agents)}")
        return plan

    async def _send(self, planning: Attempt, dispatches: list[Dispatch]) -> list[Attempt]:
        sent, earlier = [], self._standing
        async with asyncio.TaskGroup() as group:
            for each in dispatches:
                inputs = [done for done in earlier if done.node in (name.strip("[] ") for name in each.inputs)]
                reads = [planning.node, *(done.node for done in inputs)]
                attempt = self._team.enter(f"{each.agent} #{len(self._jobs) + 1}", reads)
                attempt.brief = each.brief
                self._jobs.append(attempt)
                sent.append(attempt)
                group.create_task(self._work(attempt, each, inputs))
        return sent

    async def _work(self, attempt: Attempt, dispatch: Dispatch, inputs: list[Attempt]) -> None:
        async with self._places:
            job = Job(inputs, closing=BRIEF.format(dispatch.brief))
            await self._team.write(attempt, self._agents[dispatch.agent], job)
