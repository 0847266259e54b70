"""Adding entries up to a graph. More can be added, and the latest taken back, at the cost of only what they touch."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from innkeep.core.library.documents import fold
from innkeep.core.memory.drafts import Draft
from innkeep.core.memory.graph import Edge, Graph, Node, Source, name_id
from innkeep.core.memory.operations import Correction, Entry, Link, Needs, Rollup, Write
from innkeep.core.store.tables.memory import Origin

SYMMETRIC = frozenset(("related", "partner_of", "family_of", "allied_with", "hostile_to"))
RECENT = 32  # At least so many entries can be taken back, and they cover some hundreds of messages.

State = dict[str, Any]


class Mark(NamedTuple):
    """A point to go back to."""

    tally: State
    drafts: dict[Draft, State]  # Those that have changed since, as they were.
    entries: list[Entry]  # Added since.


class Tally:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.graph = Graph()
        self.unfounded: dict[int, list[Write | Link]] = {}  # By entry: what built on a name which is gone.
        self._reached, self._order, self._turn = -1, itertools.count(), itertools.count()
        self._known: dict[str, Draft] = {}  # By the id of each name.
        self._ids: dict[str, str] = {}
        self._nodes: dict[str, Node] = {}
        self._touched: dict[Draft, None] = {}
        self._rollups: dict[str, Rollup] = {}  # Those that are not in force.
        self._summed: set[str] = set()  # The ids that any summary names, in force or not.
        self._corrections: dict[str, dict[int, Correction]] = defaultdict(dict)
        self._marks: deque[Mark] = deque(maxlen=2)
        entries = list(entries)
        self._take_corrections([each for each in entries if each.origin is Origin.CORRECTION])
        told = [each for each in entries if each.origin is not Origin.CORRECTION]
        told.sort(key=lambda each: (each.source.last, each.id))
        self._add(told[:-RECENT])
        self.extend(told[-RECENT:])

    def revise(self, gone: set[int], added: list[Entry]) -> bool:
        """Take some entries out, by id, and others in. If it cannot, this sum is spoilt and has to be made again."""
        while gone or not all(map(self.follows, added)):
            if not self._marks:
                return False
            undone = self._go_back()
            added = [each for each in undone if each.id not in gone] + added
            gone = gone - {each.id for each in undone}
        self.extend(added)
        return True

    def follows(self, entry: Entry) -> bool:
        """Whether it can be added to the sum so far."""
        if entry.origin is Origin.CORRECTION:
            return all(isinstance(each, Correction) and self._is_slight(each) for each in entry.operations)
        later = entry.origin is Origin.EXTRACTION and entry.source.first > self._reached
        return later or entry.origin is Origin.COMPRESSION

    def extend(self, entries: list[Entry]) -> None:
        if entries:
            if not self._marks or len(self._marks[-1].entries) >= RECENT:
                self._marks.append(Mark(_state(self), {}, []))
            self._marks[-1].entries.extend(entries)
            self._add(entries)

    def _go_back(self) -> list[Entry]:
        mark = self._marks.pop()
        for thing, state in ((self, mark.tally), *mark.drafts.items()):
            vars(thing).update(state)
        return mark.entries

    def _touch(self, draft: Draft) -> Draft:
        """Before any change to it."""
        if self._marks and draft not in self._marks[-1].drafts:
            self._marks[-1].drafts[draft] = _state(draft)
        self._touched[draft] = None
        return draft

    def _add(self, entries: list[Entry]) -> None:
        for entry in sorted(entries, key=lambda each: (each.source.first, each.id)):
            if entry.origin is Origin.EXTRACTION:
                self._reached = entry.source.last
            for operation in entry.operations:
                if isinstance(operation, Rollup):
                    self._rollups[operation.id] = operation
                    self._summed.update(operation.children)
                elif isinstance(operation, Correction):
                    self._amend(operation)
                elif operation.needs and not self._founded(operation.needs):
                    self.unfounded.setdefault(entry.id, []).append(operation)
                elif isinstance(operation, Write):
                    self._write(operation, entry.source)
                else:
                    self._link(operation)
        self._settle()
        for rollup in sorted(self._rollups.values(), key=lambda each: each.level):
            self._roll_up(rollup)
        self.graph = Graph(dict(self._nodes), dict(self._ids))

    def _is_slight(self, correction: Correction) -> bool:
        """Whether it changes one node and no other: no name, no link, and no summary that stands or falls with it."""
        draft = self._known.get(correction.id)
        names = correction.creates or correction.title is not None or correction.aliases is not None
        if not draft or draft.level or draft.said.forgets_up_to is not None or names:
            return False
        summed_up = correction.fields and any(self._known.get(each) is draft for each in self._summed)
        return not (correction.releases or correction.forgets_up_to is not None or summed_up)

    def _amend(self, correction: Correction) -> None:
        self._touch(self._known[correction.id]).correct({next(self._turn): correction})

    def _take_corrections(self, entries: list[Entry]) -> None:
        corrections = [each for entry in entries for each in entry.operations if isinstance(each, Correction)]
        for correction in corrections:
            self._corrections[correction.id][next(self._turn)] = correction
        for correction in corrections:
            if correction.creates and correction.id not in self._known:
                self._create(correction.id, correction.type, correction.title or "")

    def _create(self, node_id: str, type_id: str, title: str) -> Draft:
        return self._register(node_id, Draft(node_id, type_id, title, next(self._order)))

    def _founded(self, needs: Needs) -> bool:
        found = ({self._known.get(each) for each in group} for group in needs)
        return all(len(drafts) == 1 and None not in drafts for drafts in found)

    def _write(self, write: Write, source: Source) -> None:
        draft = self._touch(self._known.get(write.id) or self._create(write.id, write.type, write.title))
        for alias in write.aliases if draft.said.aliases is None else ():
            draft = self._call(draft, alias)
        if write.aliases and fold(draft.title) in map(fold, write.aliases):  # Its true name has come out.
            draft.aliases = [draft.title, *(each for each in draft.aliases if fold(each) != fold(write.title))]
            draft.title = write.title
        draft.write(write, source)

    def _register(self, any_id: str, draft: Draft) -> Draft:
        """Returns the draft that it has become, since a correction may say that it is another."""
        self._known[any_id], self._ids[any_id] = self._touch(draft), draft.id
        corrections = self._corrections.pop(any_id, {})
        draft.correct(corrections)
        if corrections and draft.title:
            self._touched |= {self._known[edge.other(draft.id)]: None for edge in draft.links}
            for name in filter(None, (draft.said.title, *(draft.said.aliases or ()))):
                draft = self._call(draft, name, insist=True)
        return draft

    def _call(self, draft: Draft, name: str, *, insist: bool = False) -> Draft:
        """Two captains may share an alias. But one who goes by another node's title is that node."""
        draft.call(name)
        other = self._known.get(named := name_id(draft.type, name))
        if other is None:
            return self._register(named, draft)
        same = insist or (fold(other.title) == fold(name) and other.said.aliases is None)
        if same and other is not draft and not (other.forgotten or draft.forgotten):
            return self._merge(other, draft)
        return draft

    def _merge(self, kept: Draft, gone: Draft) -> Draft:
        self._dissolve(gone.parent)
        self._touch(kept).absorb(gone)
        for edge in list(gone.links):
            source, target = self._known[edge.source], self._known[edge.target]
            self._join(source, edge.relation, target, ended=True)
            self._join(kept if source is gone else source, edge.relation, kept if target is gone else target)
        for any_id in [any_id for any_id, draft in self._known.items() if draft is gone]:
            self._known[any_id], self._ids[any_id] = kept, kept.id
        self._nodes.pop(gone.id, None)
        self._touched.pop(gone, None)
        return kept

    def _link(self, link: Link) -> None:
        if (source := self._known.get(link.source)) and (target := self._known.get(link.target)):
            if link.relation in SYMMETRIC:
                self._join(target, link.relation, source, ended=True)
            self._join(source, link.relation, target, ended=link.ended)

    def _join(self, source: Draft, relation: str, target: Draft, *, ended: bool = False) -> None:
        edge = Edge(source.id, relation, target.id)
        for end in (source, target) if source is not target else ():
            self._touch(end).links.pop(edge, None)
            if not ended:
                end.links[edge] = None

    def _roll_up(self, rollup: Rollup) -> None:
        nodes = [self._nodes.get(self._ids.get(child, "")) for child in rollup.children]
        if rollup.id in self._known or [node.digest if node and not node.parent else None for node in nodes] != [
            *rollup.children.values()
        ]:
            return
        children = [self._known[child] for child in rollup.children]
        draft = Draft(rollup.id, rollup.type, rollup.title, min(each.order for each in children), level=rollup.level)
        draft.values = {column: [(-1, value)] for column, value in rollup.fields.items()}
        draft.children = {self._ids[child]: digest for child, digest in rollup.children.items()}
        sources = [source for child in children for source in child.sources]
        draft.sources = [Source(min(s.first for s in sources), max(s.last for s in sources))] if sources else []
        draft.correct(self._corrections.get(rollup.id, {}))
        del self._rollups[rollup.id]
        self._known[rollup.id], self._ids[rollup.id] = self._touch(draft), draft.id
        for child in children:
            self._touch(child).parent = draft
        self._settle()

    def _dissolve(self, summary: Draft | None) -> None:
        """One of its children has changed, so it no longer sums them up."""
        if summary is None:
            return
        self._dissolve(summary.parent)
        for child in summary.children:
            self._touch(self._known[child]).parent = None
        del self._known[summary.id], self._ids[summary.id]
        self._nodes.pop(summary.id, None)
        self._touched.pop(summary, None)

    def _settle(self) -> None:
        """Make the nodes of the drafts that have changed."""
        while self._touched:
            draft, _ = self._touched.popitem()
            node = None if draft.forgotten else draft.node(self._known)
            if draft.parent and draft.parent.children[draft.id] != (node and node.digest):
                self._dissolve(draft.parent)
            elif node:
                self._nodes[draft.id] = node
            else:
                self._nodes.pop(draft.id, None)


def _state(thing: Tally | Draft) -> State:
    held = ((name, each) for name, each in vars(thing).items() if name != "_marks")
    return {name: each.copy() if isinstance(each, dict | list | set) else each for name, each in held}
