"""Trying a workflow on a message that nobody has said. The story is read, and nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace

from innkeep.core.agents.choosing import NAME
from innkeep.core.agents.step import Agents
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.takes import Take
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Role
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.running import Steps
from innkeep.core.tasks.steps import ContextStep, HistoryFilter


class _Catcher(ContextStep):
    """Stands where the agents would."""

    name, reads = NAME, Agents.reads
    moment: Moment

    async def contribute(self, moment: Moment) -> None:
        self.moment = moment


async def imagine(
    db: Database, filters: Sequence[HistoryFilter], steps: Sequence[ContextStep], take: Take, text: str
) -> Moment:
    """The moment at which agents would start if the take's player said `text`."""
    scene, catcher = await take.scene(), _Catcher()
    said = Line(take.cue.below, Role.PLAYER, scene.persona.name, text)
    before = [step for step in steps if step.name in catcher.reads]
    await Steps(db, filters, [*before, catcher])(take)(replace(scene, history=[*scene.history, said]))
    return catcher.moment
