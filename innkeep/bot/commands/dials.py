"""Settings that are a number in a range, and options that pick from a short list."""

import hashlib
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from innkeep.adapters.answers import Field, Form
from innkeep.adapters.commands import Choice
from innkeep.bot.commands.call import Viewer
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.registry import Finder
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt
from innkeep.core.library.documents import fold
from innkeep.errors import UserError

DECIMAL = re.compile(r"-?(?:\d{1,9}(?:[.,]\d{0,9})?|[.,]\d{1,9})", re.ASCII)

SWITCH = {"on": True, "off": False}
DEFAULT = "default"

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    whole: bool = False

    def read(self, text: str | int) -> float:
        """A decimal comma is as good as a point, except in a whole number, where "1,000" is not one."""
        text = str(text)
        if DECIMAL.fullmatch(text) and (not self.whole or text.removeprefix("-").isdecimal()):
            number = int(text) if self.whole else float(text.replace(",", "."))
            if self.low <= number <= self.high:
                return number
        key = "dial-not-whole" if self.whole else "dial-not-in-range"
        raise UserError(key, text=text, low=figure(self.low), high=figure(self.high))

    def form(self, title: str, action: str, option: str, current: float | None) -> Form:
        label = words("dial-label", low=figure(self.low), high=figure(self.high))
        return Form(title, action, [Field(option, label, "" if current is None else figure(current), long=False)])


def figure(number: float) -> str:
    """As it would be typed: the catalogue's own numbers are grouped and rounded."""
    return f"{number:.9g}"


def handle(*parts: str) -> str:
    """Stands for texts that could be too long for a button."""
    return "#" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


class Pick(NamedTuple, Generic[T]):
    thing: T
    label: str
    value: str  # Short enough for a button.
    names: Sequence[str]  # What people may type. The first is what completion spells.

    def choice(self) -> Choice:
        return Choice(excerpt(self.label, 100), self.value, self.names[0])


def loose(name: str) -> str:
    """So that "Top P", "top_p" and "top-p" are one name."""
    return fold(re.sub(r"[-_]", " ", name))


def chosen(values: Mapping[str, T], text: str) -> T:
    for name, value in values.items():
        if loose(name) == loose(text):
            return value
    raise UserError("error-not-a-choice", text=text, choices=", ".join([*values, DEFAULT]))


class Picker(Finder, Generic[T]):
    def __init__(self, unknown: str) -> None:
        self._unknown = unknown

    @abstractmethod
    async def picks(self, viewer: Viewer) -> Sequence[Pick[T]]: ...

    async def find(self, viewer: Viewer, text: str) -> T | None:
        picks = await self.picks(viewer)
        named = (pick.thing for pick in picks if loose(text) in map(loose, pick.names))
        return next((pick.thing for pick in picks if pick.value == text), next(named, None))

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        picks = await self.picks(viewer)
        found = [pick for pick in picks if any(loose(typed) in loose(name) for name in (pick.label, *pick.names))]
        return [pick.choice() for pick in found[:SUGGESTIONS]]

    def missing(self, text: str) -> UserError:
        return UserError(self._unknown, name=text)
