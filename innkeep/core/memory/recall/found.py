"""What recall is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph, Node
from innkeep.core.prompt.scene import Line

ENDLESS = 2**31 - 1  # A depth past any story's end.


@dataclass(frozen=True)
class Query:
    chat_id: int
    ticket: Ticket  # Who pays, if embeddings come from a backend.
    lines: Sequence[Line]  # The story's latest, oldest first.
    below: int  # Where the window starts. Only messages of less depth are looked for.
    viewpoint: Viewpoint = ALOUD
    graph: Graph = field(default_factory=Graph)  # As that viewpoint knows it.
    wanted: Callable[[Node], bool] = lambda _: True  # False for a node that the prompt holds anyway.


class Why(StrEnum):
    NAMED = "named"  # The recent lines use its title or an alias.
    WORDS = "words"
    MEANING = "meaning"
    LINKED = "linked"  # It has an edge to a node that was named or matched.
    BESIDE = "beside"  # A message next to one that matched.
    DATE = "date"  # It was said on a date that the recent lines name.
    CHOSEN = "chosen"  # By the recall model.


class FoundNode(NamedTuple):
    node: Node
    why: Why  # The strongest reason.
    detail: str = ""  # The name that was used, the words in common, or the label of the linked node.


class Ref(NamedTuple):
    """Where a quotation is. It can be kept, since it holds none of the words."""

    message: int  # Below zero, part of a whisper.
    version: int
    start: int
    end: int


class FoundMessage(NamedTuple):
    ref: Ref
    depth: int
    name: str
    text: str  # Verbatim. Of a long message, the part that matched.
    why: Why = Why.WORDS
    detail: str = ""
    whisperer: str | None = None  # If it is part of a whisper: the person whose whisper it is.


@dataclass(frozen=True)
class Recalled:
    """Best first."""

    nodes: Sequence[FoundNode] = ()
    messages: Sequence[FoundMessage] = ()
    complete: bool = True  # False if some of the story's words could not be indexed in time.
