"""Picking values out of JSON whose shape nobody has checked."""

from collections.abc import Iterable
from typing import Any

from innkeep.core.store.kinds import Json


def dig(value: Any, path: Iterable[str]) -> Any:
    """What nested objects hold at `path`, or None."""
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value


def at(value: Any, *path: str) -> Any:
    return dig(value, path)


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def members(value: Any) -> list[Any]:
    """What a list or an object holds."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def objects(value: Any) -> list[Json]:
    return [each for each in members(value) if isinstance(each, dict)]


def text(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def texts(value: Any) -> list[str]:
    return [text(each) for each in ([value] if isinstance(value, str) else members(value)) if text(each)]


def keywords(value: Any) -> list[str]:
    words = texts(value.split(",") if isinstance(value, str) else value)
    return [word.strip() for word in words if word.strip()]


def name_in(body: Json, field: str = "name") -> str | None:
    name = text(body.get(field))
    return name if name.strip() else None
