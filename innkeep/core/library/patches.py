"""RFC 6902 patches as values: making, applying and inverting them."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import jsonpatch
from jsonpointer import JsonPointer, JsonPointerException

from innkeep.core.store.tables import Json
from innkeep.errors import UserError

Patch = list[Json]
Path = tuple[str, ...]

END = "-"  # In a path: after the last item of a list.


def pointer(path: Sequence[str | int]) -> str:
    return str(JsonPointer.from_parts([str(step) for step in path]).path)


def path_of(operation: Json) -> Path:
    return tuple(JsonPointer(operation["path"]).parts)


def resolve(node: Any, path: Path) -> Any:
    try:
        return JsonPointer.from_parts(path).resolve(node)
    except JsonPointerException:
        raise UserError("library-does-not-apply") from None


def difference(old: Any, new: Any, at: Path = ()) -> Patch:
    """The patch from `old` to `new`. It moves nothing, so each step reads as one field's change."""
    return list(_differences(old, new, at))


def _differences(old: Any, new: Any, at: Path) -> Iterator[Json]:
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ({"op": "remove", "path": pointer([*at, key])} for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from _differences(old[key], value, (*at, key))
            else:
                yield {"op": "add", "path": pointer([*at, key]), "value": value}
    elif _are_records(old) and _are_records(new):
        yield from _list_differences(old, new, at)
    elif old != new or isinstance(old, bool) != isinstance(new, bool):  # To Python, True is 1.
        yield {"op": "replace", "path": pointer(at), "value": new}


def _are_records(value: Any) -> bool:
    """A list of words, such as tags, is one value. A list of objects is changed item by item."""
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _list_differences(old: list[Json], new: list[Json], at: Path) -> Iterator[Json]:
    old_end, new_end = len(old), len(new)
    while old_end != new_end and min(old_end, new_end) and not difference(old[old_end - 1], new[new_end - 1]):
        old_end, new_end = old_end - 1, new_end - 1
    for index in range(min(old_end, new_end)):
        yield from _differences(old[index], new[index], (*at, str(index)))
    for index in reversed(range(new_end, old_end)):
        yield {"op": "remove", "path": pointer([*at, index])}
    for index in range(old_end, new_end):
        yield {"op": "add", "path": pointer([*at, index]), "value": new[index]}


def applied(node: Any, operation: Json, at: Path = ()) -> tuple[Any, Patch]:
    """What one step makes of `node`, which lies at `at` in its document; and the steps that take it back."""
    local = operation | {"path": pointer(path_of(operation)[len(at) :])}
    try:
        changed = jsonpatch.apply_patch(node, [copy.deepcopy(local)])
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError):
        raise UserError("library-does-not-apply") from None
    return changed, difference(changed, node, at)


def overlap(one: Path, other: Path) -> bool:
    """Whether one path lies inside the other."""
    return one[: len(other)] == other[: len(one)]
