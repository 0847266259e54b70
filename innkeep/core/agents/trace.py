"""The record of one run. It is stored with the player's message, for reuse and for `/agents trace`."""

from enum import StrEnum

from pydantic import BaseModel

from innkeep.core.formats.profiles import Placing


class Outcome(StrEnum):
    DONE = "done"
    APPROVED = "approved"  # These two are a reviewer's.
    OBJECTED = "objected"
    REJECTED = "rejected"
    OUTDATED = "outdated"  # It rested on something that was rejected.
    FAILED = "failed"
    LATE = "late"
    IDLE = "idle"  # There was no lore or no memory for it to read.
    SKIPPED = "skipped"  # All that it reads was lost, or the run had reached a limit.


class Attempt(BaseModel):
    node: str
    reads: list[str] = []
    outcome: Outcome = Outcome.LATE  # Until it ends some other way.
    start: float = 0  # Seconds into the run.
    end: float = 0
    brief: str = ""  # What a planner asked of it.
    output: str = ""
    sent_back: list[str] = []
    tools: list[str] = []  # The calls that it made.
    error: str = ""  # A catalogue key.
    details: dict[str, str | int] = {}
    model: str = ""
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    @property
    def stands(self) -> bool:
        return self.outcome in (Outcome.DONE, Outcome.APPROVED)

    @property
    def ran(self) -> bool:
        return self.outcome not in (Outcome.IDLE, Outcome.SKIPPED)


class Ending(StrEnum):
    WHOLE = "whole"
    FAILURE = "failure"
    DEADLINE = "deadline"
    RERUNS = "reruns"
    LIMIT = "limit"


class Run(BaseModel):
    workflow: str
    speaker: str
    thoughts: bool = False
    placing: Placing = Placing()
    attempts: list[Attempt] = []
    ending: Ending = Ending.WHOLE
    seconds: float = 0
    guidance: str = ""
    edited: bool = False
    void: bool = False  # Someone has asked for a new plan.

    @property
    def reusable(self) -> bool:
        """One in which no model ever answered is worth another try."""
        answered = self.ending is Ending.WHOLE or any(each.output for each in self.attempts)
        return not self.void and (self.edited or answered)

    def as_text(self) -> str:
        """For a model to read."""
        parts = [f"## {each.node} ({each.error or each.outcome})\n{each.output}".strip() for each in self.attempts]
        return "\n\n".join([*parts, f"## Guidance for the writer\n{self.guidance or '(none)'}"])


def labelled(attempts: list[Attempt]) -> str:
    return "\n\n".join(f"[{each.node}]\n{each.output}" for each in attempts if each.output)


def joined(attempts: list[Attempt]) -> str:
    """Their outputs as guidance."""
    written = [each for each in attempts if each.output]
    return written[0].output if len(written) == 1 else labelled(written)
