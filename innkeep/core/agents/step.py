"""The step of a turn in which agents work."""

import asyncio
from collections.abc import Sequence

from innkeep.core.agents.agenda import Agenda
from innkeep.core.agents.briefing import Briefing
from innkeep.core.agents.choosing import NAME, AgentSettings, choose
from innkeep.core.agents.config import AgentsConfig
from innkeep.core.agents.stages import Stages
from innkeep.core.agents.team import Team, ToolSets
from innkeep.core.agents.trace import Ending, Outcome, Run
from innkeep.core.chats.snapshots import CONFIDED
from innkeep.core.chats.tree import Tree
from innkeep.core.formats.profiles import AgendaProfile, Placing
from innkeep.core.formats.workflows import Workflow
from innkeep.core.library.documents import Library
from innkeep.core.llm.sizes import beginning
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.scene import Action, Injection, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Chat
from innkeep.core.tasks import keeping
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution
from innkeep.core.tasks.tasks import Tasks
from innkeep.core.text.macros import has_macros
from innkeep.core.text.notices import Notice

GRACE = 30  # Seconds. The run keeps its own deadline, which unlike the step's saves what is done.
CONTEXT_SHARE = 0.2  # The most that guidance takes of the writer's, so that it never costs the reply.
INSTRUCTION = "[Guidance for the next reply. Follow it, and never mention it.]"


class Agents(ContextStep):
    name, reads = NAME, ("search", "memory")

    def __init__(self, library: Library, tasks: Tasks, tools: ToolSets, config: AgentsConfig) -> None:
        self._library, self._tasks, self._tools, self.config = library, tasks, tools, config
        self.seconds = config.seconds + GRACE

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return AgentSettings.of(setup.chat).on and not cue.aside

    async def contribute(self, moment: Moment) -> Contribution | None:
        kept, notices = await moment.kept(), list[Notice]()
        run = Run.model_validate(kept) if kept and _may_know(moment, moment.scene.state.get(CONFIDED, ())) else None
        if not (run and run.reusable):
            if moment.dry:
                return None
            chosen = await choose(self._library, moment.setup.bound, moment.cue.speaker.document)
            run, notices = await self.run(moment, chosen.workflow, chosen.name)
            await moment.keep(run.model_dump(mode="json", exclude_defaults=True))
        placing = placing_in(moment.setup.chat, run.placing)
        injections = [await _injection(run.guidance, placing, moment.scene)] if run.guidance else []
        return Contribution(injections, notices=notices, value=run.guidance)

    async def run(self, moment: Moment, workflow: Workflow, name: str) -> tuple[Run, list[Notice]]:
        """It stores nothing. Whatever goes wrong, it returns the guidance that was not rejected."""
        profile, earlier = workflow.profile, await _earlier_guidance(moment)
        briefing = await asyncio.to_thread(Briefing, moment.scene, workflow.agents, profile.recent, earlier)
        team = Team(self._tasks, self._tools, self.config, moment, profile, briefing)
        mode = Agenda(team, profile) if isinstance(profile, AgendaProfile) else Stages(team, workflow)
        seconds = min(self.config.seconds, profile.milliseconds / 1000 if profile.milliseconds else self.config.seconds)
        try:
            async with asyncio.timeout(seconds):
                await mode.run()
        except TimeoutError:
            team.fall_short(Ending.DEADLINE)
        run = Run(
            workflow=name,
            speaker=moment.cue.speaker.name,
            thoughts=profile.thoughts,
            placing=profile.placing,
            attempts=team.attempts,
            ending=team.ending,
            seconds=team.now,
            guidance=mode.guidance(),
        )
        return run, team.notices + _shortfall(run)


def placing_in(chat: Chat, own: Placing) -> Placing:
    changes = AgentSettings.of(chat).placing
    return Placing.model_validate(own.model_dump() | changes) if changes else own


async def _injection(guidance: str, placing: Placing, scene: Scene) -> Injection:
    instruction = placing.instruction or INSTRUCTION
    if has_macros(instruction):
        instruction = await asyncio.to_thread(lambda: Environment(scene).expand(instruction))
    guidance = beginning(guidance, scene.context * CONTEXT_SHARE, scene.count)
    return Injection(f"{instruction}\n\n{guidance}", placing.depth, placing.role, placing.position)


def _may_know(moment: Moment, confided: Sequence[str]) -> bool:
    """Whether what was worked out with these people's whispers may go into this prompt."""
    reader = moment.cue.reader
    return set(confided) <= (set(moment.scene.state.get(CONFIDED, ())) if reader is None else {reader})


async def _earlier_guidance(moment: Moment) -> str:
    """The speaker's own: another character's may rest on what this one does not know."""
    cue, history = moment.cue, moment.scene.history
    if not (lines := history[:-1] if cue.action is Action.CONTINUE else history):
        return ""
    async with moment.db.read() as session:
        kept = await keeping.latest(
            Tree(session, moment.setup.chat), NAME, seat=cue.speaker.seat, below=lines[-1].depth
        )
    if not (kept and _may_know(moment, kept.row.body["confided"])):
        return ""
    unchanged = kept.row.body["stamp"] == keeping.stamp_of([line for line in lines if line.depth <= kept.depth])
    return str(kept.result.get("guidance", "")) if unchanged else ""  # Or it would bring a hidden message back.


def _shortfall(run: Run) -> list[Notice]:
    if run.ending is Ending.WHOLE:
        return []
    causes = [Notice(each.error, each.details) for each in run.attempts if each.outcome is Outcome.FAILED]
    return [Notice(f"agents-short-{run.ending}", {"guided": "yes" if run.guidance else "no"}), *causes[:1]]
