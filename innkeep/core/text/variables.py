"""A chat's variables, with JavaScript's loose way with numbers."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import from_json

MOST_CHARACTERS = 500_000  # They are stored with every reply.
NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
INDEX = re.compile("[0-9]{1,4}")
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class TooLarge(Exception):
    """Macros have passed a limit on their work or their output."""


def truthy(text: str) -> bool:
    return text.strip().lower() not in ("", "false", "off", "0")


def _number(text: str) -> float | None:
    return value if NUMBER.fullmatch(text.strip()) and math.isfinite(value := float(text)) else None


def _spelled(number: float) -> str:
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e21 else repr(number)


def _tidied(text: str) -> str:
    return text if (number := _number(text)) is None else _spelled(number)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Variables:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.traffic = 0  # Characters read, which count as the macros' work even when nothing is printed.
        self.load(stored)

    def load(self, stored: Mapping[str, Any]) -> None:
        self.values = {name: value if isinstance(value, str) else _json(value) for name, value in stored.items()}
        self._size = sum(len(name) + len(value) for name, value in self.values.items())

    def get(self, name: str) -> str:
        self.traffic += len(self.values.get(name, ""))
        return _tidied(self.values.get(name, ""))

    def get_item(self, name: str, key: str) -> str:
        """From a variable that holds a JSON object or list."""
        items = _container(self.get(name))
        item = ({str(index): each for index, each in enumerate(items)} if isinstance(items, list) else items or {}).get(
            key
        )
        return "" if item is None else _tidied(item) if isinstance(item, str) else _json(item)

    def set_item(self, name: str, key: str, value: str) -> str:
        items, index = _container(self.get(name)), int(key) if INDEX.fullmatch(key) else None
        if index is not None and not isinstance(items, dict):
            items = [*(items or []), *[None] * (index + 1 - len(items or []))]
            items[index] = value
        elif not isinstance(items, list):
            items = (items or {}) | {key: value}
        return self.set(name, _json(items))

    def has(self, name: str) -> str:
        return _json(name in self.values)

    def set(self, name: str, value: str) -> str:
        growth = len(value) - len(self.values[name]) if name in self.values else len(name) + len(value)
        if growth > 0 and self._size + growth > MOST_CHARACTERS:
            raise TooLarge
        self.values[name], self._size = value, self._size + growth
        return ""

    def delete(self, name: str) -> str:
        if name in self.values:
            self._size -= len(name) + len(self.values.pop(name))
        return ""

    def add(self, name: str, value: str) -> str:
        """Add to a number, push onto a list, or append to anything else."""
        current = self.get(name)
        if isinstance(items := _container(current), list):
            return self.set(name, _json([*items, value]))
        left, right = _number(current or "0"), _number(value or "0")
        return self.set(name, current + value if left is None or right is None else _spelled(left + right))

    def step(self, name: str, by: int) -> str:
        self.add(name, str(by))
        return self.get(name)

    def apply(self, name: str, sign: str, operand: Callable[[], str]) -> str:
        """What `{{.name SIGN operand}}` prints. The operand is evaluated only if it is needed."""
        match sign:
            case "=":
                return self.set(name, operand())
            case "+=":
                return self.add(name, operand())
            case "-=":
                return "" if (amount := _number(operand())) is None else self.add(name, _spelled(-amount))
            case "++" | "--":
                return self.step(name, 1 if sign == "++" else -1)
            case "==" | "!=":
                return _json((self.get(name) == operand()) == (sign == "=="))
            case "<" | "<=" | ">" | ">=":
                left, right = _number(self.get(name) or "0"), _number(operand() or "0")
                return _json(left is not None and right is not None and ORDERINGS[sign](left, right))
        if not sign or (name in self.values if sign.startswith("??") else truthy(self.get(name))):
            return self.get(name)
        fallback = operand()
        if sign.endswith("="):
            self.set(name, fallback)
        return fallback


def _container(text: str) -> list[Any] | dict[str, Any] | None:
    try:
        items = from_json(text.encode(errors="replace")) if text.startswith(("[", "{")) else None
    except ValueError:
        return None
    return items if isinstance(items, list | dict) else None
