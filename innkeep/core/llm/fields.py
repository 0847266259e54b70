"""Parts of a request's body that several wire formats build alike."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from innkeep.core.llm.backend import Facts
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DIALECTS
from innkeep.core.llm.schemas import for_grammar
from innkeep.core.prompt.scene import Image, Request, ToolSpec

MOST_MARKS = 4

Body = dict[str, Any]


def merged(body: Mapping[str, Any], extra: Mapping[str, Any]) -> Body:
    both = {key: merged(body[key], over) for key, over in extra.items() if _are_tables(body.get(key), over)}
    return {**body, **extra, **both}


def _are_tables(*values: object) -> bool:
    return all(isinstance(value, Mapping) for value in values)


def stop_field(name: str, request: Request, facts: Facts) -> Body:
    """As many stop strings as the server takes. The turn enforces them all on our side."""
    stops = [stop for stop in request.stops if stop.strip() or DIALECTS[facts.server].local]
    return {name: stops[: DIALECTS[facts.server].max_stops]} if stops and "stop" not in facts.refuses else {}


def thinking_fields(request: Request, facts: Facts) -> Mapping[str, Any]:
    return DIALECTS[facts.server].no_thinking if request.samplers.reasoning_effort == "min" else {}


def function_tools(tools: Sequence[ToolSpec]) -> list[Body]:
    functions = (tool._replace(parameters=for_grammar(tool.parameters))._asdict() for tool in tools)
    return [{"type": "function", "function": function} for function in functions]


def encoded(image: Image) -> str:
    return base64.b64encode(image.data).decode()


def cache_marks(request: Request, connection: Connection) -> dict[int, Body]:
    """Anthropic's cache markers, by the index of the message that takes each."""
    if connection.cache == "off":
        return {}
    control = {"type": "ephemeral"} | ({"ttl": "1h"} if connection.cache == "1h" else {})
    marks = sorted({index for index in request.cache_marks if request.messages[index].content.strip()})
    return {index: {"cache_control": control} for index in marks[:1] + marks[1:][1 - MOST_MARKS :]}
