"""The assistant's tools for presets, workflows and memory schemas, which it edits as JSON."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from innkeep.core.assistant.bench import Bench
from innkeep.core.assistant.card_tools import NO_CHANGE, PROPOSED, Arguments
from innkeep.core.formats.presets import Preset
from innkeep.core.library.assets import without_connection
from innkeep.core.library.patches import Patch, Path, applied, difference, path_of, resolve
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.store.tables import Json, Kind
from innkeep.errors import UserError

LONGEST_READ = 6000  # Characters.
GLIMPSE = 60
POINTER = r"^(/.*)?$"


class Read(Arguments):
    path: str = Field("", pattern=POINTER, description="A JSON pointer, such as /prompts/3. Empty for all of it")


class Operation(Arguments):
    op: Literal["add", "replace", "remove"]
    path: str = Field(pattern=r"^/.*$")
    value: Any = None


class Patching(Arguments):
    operations: list[Operation] = Field(min_length=1, max_length=100)


class DocumentTools:
    def __init__(self, bench: Bench, fault: Callable[[Kind, Json], str]) -> None:
        """`fault` says why a body cannot be used, if it cannot."""
        self._bench, self._fault = bench, fault

    def tools(self) -> list[Tool]:
        return [
            Tool("read_document", "Read the document, or one part of it.", Read, self._read),
            Tool("patch_document", "Change it with a JSON Patch, which applies whole or not.", Patching, self._patch),
        ]

    async def _read(self, asked: Read) -> str:
        work = self._bench.subject
        try:
            part = resolve(_open_part(work.draft.kind, work.draft.outline), _path(asked.path))
        except UserError:
            raise ToolError(f"There is nothing at {asked.path}.") from None
        if len(whole := json.dumps(part, ensure_ascii=False)) <= LONGEST_READ or isinstance(part, str):
            return whole
        outline = json.dumps(_outline(part, 3), ensure_ascii=False)
        return f"It is long, so this is an outline. Read a part to see it whole.\n{outline}"

    async def _patch(self, asked: Patching) -> str:
        work = self._bench.subject
        work.change_outline(await asyncio.to_thread(self._patched, work.draft.kind, work.draft.outline, asked))
        return PROPOSED

    def _patched(self, kind: Kind, before: Json, asked: Patching) -> Json:
        body = before
        for each in asked.operations:
            if not _open_part(kind, {_path(each.path)[0]: None}):
                raise ToolError(f"{each.path} chooses a service, which only the bot's owner does, in its config.")
            try:
                changed, inverse = applied(body, each.model_dump())
            except UserError:
                raise ToolError(f"{each.op} does not apply at {each.path}.") from None
            if kind is Kind.PRESET:
                _check_played(each, body, changed, inverse)
            body = changed
        if fault := self._fault(kind, body) if difference(before, body) else NO_CHANGE:
            raise ToolError(fault)
        return body


def _check_played(operation: Operation, before: Json, after: Json, inverse: Patch) -> None:
    """A preset passes over what it does not understand, so a slip would be approved and then do nothing."""
    if any(_sort(step["value"]) != _sort(operation.value) for step in inverse if _replaces(step, operation)):
        raise ToolError(f"{operation.path} holds another type of value.")
    if operation.op == "add" and inverse and Preset.model_validate(before) == Preset.model_validate(after):
        raise ToolError(f"What you add at {operation.path} would never be used. Check its name and its shape.")


def _path(pointer: str) -> Path:
    if "~" in pointer.replace("~0", "").replace("~1", ""):
        raise ToolError("In a path, a ~ is spelled ~0.")
    return path_of({"path": pointer})


def _open_part(kind: Kind, body: Json) -> Json:
    """A preset may hold its author's proxy and password."""
    return without_connection(body) if kind is Kind.PRESET else body


def _replaces(inverse: Json, operation: Operation) -> bool:
    return inverse["op"] == "replace" and inverse["path"] == operation.path and inverse["value"] is not None


def _sort(value: Any) -> type:
    return float if type(value) is int else type(value)


def _outline(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return value if len(value) <= GLIMPSE else value[:GLIMPSE] + "…"
    if not isinstance(value, dict | list):
        return value
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: _outline(each, depth - 1) for key, each in items if each not in ("", [], None)} if depth else "…"
