"""From bytes to values, and back."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from pydantic_core import from_json

from innkeep.core.formats import limits
from innkeep.errors import UserError
from innkeep.priority import politely

MANY_MEMBERS = 100

# JavaScript writes half an emoji when it cuts a text there. The first two branches step over what is sound.
HALF_EMOJI = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def read_text(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise UserError("file-not-utf8") from None


def read_json(data: bytes) -> Any:
    limits.check_size(len(data), limits.TEXT_MEGABYTES)
    if data.count(b"{") + data.count(b"[") > limits.CONTAINERS or data.count(b",") > limits.VALUES:
        raise UserError("file-too-many-values", containers=limits.CONTAINERS, values=limits.VALUES)
    text = read_text(data)
    if "\\ud" in text or "\\uD" in text:
        text = HALF_EMOJI.sub(lambda match: match[1] or "\\ufffd", text)
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise UserError("file-too-deep", limit=limits.NESTING) from None
        raise UserError("file-broken-json", reason=str(error)) from None


def read_yaml(data: bytes) -> Any:
    """Every scalar is read as text, so a character called No or 007 keeps that name."""
    limits.check_size(len(data), limits.YAML_MEGABYTES)
    text, depth = read_text(data), 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):  # A few lines of aliases can stand for gigabytes.
                raise UserError("file-yaml-alias")
            if depth > limits.NESTING:
                raise UserError("file-too-deep", limit=limits.NESTING)
        value = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise UserError("file-broken-yaml", reason=" ".join(str(error).split())) from None
    return read_json(json.dumps(value).encode())  # YAML, too, may spell an emoji in halves.


def check_nesting(value: Any) -> None:
    """Whatever copies, compares or patches a document later does so by recursion."""
    level = [value]
    for _ in range(limits.NESTING):
        members = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [each for group in members for each in group if isinstance(each, dict | list)]):
            return
    raise UserError("file-too-deep", limit=limits.NESTING)


def write_json(value: Any, indent: int | None = 4, *, ensure_ascii: bool = False, **options: Any) -> bytes:
    """What `json.dumps` would write, but piece by piece, so that other threads get their turn."""
    encoder, out = json.JSONEncoder(ensure_ascii=ensure_ascii, indent=indent, **options), io.BytesIO()
    for piece in politely(encoder.iterencode(value) if indent else _pieces(value, encoder)):
        out.write(piece.encode())
    return out.getvalue()


def _pieces(value: Any, encoder: json.JSONEncoder) -> Iterator[str]:
    """Where members are many, each is one piece. That is several times quicker than `iterencode`."""
    if not isinstance(value, dict | list):
        yield encoder.encode(value)
        return
    keyed = isinstance(value, dict)
    yield "{" if keyed else "["
    for number, each in enumerate(sorted(value) if keyed and encoder.sort_keys else value):
        key, member = (encoder.encode(str(each)) + encoder.key_separator, value[each]) if keyed else ("", each)
        yield encoder.item_separator * bool(number) + key
        yield from [encoder.encode(member)] if len(value) > MANY_MEMBERS else _pieces(member, encoder)
    yield "}" if keyed else "]"
