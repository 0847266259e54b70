"""Running a workflow's nodes, each as soon as what it reads is ready."""

import asyncio
from typing import Literal

from pydantic import BaseModel, Field

from innkeep.core.agents.briefing import Job
from innkeep.core.agents.team import Team
from innkeep.core.agents.trace import Attempt, Ending, Outcome, joined
from innkeep.core.formats.workflows import Node, Workflow
from innkeep.core.llm.schemas import schema_of

REVIEW = "Approve the notes, or name those that must be written again. Either way, give your reason as feedback."
AGAIN = "A reviewer sent your earlier notes back. Write them anew, and mend this:\n{}"


class Verdict(BaseModel):
    feedback: str = Field(description="What is wrong and how to mend it, or what the writer should keep in mind.")
    verdict: Literal["approve", "reject"]
    rejected: list[str] = Field([], description="Whose notes must be written again.")


class Stages:
    def __init__(self, team: Team, workflow: Workflow) -> None:
        self._team, self._workflow, self._reruns = team, workflow, workflow.reruns
        self._settled: dict[str, Attempt] = {}
        self._running: dict[str, tuple[Attempt, asyncio.Task[None]]] = {}
        self._feedback: dict[str, str] = {}
        self._closed: set[str] = set()  # Rejected with no rerun left, and those who rejected them.

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            while self._start_ready(group):
                await asyncio.wait([task for _, task in self._running.values()], return_when=asyncio.FIRST_COMPLETED)
                for name in self._workflow.nodes:
                    if name in self._running and self._running[name][1].done():
                        self._settle(self._running.pop(name)[0])

    def guidance(self) -> str:
        """What the last stage wrote or, where it did not get that far, the notes that stand."""
        standing = self._standing([name for name, node in self._workflow.nodes.items() if not node.reviews])
        return joined([each for each in standing if self._workflow.nodes[each.node].final]) or joined(standing)

    def _standing(self, names: list[str]) -> list[Attempt]:
        return [attempt for name in names if (attempt := self._settled.get(name)) and attempt.stands]

    def _start_ready(self, group: asyncio.TaskGroup) -> bool:
        for name, node in self._workflow.nodes.items():
            if name in self._settled or name in self._running or not self._settled.keys() >= {*node.reads}:
                continue
            if self._is_pointless(node):
                self._settled[name] = self._team.enter(name, node.reads, Outcome.SKIPPED)
            else:
                attempt, work = self._team.enter(name, node.reads), self._review if node.reviews else self._write
                self._running[name] = attempt, group.create_task(work(node, attempt))
        return bool(self._running)

    def _workers(self, node: Node) -> list[str]:
        return [name for name in node.reads if not self._workflow.nodes[name].reviews]

    def _is_pointless(self, node: Node) -> bool:
        """All that it reads was lost. With a model that is down, this also spares the players a wait at each stage."""
        workers = self._workers(node)
        lost = any(self._settled[name].outcome is not Outcome.IDLE for name in workers)
        return not self._standing(workers) and (lost or node.reviews)

    async def _write(self, node: Node, attempt: Attempt) -> None:
        inputs = self._standing([*node.reads])
        approvals = [each.output for each in inputs if each.outcome is Outcome.APPROVED and each.output]
        closing = [f"A reviewer adds: {text}" for text in approvals]
        closing += [AGAIN.format(self._feedback[node.name])] if node.name in self._feedback else []
        job = Job(self._standing(self._workers(node)), node.declared, "\n\n".join(closing))
        await self._team.write(attempt, node.agent, job)

    async def _review(self, node: Node, attempt: Attempt) -> None:
        inputs = self._standing(self._workers(node))
        names, schema = [each.node for each in inputs], schema_of(Verdict)
        rejected = schema["properties"]["rejected"] | {"items": {"type": "string", "enum": names}}
        schema = schema | {"properties": schema["properties"] | {"rejected": rejected}}
        job = Job(inputs, closing=REVIEW)
        if not (verdict := await self._team.ask(attempt, node.agent, job, schema, Verdict.model_validate)):
            return
        attempt.output, attempt.outcome = verdict.feedback.strip(), Outcome.APPROVED
        if verdict.verdict == "reject":  # If it names nobody who is there, it means the latest of the work.
            built_on = {each for name in names for each in self._workflow.upstream(name)}
            named = [name for name in names if name in verdict.rejected]
            attempt.outcome, attempt.sent_back = Outcome.OBJECTED, named or [n for n in names if n not in built_on]

    def _settle(self, attempt: Attempt) -> None:
        self._settled[attempt.node] = attempt
        if not (rejected := attempt.sent_back):
            return
        for name in rejected:
            self._settled[name].outcome, self._feedback[name] = Outcome.REJECTED, attempt.output
        if self._reruns:
            self._reruns -= 1
        else:
            self._closed |= {attempt.node, *rejected}
            self._team.fall_short(Ending.RERUNS)
        for name in self._workflow.nodes:
            if name not in self._closed and not {name, *self._workflow.upstream(name)}.isdisjoint(rejected):
                self._void(name)

    def _void(self, name: str) -> None:
        attempt = self._settled.pop(name, None)
        if name in self._running:
            attempt, task = self._running.pop(name)
            task.cancel()
        if attempt and (attempt.stands or attempt.outcome is Outcome.LATE):
            attempt.outcome = Outcome.OUTDATED
