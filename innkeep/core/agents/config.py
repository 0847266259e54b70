"""The operator's limits on agents, which no workflow can raise."""

from pydantic import Field

from innkeep.sections import Section


class AgentsConfig(Section):
    seconds: float = Field(180, gt=0, description="How long a reply waits for its agents before it goes ahead.")
    max_runs: int = Field(40, ge=1, description="How many times agents may be set to work for one reply.")
    max_tool_rounds: int = Field(20, ge=1, description="How many rounds of tool calls one agent may make.")
