"""From bytes to values, and back."""

import io
import json
import re
from typing import Any

import yaml
from pydantic_core import from_json, to_json

from innkeep.core.formats import limits
from innkeep.errors import UserError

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


def write_json(value: Any, indent: int | None = 4) -> bytes:
    """Piece by piece: `json.dumps` would keep every other thread waiting until it had finished."""
    out = io.BytesIO()
    for piece in json.JSONEncoder(ensure_ascii=False, indent=indent).iterencode(value):
        out.write(piece.encode())
    return out.getvalue()


def write_compact_json(value: Any) -> bytes:
    """Much quicker, for what is large by having many members. Other threads get their turn between those."""
    if not isinstance(value, dict | list):
        return to_json(value)
    spell = to_json if len(value) > 100 else write_compact_json
    if isinstance(value, list):
        return b"[%b]" % b",".join([spell(each) for each in value])
    return b"{%b}" % b",".join([b"%b:%b" % (to_json(key), spell(each)) for key, each in value.items()])
