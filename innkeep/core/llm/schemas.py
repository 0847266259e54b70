"""JSON schemas as servers take them, and JSON as models write it."""

import functools
import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ValidationError

from innkeep.core.store.tables import Json

BY_NAME = ("properties", "$defs")  # Keywords whose value maps names to schemas.
LISTED = ("anyOf", "oneOf", "allOf", "prefixItems")
SINGLE = ("items", "additionalProperties")
NOISE = ("title", "discriminator")
LONGEST_REPEAT = 200  # A grammar spells a bound out as so many rules, and llama.cpp refuses thousands.
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength")
REASONS = 5


@functools.lru_cache(256)
def schema_of(shape: type[BaseModel]) -> Json:
    return _rewritten(shape.model_json_schema(), lambda node: _without(node, *NOISE))


def spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def for_grammar(schema: Json) -> Json:
    """Without what a server may fail to compile. The answer is checked against all of it on our side."""

    def simple(node: Json) -> Json:
        long = [key for key in ("maxLength", "maxItems") if node.get(key, 0) > LONGEST_REPEAT]
        return _without(node, "pattern", *long)

    return _rewritten(schema, simple)


def closed(schema: Json) -> Json | None:
    """In Anthropic's subset: every object closed, and no bounds. None if it has a value of no fixed shape."""

    def close(node: Json) -> Json:
        if not node.keys() & {"type", "$ref", "enum", "const", *LISTED} or "prefixItems" in node:
            raise ValueError
        node = _without(node, *BOUNDS, "pattern", "maxItems", "minItems", "uniqueItems")
        if "oneOf" in node:
            node["anyOf"] = node.pop("oneOf")
        if node.get("type") == "object" and (node.get("additionalProperties") or "properties" not in node):
            raise ValueError
        return node | {"additionalProperties": False} if "properties" in node else node

    try:
        return _rewritten(schema, close)
    except ValueError:
        return None


def read_json(text: str, *, mend: bool = True) -> Any:
    """Raises ValueError. Mending copes with fences, chatter, wrong quotes and missing brackets."""
    try:
        return _storable(json.loads(text))
    except (ValueError, RecursionError):
        if not mend:
            raise ValueError("it is not whole JSON") from None
    import json_repair

    try:
        value = json_repair.loads(text, skip_json_loads=True)
    except RecursionError:
        value = None
    if not isinstance(value, dict | list):
        raise ValueError("it is not JSON")
    return _storable(value)


def read_object(text: str) -> Json:
    """A call's arguments, for a format that wants them parsed. What is no object counts as none."""
    try:
        value = read_json(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def reason(error: ValueError) -> str:
    """What to tell the model, without quoting its answer back to it."""
    if not isinstance(error, ValidationError):
        return str(error)
    faults = error.errors(include_url=False)[:REASONS]
    return "; ".join(f"{'.'.join(map(str, fault['loc'])) or 'the whole'}: {fault['msg']}" for fault in faults)


def _storable(value: Any) -> Any:
    """JSON can spell a NUL or half an emoji, which no database takes."""
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    return [_storable(each) for each in value] if isinstance(value, list) else value


def _without(node: Json, *keys: str) -> Json:
    return {key: value for key, value in node.items() if key not in keys}


def _rewritten(schema: Json, change: Callable[[Json], Json]) -> Json:
    """With `change` made to it and to each schema inside it."""

    def inner(value: Any) -> Any:
        return _rewritten(value, change) if isinstance(value, dict) else value

    node = dict(schema)
    for key, value in schema.items():
        if key in BY_NAME:
            node[key] = {name: inner(each) for name, each in value.items()}
        elif key in LISTED:
            node[key] = [inner(each) for each in value]
        elif key in SINGLE:
            node[key] = inner(value)
    return change(node)
