"""Luker's orchestration profiles as they are spelled, with the few fields that Innkeep adds."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from innkeep.core.formats.lenient import AnyRole, Options, Prose, View
from innkeep.core.formats.loose import mapping, members
from innkeep.core.formats.lorebooks import Position

MOST_AGENTS = 40
TOOL_FLAGS = {  # Our groups of tools: Luker's name for each, and its switches there.
    "chat": ("chat", ("read_range", "search")),
    "lore": ("lorebook", ("search", "get")),
    "memory": ("memory", ("keyword_search", "find_by_name", "node_brief")),
    "search": ("search", ("search", "visit")),
}
POSITIONS = {
    "before": Position.BEFORE_CHARACTER,
    "after": Position.AFTER_CHARACTER,
    "antop": Position.ABOVE_NOTE,
    "anbottom": Position.BELOW_NOTE,
    "emtop": Position.ABOVE_EXAMPLES,
    "embottom": Position.BELOW_EXAMPLES,
    "outlet": Position.AT_DEPTH,
    "7": Position.AT_DEPTH,
}


def tool_groups(flags: Any, *, unnamed: bool = False) -> Any:
    """From a list of groups or from Luker's switches, where one that is on gives the whole group."""
    if not isinstance(flags, dict):
        return flags

    def wanted(name: str) -> bool:
        custom = [on for tool, on in mapping(flags.get("custom")).items() if tool.startswith(f"{name}_")]
        switches = [flags[name]] if isinstance(flags.get(name), bool) else members(flags.get(name)) + custom
        return any(each is True for each in switches) if switches else unnamed

    return [group for group, (name, _) in TOOL_FLAGS.items() if wanted(name)]


Tools = Annotated[tuple[Literal["chat", "lore", "memory", "search"], ...], BeforeValidator(tool_groups)]


class Agent(View):
    """An agent preset."""

    instructions: Prose = Field("", validation_alias=AliasChoices("systemPrompt", "system_prompt"))
    template: Prose = Field("", alias="userPromptTemplate")
    connection: Prose = Field("", alias="apiPresetName")
    preset: Prose = Field("", alias="promptPresetName")
    tools: Tools | None = None  # None for the workflow's own.
    needs: Literal["", "lore", "memory"] = ""  # On a turn that has none of it, the agent is not asked.


class Placing(Options):
    """Where the guidance goes."""

    position: Annotated[Position, BeforeValidator(lambda value: POSITIONS.get(str(value).lower(), value))] = (
        Position.AT_DEPTH
    )
    depth: int = Field(0, ge=0)
    role: AnyRole = "system"
    instruction: Prose = Field("", alias="customInstruction")


class Profile(View):
    """What every mode has."""

    placing: Placing = Field(default_factory=Placing, alias="capsule_inject")
    recent: int = Field(14, ge=1, alias="maxRecentMessages")  # Replies that the agents read, with what lies between.
    milliseconds: int | None = Field(None, ge=1, alias="wall_clock_budget_ms")
    tool_rounds: int = Field(4, ge=1, alias="max_rounds")
    tools: Tools = Field((), alias="defaultTools")
    thoughts: bool = False  # The guidance is the character's own mind, which any player may ask to see.


class NodeEntry(View):
    id: Prose = Field(min_length=1, max_length=80)
    preset: Prose = ""
    type: Literal["worker", "review"] = "worker"
    template: Prose = Field("", alias="userPromptTemplate")
    tools: Tools | None = None
    reads: tuple[Prose, ...] | None = None  # None for all that its stage's place puts before it.

    @model_validator(mode="before")
    @classmethod
    def _by_name_alone(cls, data: Any) -> Any:
        data = {"id": data} if isinstance(data, str) else data
        return {"id": data.get("preset")} | data if isinstance(data, dict) else data


class Stage(View):
    id: Prose = ""
    mode: Literal["serial", "parallel"] = "serial"
    nodes: tuple[NodeEntry, ...] = Field((), max_length=MOST_AGENTS)


class Spec(View):
    stages: tuple[Stage, ...] = Field(max_length=MOST_AGENTS)
    tools: Tools = Field((), alias="defaultTools")


class SpecProfile(Profile):
    spec: Spec
    presets: dict[str, Agent] = Field(default_factory=dict, max_length=10 * MOST_AGENTS)
    reruns: int = Field(2, ge=0, alias="reviewRerunMaxRounds")  # Shared by all of a run's reviewers.


class Limits(View):
    rounds: int = Field(6, ge=1, alias="plannerMaxRounds")
    at_once: int = Field(3, ge=1, alias="maxConcurrentAgents")
    runs: int = Field(24, ge=1, alias="maxTotalRuns")


class AgendaProfile(Profile):
    planner: Agent = Field(default_factory=Agent)
    agents: dict[str, Agent] = Field(min_length=1, max_length=MOST_AGENTS)
    final: Prose = Field("finalizer", alias="finalAgentId")
    limits: Limits = Field(default_factory=Limits)

    @model_validator(mode="before")
    @classmethod
    def _older_planner(cls, data: Any) -> Any:
        older = {"systemPrompt": "plannerSystemPrompt", "userPromptTemplate": "plannerPrompt"}
        return {"planner": {new: data.get(old) for new, old in older.items()}} | data
