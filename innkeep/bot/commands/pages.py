"""Lists in pages, and asking before what cannot be undone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from innkeep.adapters.answers import Answer, Button
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import action
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.store.tables import Document

PAGE_SIZE = 8
MOST_BUTTONS = 10  # Five rows of two.

T = TypeVar("T")
Flag = Annotated[int, HIDDEN]


def rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def grid(buttons: Sequence[Button]) -> list[Sequence[Button]]:
    """Three abreast, or as many more as keep them to five rows of five."""
    return rows(buttons[:25], min(max(math.ceil(len(buttons) / 5), 3), 5))


@dataclass(frozen=True)
class Pages:
    """One page of the list that `command` shows. The command takes `page: int = 1, turned: Flag = 0`."""

    command: str
    total: int
    wanted: int
    turned: int
    values: Mapping[str, str | int | Document] = field(default_factory=dict)  # The command's other options.

    @property
    def count(self) -> int:
        return max(math.ceil(self.total / PAGE_SIZE), 1)

    @property
    def number(self) -> int:
        return min(max(self.wanted, 1), self.count)

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE_SIZE

    def of(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.offset : self.offset + PAGE_SIZE]

    def answer(self, lines: Sequence[str], buttons: Sequence[Button] = ()) -> Answer:
        turns = [
            Button(words(key), action(self.command, **self.values, page=page, turned=1))
            for key, page in (("form-earlier", self.number - 1), ("form-later", self.number + 1))
            if 1 <= page <= self.count
        ]
        footer = [say("form-page", number=self.number, count=self.count)] if turns else []
        return Answer("\n".join([*lines, *footer]), [*rows(buttons, 2), turns], replaces=bool(self.turned))


def confirm(question: str, label: str, agreed: str) -> Answer:
    """`agreed` runs if they agree. Its answer should set `replaces`, which takes the buttons away."""
    return Answer(question, [[Button(label, agreed), Button(words("form-cancel-button"), "dismiss")]])


@command("dismiss", Level.STRANGER, listed=False)
async def dismiss(call: Call) -> Answer:
    return Answer(say("form-cancelled"), replaces=True)
