"""Running a turn's steps. One that fails or is late is skipped with a notice, and the reply still comes."""

import asyncio
import functools
import graphlib
import logging
from collections.abc import Awaitable, Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Prompt, Scene
from innkeep.core.scenes.takes import Take
from innkeep.core.store.database import Database
from innkeep.core.tasks.keeping import Shelf
from innkeep.core.tasks.moments import Moment, with_contributions
from innkeep.core.tasks.steps import ContextStep, Contribution, HistoryFilter, Step
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

WINDOW_MOVES = 2  # In one turn. What a step adds for one block that leaves can push out another.

T = TypeVar("T")
S = TypeVar("S", bound=Step)
Gate = Callable[[str, Ticket], Awaitable[None]]  # Raises UserError if the step of that name is not for them.

log = logging.getLogger(__name__)


async def gated(gate: Gate, step: Step, take: Take, work: Callable[[], Awaitable[T]]) -> T | None:
    """As `guarded`, and skipped too if the step is not open to whoever asked for the take."""

    async def if_allowed() -> T:
        await gate(step.name, take.ticket)
        return await work()

    return await guarded(step, if_allowed, take.notices)


async def guarded(step: Step, work: Callable[[], Awaitable[T]], notices: list[Notice]) -> T | None:
    try:
        async with asyncio.timeout(step.seconds):
            return await work()
    except TimeoutError:
        notices.append(Notice("step-late", {"step": step.name, "seconds": round(step.seconds)}))
    except UserError as error:
        notices += [Notice("step-skipped", {"step": step.name}), Notice(error.key, error.details)]
    except Exception:
        log.exception("The step %s failed", step.name)
        notices.append(Notice("step-failed", {"step": step.name}))
    return None


def wanted(steps: Iterable[S], take: Take) -> list[S]:
    def wants(step: S) -> bool:
        try:
            return step.wanted(take.setup, take.cue)
        except Exception:
            log.exception("The step %s failed", step.name)
            take.notices.append(Notice("step-failed", {"step": step.name}))
            return False

    return [*filter(wants, steps)]


def in_order(steps: Sequence[ContextStep]) -> list[ContextStep]:
    """Each after those that it reads, and otherwise as given. Raises graphlib.CycleError."""
    named = {step.name: step for step in steps}
    graphlib.TopologicalSorter({step.name: step.reads for step in steps}).prepare()
    placed: dict[str, ContextStep] = {}

    def place(step: ContextStep) -> None:
        for name in named:
            if name in step.reads and name not in placed:
                place(named[name])
        placed.setdefault(step.name, step)

    for step in steps:
        place(step)
    return [*placed.values()]


@dataclass(frozen=True)
class Steps:
    """All of a process's history filters and context steps."""

    db: Database
    filters: Sequence[HistoryFilter]
    context: Sequence[ContextStep]  # As `in_order` gives them.
    gate: Gate

    def __call__(self, take: Take) -> "Run":
        return Run(self, take)


class Run:
    """The steps of one take. Its prompt may be built again for another model, and then their results stand.

    It does not keep the take, which keeps it: the two would hold a whole prompt until a rare search for garbage.
    """

    def __init__(self, steps: Steps, take: Take) -> None:
        self._db, self._gate = steps.db, steps.gate
        self._filters, self._steps = wanted(steps.filters, take), wanted(steps.context, take)
        self._work: dict[str, asyncio.Task[Contribution | None]] = {}
        self._shelf = Shelf(steps.db, take.savers)

    async def __call__(self, take: Take, scene: Scene) -> tuple[Scene, Prompt]:
        for each in self._filters:
            scene = await gated(self._gate, each, take, functools.partial(each.filter, take, scene)) or scene
        following = [step for step in self._steps if step.follows_window]
        if following and "window" not in scene.state and len(scene.history) > 2:  # An imported chat, on its first turn.
            scene = _with_window(scene, await asyncio.to_thread(build_prompt, scene))
        prompt = await self._build(take, scene, [step for step in self._steps if step.name not in self._work])
        for _ in range(WINDOW_MOVES):
            if not following or prompt.state["window"] == scene.state.get("window", 0):
                break
            scene = _with_window(scene, prompt)
            prompt = await self._build(take, scene, following)
        return scene, prompt

    async def _build(self, take: Take, scene: Scene, due: Sequence[ContextStep]) -> Prompt:
        async with asyncio.TaskGroup() as group:
            for step in due:
                self._work[step.name] = group.create_task(self._contribute(take, step, scene))
        results, left_out = await self._results(self._work), list[Notice]()
        while True:
            try:
                prompt = await asyncio.to_thread(build_prompt, with_contributions(scene, results.items()))
                break
            except UserError:  # It does not fit. The story matters more than the longest of what the steps add.
                lengths = {name: sum(len(each.text) for each in result.injections) for name, result in results.items()}
                if not any(lengths.values()):
                    raise
                del results[longest := max(lengths, key=lengths.__getitem__)]
                left_out.append(Notice("step-too-long", {"step": longest}))
        take.notices += left_out
        take.tools = [tool for result in results.values() for tool in result.tools]
        return prompt

    async def _contribute(self, take: Take, step: ContextStep, scene: Scene) -> Contribution | None:
        read = await self._results(step.reads)
        scene = with_contributions(scene, read.items())
        progress = functools.partial(take.progress.set, step.name)
        moment = Moment(
            self._db, step.name, take.setup, take.cue, take.viewpoint, take.ticket, scene, read, progress, self._shelf
        )

        async def work() -> Contribution | None:
            result = await step.contribute(moment)
            take.notices += result.notices if result else ()
            return result

        try:
            return await gated(self._gate, step, take, work)
        finally:
            take.progress.clear(step.name)

    async def _results(self, names: Container[str]) -> dict[str, Contribution]:
        chosen = [(name, work) for name, work in self._work.items() if name in names]
        return {name: result for name, work in chosen if (result := await work)}


def _with_window(scene: Scene, prompt: Prompt) -> Scene:
    return replace(scene, state=scene.state | {"window": prompt.state["window"]})
