"""From what a model proposes to operations. Each row stands or falls alone, so nonsense costs only itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from innkeep.core.formats.loose import mapping, text, texts
from innkeep.core.formats.memory_schemas import ALIASES, NodeType, Schema
from innkeep.core.library.documents import fold
from innkeep.core.memory.graph import Graph, Node, name_id, short_digest
from innkeep.core.memory.mentions import Passage, marks
from innkeep.core.memory.operations import Link, Needs, Operation, Write
from innkeep.core.store.tables import Json

LINKS = "links"
RELATIONS = (
    *("related", "partner_of", "family_of", "allied_with", "hostile_to", "mentor_of", "sworn_to", "debt_owed_to"),
    *("deceiving", "involved_in", "located_at"),
)
LONGEST_NAME, LONGEST_VALUE = 80, 700
PLACEHOLDERS = frozenset(("n/a", "null", "unknown", "unchanged", "not mentioned", "not specified", "string"))
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
SEPARATORS = re.compile("[,;|，；、]")
SENTENCE = re.compile(r"(?:\S+ ){3}.*[.!?]$|[。！？]")  # A weak model gives one for a name.
PLACES = "location_state"


def most_rows(kind: NodeType) -> int:
    """Of one type, from one batch. Rows without a name add up, and each sixth costs a summary."""
    return 8 if kind.has_aliases else 3 if kind.key else 2


def tidy(value: Any, longest: int = LONGEST_VALUE) -> str:
    """One line of text, or nothing if it says nothing."""
    line = " ".join(UNPRINTABLE.sub(" ", "; ".join(texts(value)) if isinstance(value, list) else text(value)).split())
    if fold(line) in PLACEHOLDERS or not any(map(str.isalnum, line)):
        return ""
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def names_in(value: Any) -> tuple[str, ...]:
    names = (tidy(name, LONGEST_NAME) for each in texts(value) for name in SEPARATORS.split(each))
    return tuple(dict.fromkeys(filter(None, names)))


@dataclass(frozen=True)
class Reading:
    schema: Schema
    key: str  # Rows without a name are numbered under it, so that corrections find them again after a second reading.
    passage: Passage
    graph: Graph
    shown: Sequence[Node]  # The nodes whose names the model was given.
    speakers: Sequence[str]

    def operations(self, answer: Any) -> list[Operation]:
        """Raises ValueError, in words for the model, if the answer as a whole is of no use."""
        if not mapping(answer).keys() & self.schema.by_id.keys():
            raise ValueError(f"it must be an object with the lists {', '.join(self.schema.by_id)}")
        writes: list[Write] = []
        for kind in self.schema.types:
            rows = [write for at, row in enumerate(_rows(answer.get(kind.id))) if (write := self._write(kind, row, at))]
            if kind.every_batch and not rows:
                raise ValueError(f"{kind.id} needs one row whose {kind.key or kind.main} is taken from the excerpt")
            if not kind.key:
                rows = [*{each.fields.get(kind.main or ""): each for each in rows}.values()]
            writes += rows[: most_rows(kind)]
        named = [(node.id, node.type, node.names) for node in self.shown]
        named += [(write.id, write.type, (write.title, *write.aliases)) for write in writes if write.title]
        return [*writes, *self._mentions(writes, named), *self._ties(_rows(answer.get(LINKS)), named)]

    def _write(self, kind: NodeType, row: Json, number: int) -> Write | None:
        values = {column: value for column in kind.fields if (value := _value(kind, column, row.get(column)))}
        if not kind.key:
            if not all(values.get(column) for column in kind.fields if column in (kind.main, *kind.required)):
                return None
            new_id = short_digest(kind.id, self.key, number)
            return Write(id=new_id, type=kind.id, fields=values, needs=self._needs(*values.values()))
        title = tidy(row.get(kind.key), LONGEST_NAME)
        known = self.graph.find(name_id(kind.id, title)) in self.shown
        grounded = known or self._is_speaker(title) or (self.passage.hints_at(title) and not SENTENCE.search(title))
        if not title or (kind.has_aliases and not grounded):
            return None
        if not (values or known or kind.has_aliases or not kind.fields):
            return None
        aliases = self._aliases(kind, title, row.get(ALIASES)) if kind.has_aliases else ()
        return Write(
            id=name_id(kind.id, title),
            type=kind.id,
            title=title,
            aliases=aliases,
            fields={column: value for column, value in values.items() if column not in kind.growing},
            additions={column: value for column, value in values.items() if column in kind.growing},
            needs=self._needs(title, *aliases, *values.values()),
        )

    def _is_speaker(self, name: str) -> bool:
        return fold(name) in map(fold, self.speakers)

    def _aliases(self, kind: NodeType, title: str, proposed: Any) -> tuple[str, ...]:
        """An alias can merge two nodes, so it must be in the text, and two who both speak are never one."""
        speakers, kept = self._speakers_called(kind, title), []
        for alias in names_in(proposed):
            also = self._speakers_called(kind, alias)
            if self.passage.uses(alias) and fold(alias) != fold(title) and (not speakers or also <= speakers):
                kept.append(alias)
                speakers |= also
        return tuple(kept)

    def _speakers_called(self, kind: NodeType, name: str) -> set[str]:
        node = self.graph.find(name_id(kind.id, name))
        return {fold(each) for each in (name, *(node.names if node else ())) if self._is_speaker(each)}

    def _needs(self, *written: str) -> Needs:
        """The names on record from which a word was taken that the excerpt does not have."""
        borrowed = marks(" ".join(written), singles=True) - self.passage.marks
        needs = []
        for node in self.shown:
            ids = {name: name_id(node.type, name) for name in node.names}
            ids = {name: each if self.graph.find(each) is node else node.id for name, each in ids.items()}
            known_by = [each for name, each in ids.items() if self.passage.uses(name)][:1]
            needs += [(each, *known_by) for name, each in ids.items() if marks(name) & borrowed]
        return tuple(needs)

    def _mentions(self, writes: list[Write], named: list[tuple[str, str, tuple[str, ...]]]) -> Iterator[Link]:
        """An event is tied to whom and where it names, and to the threads that moved with it. No model is needed."""
        moved = {write.id for write in writes if write.title and self.schema.by_id[write.type].core}
        for event in (write for write in writes if not write.title):
            said = Passage(" ".join(event.fields.values()))
            for node_id, type_id in {each[:2]: None for each in named if any(map(said.uses, each[2]))}:
                if type_id == PLACES:
                    yield Link(source=event.id, relation="occurred_at", target=node_id)
                elif self.schema.by_id[type_id].has_aliases:
                    yield Link(source=node_id, relation="involved_in", target=event.id)
            yield from (Link(source=event.id, relation="advances", target=each) for each in sorted(moved))

    def _ties(self, rows: list[Json], named: list[tuple[str, str, tuple[str, ...]]]) -> Iterator[Link]:
        ids = {fold(name): node_id for node_id, _, names in named for name in names}
        for row in rows:
            start, end, relation = tidy(row.get("from")), tidy(row.get("to")), text(row.get("relation"))
            source, target = ids.get(fold(start)), ids.get(fold(end))
            if source and target and source != target and relation in RELATIONS:
                ended, needs = row.get("ended") is True, self._needs(start, end)
                yield Link(source=source, relation=relation, target=target, ended=ended, needs=needs)


def _rows(value: Any) -> list[Json]:
    """A lone row may come without its list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)][:50]


def _value(kind: NodeType, column: str, proposed: Any) -> str:
    value = tidy(proposed)
    if choices := kind.choices.get(column):
        return next((choice for choice in choices if fold(choice) == fold(value)), "")
    echo = fold(value) in (fold(column), fold(kind.hints.get(column, "")), fold(kind.hint))
    return "" if echo else value
