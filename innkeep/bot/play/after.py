"""Steps that work once a reply is stored and on screen. The next turn does not wait for them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence

from innkeep.adapters.room import Room
from innkeep.core.scenes.writing import Turn
from innkeep.core.tasks.running import Gate, gated, wanted
from innkeep.core.tasks.steps import Step
from innkeep.core.text.notices import Notice


class AfterStep(Step, ABC):
    seconds = 300

    @abstractmethod
    async def after(self, turn: Turn, room: Room) -> None:
        """The reply is `turn.draft.text`. Its setup, cue and prompt are those of `turn.take`."""


async def run_after(steps: Sequence[AfterStep], gate: Gate, turn: Turn, room: Room) -> list[Notice]:
    """One after another. Returns what the room should hear of those that failed."""
    notices = turn.take.notices = []
    for step in wanted(steps, turn.take):
        await gated(gate, step, turn.take, functools.partial(step.after, turn, room))
    return notices
