"""A node while entries are being added up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from innkeep.core.formats.memory_schemas import ALIASES
from innkeep.core.library.documents import fold
from innkeep.core.memory.graph import Edge, Node, Source
from innkeep.core.memory.operations import Correction, Write

MOST_ADDITIONS = 6  # In one column. The oldest but the first give way, for the first tends to say who someone is.
MOST_ALIASES = 12
UNCORRECTED = Correction.model_construct(id="", type="")


@dataclass(eq=False)
class Draft:
    """It names its links and children by id. With no cycle among them, a graph is freed as soon as it is dropped."""

    id: str
    type: str
    title: str
    order: int
    aliases: list[str] = field(default_factory=list)
    values: dict[str, list[tuple[int, str]]] = field(default_factory=dict)  # By column, each with its depth.
    sources: list[Source] = field(default_factory=list)
    links: dict[Edge, None] = field(default_factory=dict)
    level: int = 0
    parent: "Draft | None" = None
    children: dict[str, str] = field(default_factory=dict)  # The digests that were summed up, by id.
    corrections: dict[int, Correction] = field(default_factory=dict)  # By their order.
    said: Correction = UNCORRECTED  # What they come to.
    forgotten: bool = False
    corrected: frozenset[str] = frozenset()

    def write(self, write: Write, source: Source) -> None:
        if source.last >= 0 and source not in self.sources[-1:]:
            self.sources.append(source)
        for column, value in write.fields.items():
            self.values[column] = [(source.last, value)]
        for column, value in write.additions.items():
            kept = [each for each in self.values.get(column, ()) if fold(each[1]) not in fold(value)]
            self.values[column] = kept[:1] + [*kept[1:], (source.last, value)][1 - MOST_ADDITIONS :]

    def call(self, name: str) -> None:
        if len(self.aliases) < MOST_ALIASES and fold(name) not in map(fold, (self.title, *self.aliases)):
            self.aliases.append(name)

    def absorb(self, other: "Draft") -> None:
        """Where both say something, the newer word stands."""
        for name in (other.title, *other.aliases):
            self.call(name)
        for column, values in other.values.items():
            self.values[column] = max(self.values.get(column, values), values, key=lambda each: each[-1][0])
        self.sources = sorted({*self.sources, *other.sources}, key=lambda source: source.first)
        self.correct(other.corrections)

    def correct(self, corrections: Mapping[int, Correction]) -> None:
        if not corrections:
            return
        self.corrections |= corrections
        said = UNCORRECTED
        for _, each in sorted(self.corrections.items()):
            if each.releases or each.forgets_up_to is not None:
                said = said.model_copy(
                    update={"fields": {}, "aliases": None, "creates": said.creates and each.releases}
                )
            changes = each.model_dump(exclude_defaults=True) | {"fields": said.fields | each.fields}
            said = said.model_copy(update=changes)
        # A summary is forgotten by forgetting what it sums up.
        self.said, self.forgotten = said, said.forgets_up_to is not None and not said.creates and not self.level
        self.corrected = frozenset(said.fields if said.aliases is None else [*said.fields, ALIASES])

    def node(self, known: Mapping[str, "Draft"]) -> Node:
        said = self.said
        after = -math.inf if said.forgets_up_to is None else said.forgets_up_to
        fields = {name: "; ".join([text for at, text in each if at > after]) for name, each in self.values.items()}
        return Node(
            self.id,
            self.type,
            said.title or self.title,
            tuple(self.aliases) if said.aliases is None else said.aliases,
            {column: value for column, value in (fields | said.fields).items() if value},
            tuple(self.sources),
            tuple([edge for edge in self.links if not known[edge.other(self.id)].forgotten]),
            self.level,
            self.parent.id if self.parent else None,
            tuple(self.children),
            bool(said.pinned),
            self.corrected,
            self.order,
        )
