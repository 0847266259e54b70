"""Trying a workflow on a message that nobody has said. The story is read, and nothing is stored."""

from dataclasses import replace

from innkeep.core.agents.choosing import NAME
from innkeep.core.agents.step import Agents
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.takes import Take
from innkeep.core.store.tables import Role
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.running import Steps
from innkeep.core.tasks.steps import ContextStep


class _Catcher(ContextStep):
    """Stands where the agents would."""

    name, reads = NAME, Agents.reads
    moment: Moment

    async def contribute(self, moment: Moment) -> None:
        self.moment = moment


async def imagine(steps: Steps, take: Take, text: str) -> Moment:
    """The moment at which agents would start if the take's player said `text`."""
    scene, catcher = await take.scene(), _Catcher()
    said = Line(take.cue.below, Role.PLAYER, scene.persona.name, text)
    before = [step for step in steps.context if step.name in catcher.reads]
    await replace(steps, context=[*before, catcher])(take)(take, replace(scene, history=[*scene.history, said]))
    return catcher.moment
