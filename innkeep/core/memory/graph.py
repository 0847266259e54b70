"""The memory graph as someone knows it. These values never change, so any thread may read them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from innkeep.core.library.documents import fold
from innkeep.core.text.digests import digest


def short_digest(*parts: object) -> str:
    return digest(repr(parts), 6)


def name_id(type_id: str, name: str) -> str:
    """The id of the node that was first known by that name. Its other names' ids lead to it too."""
    return short_digest(type_id, fold(name))


class Source(NamedTuple):
    """The depths of the messages that something was learnt from, and the seats that witnessed them."""

    first: int
    last: int
    witnesses: tuple[str, ...] | None = None


class Edge(NamedTuple):
    source: str
    relation: str
    target: str

    def other(self, node_id: str) -> str:
        return self.target if self.source == node_id else self.source


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    type: str
    title: str  # Empty for what has no name, such as an event.
    aliases: tuple[str, ...]
    fields: Mapping[str, str]  # By column, apart from the title and the aliases.
    sources: tuple[Source, ...]  # Oldest first. What a player added has none.
    edges: tuple[Edge, ...] = ()  # In both directions, oldest first.
    level: int = 0  # Above 0, it is a summary of its children.
    parent: str | None = None
    children: tuple[str, ...] = ()
    pinned: bool = False
    corrected: frozenset[str] = frozenset()  # The columns that a player has set, which extraction leaves alone.
    order: int = 0  # Among the nodes that begin at the same message.

    @property
    def first(self) -> int:
        return self.sources[0].first if self.sources else -1

    @property
    def last(self) -> int:
        return self.sources[-1].last if self.sources else -1

    @property
    def names(self) -> tuple[str, ...]:
        return (self.title, *self.aliases) if self.title else ()

    @property
    def label(self) -> str:
        return self.title or next(iter(self.fields.values()), self.type)

    @cached_property
    def text(self) -> str:
        """All that it says, to be searched."""
        return ". ".join([*self.names, *self.fields.values()])

    @cached_property
    def digest(self) -> str:
        return short_digest(self.title, sorted(self.fields.items()))


def story_order(node: Node) -> tuple[int, int]:
    return node.first, node.order


@dataclass(frozen=True, eq=False)
class Graph:
    """A new one is made whenever memory changes. A node that did not change is the same object in both."""

    nodes: Mapping[str, Node] = field(default_factory=dict)  # By id, hidden children included.
    _ids: Mapping[str, str] = field(default_factory=dict)  # From the id of any name to its node's.

    def find(self, any_id: str) -> Node | None:
        return self.nodes.get(self._ids.get(any_id, any_id))

    @cached_property
    def pinned(self) -> list[Node]:
        return sorted((node for node in self.nodes.values() if node.pinned), key=story_order)

    def tops(self) -> list[Node]:
        """The nodes that no summary hides, in the story's order."""
        return sorted((node for node in self.nodes.values() if node.parent is None), key=story_order)

    def top_of(self, node: Node) -> Node:
        while node.parent:
            node = self.nodes[node.parent]
        return node

    def leaves(self, node: Node) -> Iterator[Node]:
        if not node.children:
            yield node
        for child in node.children:
            yield from self.leaves(self.nodes[child])

    def neighbours(self, node: Node) -> Iterator[tuple[Edge, Node]]:
        """Newest first. A main character has thousands, so take only as many as are needed."""
        return ((edge, self.nodes[edge.other(node.id)]) for edge in reversed(node.edges))
