"""Reshaping a prompt for models that insist on strict turns."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from innkeep.core.formats.presets import ChatRole
from innkeep.core.prompt.scene import ChatMessage, Image, ToolCall
from innkeep.core.store.tables import Json

OPENING = "[Begin.]"


class Piece(NamedTuple):
    at: int  # Its message's index in the request; -1 for our own words.
    text: str


@dataclass
class Run:
    """Neighbouring messages of one role."""

    role: ChatRole
    pieces: list[Piece] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    calls: Sequence[ToolCall] = ()  # They end an assistant's run,
    sealed: Json | None = None
    results: Sequence[ToolCall] = ()  # and open the user's that follows it.

    @property
    def only_results(self) -> bool:
        return bool(self.results) and not (self.pieces or self.images)

    @property
    def text(self) -> str:
        return "\n\n".join(piece.text for piece in self.pieces)


def strict_turns(messages: Sequence[ChatMessage]) -> list[Run]:
    """At most one system run, then user and assistant in turn, with the user first. Names move into the text."""
    runs: list[Run] = []
    leading = len(list(itertools.takewhile(lambda message: message.role == "system", messages)))
    for index, message in enumerate(messages):
        if not (message.content.strip() or message.images or message.calls):
            continue
        role = "user" if message.role == "system" and index >= leading else message.role
        if not runs or runs[-1].role != role:
            runs.append(Run(role))
        runs[-1].pieces += [Piece(index, _signed(message))] if message.content.strip() else []
        runs[-1].images += message.images
        if message.calls:
            runs[-1].calls, runs[-1].sealed = message.calls, message.sealed
            runs.append(Run("user", results=message.calls))
    first = int(bool(runs) and runs[0].role == "system")
    if len(runs) == first or runs[first].role != "user":
        runs.insert(first, Run("user", [Piece(-1, OPENING)]))
    return runs


def _signed(message: ChatMessage) -> str:
    name = (message.name or "").removeprefix("example_")
    if not name or message.content.startswith(f"{name}:"):
        return message.content
    return f"{name}: {message.content}"
