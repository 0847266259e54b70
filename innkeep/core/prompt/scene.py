"""What a prompt is made from, and what it comes out as."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from innkeep.core.formats.cards import Card
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import ChatRole, Preset, Samplers
from innkeep.core.lore.book import Book
from innkeep.core.store.tables import Json, Role


class Action(StrEnum):
    REPLY = "reply"
    SWIPE = "swipe"
    CONTINUE = "continue"


class Line(NamedTuple):
    """A message of the story."""

    depth: int
    role: Role
    name: str
    text: str


@dataclass(frozen=True)
class Scene:
    card: Card
    books: Sequence[Book]
    persona: Persona
    preset: Preset
    history: Sequence[Line]  # Oldest first. On a swipe it ends before the reply; on a continue, with it.
    context: int
    action: Action = Action.REPLY
    hint: str = ""
    state: Json = field(default_factory=dict)  # The snapshot that the previous reply left.


class ChatMessage(NamedTuple):
    role: ChatRole
    content: str
    name: str | None = None


@dataclass(frozen=True)
class Request:
    messages: Sequence[ChatMessage]
    max_tokens: int
    samplers: Samplers
    stops: Sequence[str] = ()


@dataclass(frozen=True)
class Prompt:
    request: Request
    state: Json  # The snapshot to store on the reply.
