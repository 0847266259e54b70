"""Functions that a model may call."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from innkeep.core.llm.schemas import read_json, reason, schema_of
from innkeep.core.prompt.scene import ToolCall, ToolSpec
from innkeep.errors import UserError

MOST_CALLS = 16  # In one round.

log = logging.getLogger(__name__)


class ToolError(Exception):
    """A tool's refusal, in words for the model."""


@dataclass(frozen=True)
class Tool:
    name: str  # Letters, digits and underscores.
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], Awaitable[str]]  # It is given the arguments, validated.
    ends: bool = False  # Once it has run without refusing, the model calls no more tools.
    seconds: float = 120

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, schema_of(self.arguments))


def new_call(name: str, arguments: str, given_id: str | None = None) -> ToolCall:
    """Mistral's templates insist on an id of nine letters and digits."""
    return ToolCall(given_id or secrets.token_hex(5)[:9], name, arguments.strip() or "{}")


async def answer_calls(
    calls: Sequence[ToolCall], tools: Sequence[Tool], *, cut: bool = False
) -> tuple[tuple[ToolCall, ...], bool]:
    """The calls with their results, and whether one ends the work. They run in order, and none of them raises.

    In a reply that was `cut` short, half a call is not mended into a whole one.
    """
    named, answered, ended = {tool.name: tool for tool in tools}, [], False
    for call in calls[:MOST_CALLS]:
        try:
            if not (tool := named.get(call.name)):
                raise ToolError(f"There is no such tool. The tools are: {', '.join(named)}.")
            result, ended = await _run(tool, call, cut), ended or tool.ends
        except ToolError as error:
            result = f"Error: {error}"
        answered.append(call._replace(result=result.strip() or "Done."))
    if dropped := len(calls) - len(answered):
        note = f"\n[The {dropped} calls after this one were not run: make at most {MOST_CALLS} at a time.]"
        answered[-1] = answered[-1]._replace(result=answered[-1].result + note)
    return tuple(answered), ended


async def _run(tool: Tool, call: ToolCall, cut: bool) -> str:
    try:
        arguments = tool.arguments.model_validate(read_json(call.arguments, mend=not cut))
    except ValueError as error:
        raise ToolError(f"The arguments cannot be used ({reason(error)}).") from None
    try:
        async with asyncio.timeout(tool.seconds):
            return await tool.run(arguments)
    except TimeoutError:
        raise ToolError("The tool took too long. Go on without it.") from None
    except ToolError:
        raise
    except UserError as error:
        details = "".join(f", {name}: {value}" for name, value in error.details.items())
        raise ToolError(f"It was refused ({error.key}{details}).") from None
    except Exception:
        log.exception("The tool %s failed", tool.name)
        raise ToolError("The tool failed. Go on without it.") from None
