"""A workflow, checked and ready to run. Its document is Luker's export: `{format, mode, name, profile}`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from pydantic import ValidationError

from innkeep.core.formats.loose import mapping
from innkeep.core.formats.profiles import (
    MOST_AGENTS,
    AgendaProfile,
    Agent,
    NodeEntry,
    Profile,
    SpecProfile,
    tool_groups,
)
from innkeep.core.store.kinds import Json
from innkeep.errors import UserError

FORMATS = {
    "spec": "luker_orchestrator_profile_v1",
    "agenda": "luker_orchestrator_profile_v2",
    "loop": "luker_orchestrator_profile_v4",
}
LONE = "agent"  # The name of a loop profile's one node.


@dataclass(frozen=True)
class Node:
    name: str
    agent: Agent
    stage: str = ""
    reviews: bool = False
    final: bool = False  # What it writes is the guidance.
    reads: tuple[str, ...] = ()
    declared: bool = False  # It names what it reads, so it is given that whatever its template asks for.


@dataclass(frozen=True)
class Workflow:
    profile: Profile
    nodes: Mapping[str, Node] = field(default_factory=dict)  # Each after those that it reads. An agenda has none.
    reruns: int = 0

    @property
    def mode(self) -> str:
        if isinstance(self.profile, AgendaProfile):
            return "agenda"
        return "single" if len(self.nodes) == 1 else "workflow"

    @property
    def agents(self) -> list[Agent]:
        if isinstance(self.profile, AgendaProfile):
            return [self.profile.planner, *self.profile.agents.values()]
        return [node.agent for node in self.nodes.values()]

    def upstream(self, name: str) -> list[str]:
        """All that a node's work rests on."""
        found = set(self.nodes[name].reads)
        for node in reversed(list(self.nodes.values())):
            found.update(node.reads if node.name in found else ())
        return [each for each in self.nodes if each in found]

    @property
    def rounds(self) -> int:
        """The longest chain of nodes that wait for one another."""
        depths: dict[str, int] = {}
        for node in self.nodes.values():
            depths[node.name] = 1 + max((depths[each] for each in node.reads), default=0)
        return max(depths.values(), default=0)


def envelope(mode: str, name: str, profile: Json) -> Json:
    return {"format": FORMATS[mode], "mode": mode, "name": name, "profile": profile}


def mode_of(profile: Json) -> str:
    """In Luker's words, judged by its fields. Empty if it is no profile."""
    if isinstance(profile.get("spec"), dict):
        return "spec"
    if "mainAgent" in profile or isinstance(profile.get("director"), dict):
        return "director"
    if isinstance(profile.get("agents"), dict):
        return "agenda"
    looped = profile.keys() & {"max_rounds", "wall_clock_budget_ms", "capsule_inject"}
    return "loop" if profile.get("mode") == "loop" or ("system_prompt" in profile and looped) else ""


def compile_workflow(body: Json) -> Workflow:
    """Raises a UserError that names the place of the first fault. What the profile holds beats its label."""
    profile = mapping(body.get("profile"))
    try:
        match mode_of(profile) or body.get("mode"):
            case "spec":
                return _staged(SpecProfile.model_validate(profile))
            case "agenda":
                return _agenda(AgendaProfile.model_validate(profile))
            case "loop" if profile:
                return _loop(profile)
            case "director":
                raise UserError("workflow-director")
            case _:
                raise UserError("workflow-no-profile")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, ("profile", *first["loc"])))
        raise UserError("workflow-bad-field", place=place, reason=first["msg"]) from None


def _agenda(profile: AgendaProfile) -> Workflow:
    if profile.final not in profile.agents:
        raise UserError("workflow-no-final-agent", name=profile.final, known=", ".join(profile.agents))
    return Workflow(profile)


def _loop(profile: Json) -> Workflow:
    """In a loop profile, a tool is on unless it is switched off."""
    tools = profile.get("tools")
    agent = Agent.model_validate(profile | {"tools": tool_groups({} if tools is None else tools, unnamed=True)})
    settings = Profile.model_validate({"max_rounds": 20} | profile | {"tools": ()})
    return Workflow(settings, {LONE: Node(LONE, agent, final=True)})


def _staged(profile: SpecProfile) -> Workflow:
    nodes: dict[str, Node] = {}
    for node in _nodes(profile):
        if nodes.setdefault(node.name, node) is not node:
            raise UserError("workflow-node-twice", node=node.name, stage=node.stage)
        if len(nodes) > MOST_AGENTS:
            raise UserError("workflow-too-many", limit=MOST_AGENTS)
    if not nodes:
        raise UserError("workflow-empty")
    workflow = Workflow(profile, _in_order(nodes), profile.reruns)
    for node in (each for each in nodes.values() if each.reviews):
        if node.final:
            raise UserError("workflow-review-last", node=node.name, stage=node.stage)
        if all(nodes[each].reviews for each in node.reads):
            raise UserError("workflow-review-nothing", node=node.name, stage=node.stage)
    return workflow


def _nodes(profile: SpecProfile) -> Iterator[Node]:
    stages = [(stage.id or str(number), stage) for number, stage in enumerate(profile.spec.stages, 1) if stage.nodes]
    earlier: list[str] = []
    for name, stage in stages:
        serial = stage.mode == "serial" or any(entry.type == "review" for entry in stage.nodes)
        before = tuple(earlier)
        for entry in stage.nodes:
            reads = entry.reads if entry.reads is not None else tuple(earlier) if serial else before
            agent, final = _agent(profile, entry, name), stage is stages[-1][1]
            yield Node(entry.id, agent, name, entry.type == "review", final, reads, entry.reads is not None)
            earlier.append(entry.id)


def _agent(profile: SpecProfile, entry: NodeEntry, stage: str) -> Agent:
    preset = entry.preset or entry.id
    if not (agent := profile.presets.get(preset)):
        raise UserError("workflow-no-preset", node=entry.id, stage=stage, preset=preset)
    tools = next(each for each in (entry.tools, agent.tools, profile.spec.tools or profile.tools) if each is not None)
    return agent.model_copy(update={"template": entry.template or agent.template, "tools": tools})


def _in_order(nodes: Mapping[str, Node]) -> dict[str, Node]:
    for node in nodes.values():
        if unknown := [each for each in node.reads if each not in nodes]:
            raise UserError("workflow-no-node", node=node.name, stage=node.stage, name=unknown[0])
    sorter = TopologicalSorter({node.name: node.reads for node in nodes.values()})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise UserError("workflow-cycle", nodes=" → ".join(cycle), stage=nodes[cycle[0]].stage) from None
    ordered: dict[str, Node] = {}
    while ready := sorter.get_ready():
        ordered |= {name: node for name, node in nodes.items() if name in ready}
        sorter.done(*ready)
    return ordered
