"""The graph in Luker's spelling, out and in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import jsonpatch
import jsonpointer
from pydantic import Field, ValidationError

from innkeep.core.formats.lenient import Options, Texts, View, bad_field
from innkeep.core.formats.loose import mapping, objects
from innkeep.core.formats.memory_schemas import ALIASES, Schema
from innkeep.core.memory.corrections import LONGEST_TEXT
from innkeep.core.memory.graph import Graph, Node, Source, name_id, short_digest, story_order
from innkeep.core.memory.operations import Entry, Link, Operation, Rollup, Write
from innkeep.core.memory.outline import Outline
from innkeep.core.memory.proposals import LONGEST_NAME, names_in, tidy
from innkeep.core.memory.tables import cells
from innkeep.core.memory.tally import Tally
from innkeep.core.store.tables import Json
from innkeep.core.store.tables.anchored import NOWHERE
from innkeep.core.store.tables.memory import Origin
from innkeep.errors import UserError

MOST_NODES, MOST_LEVELS = 100_000, 20
INTERNAL = ("contains", "semantic_contains")


class LukerNode(Options):
    type: str
    title: str = ""
    fields: Json = Field(default_factory=dict)
    seq: int = Field(0, alias="seqTo", ge=0)
    parent: str = Field("", alias="parentId")
    children: Texts = Field((), alias="childrenIds")
    archived: bool = False


class LukerEdge(Options):
    source: str = Field("", alias="from")
    target: str = Field("", alias="to")
    type: str = "related"


class Store(View):
    nodes: dict[str, LukerNode] = Field(max_length=MOST_NODES)
    edges: list[LukerEdge] = Field(default_factory=list, max_length=MOST_NODES * 10)

    @property
    def reach(self) -> int:
        return max((node.seq for node in self.nodes.values()), default=0)


def read_store(value: Any, story: Outline) -> Store:
    """From an exported graph, or from the log that Luker keeps beside a chat."""
    body = mapping(value)
    if "commits" in body:
        body = _replayed(objects(body["commits"]), story)
    if "nodes" not in body:
        raise UserError("memory-old-log" if "opLog" in body else "memory-not-a-graph")
    try:
        return Store.model_validate(body)
    except ValidationError as error:
        raise bad_field(error) from None


def _replayed(commits: list[Json], story: Outline) -> Json:
    state: Any = {}
    for number, commit in enumerate(commits, 1):
        if not isinstance(floor := commit.get("floor"), int) or story.swipes.get(floor) != commit.get("swipeId", 0):
            continue
        steps = [each for each in objects(commit.get("patches")) if each.get("op") != "test"]
        try:
            if any(each.get("op") == "copy" for each in steps):  # Luker writes none, and each could double the size.
                raise ValueError
            state = jsonpatch.apply_patch(state, steps, in_place=True)
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, ValueError, TypeError, LookupError):
            raise UserError("memory-bad-log", number=number) from None
    return mapping(state)


def entries_of(store: Store, schema: Schema, story: Outline | None) -> list[Entry]:
    """Each node hangs on the messages up to the reply that last changed it. Without a `story`, on none."""
    nodes = {key: node for key, node in store.nodes.items() if node.parent or not node.archived}
    leaves = sorted(((key, node) for key, node in nodes.items() if not node.children), key=lambda pair: pair[1].seq)
    writes = {key: write for key, node in leaves if (write := _write(key, node, schema))}
    batches: dict[int, list[Operation]] = defaultdict(list)
    for key, write in writes.items():
        batches[nodes[key].seq if story else 0].append(write)
    for edge in store.edges:
        if edge.source in writes and edge.target in writes and edge.type not in INTERNAL:
            relation = tidy(edge.type, LONGEST_NAME) or "related"
            link = Link(source=writes[edge.source].id, relation=relation, target=writes[edge.target].id)
            batches[max(nodes[edge.source].seq, nodes[edge.target].seq) if story else 0].append(link)
    entries: list[Entry] = []
    first = 0
    for seq, operations in sorted(batches.items()):
        source = story.source(first, story.replies[seq - 1]) if story and seq else Source(NOWHERE, NOWHERE)
        entries.append(Entry(len(entries), Origin.EXTRACTION, source, operations))
        first = source.last + 1
    ids = {key: write.id for key, write in writes.items()}
    return [*entries, *_rollups(nodes, ids, schema, Tally(entries))]


def _write(key: str, node: LukerNode, schema: Schema) -> Write | None:
    kind = schema.by_id.get(node.type)
    column = kind.key if kind else "title"
    title = tidy(node.fields.get(column) or node.title, LONGEST_NAME) if column else ""
    others = {name: each for name, each in node.fields.items() if not title or name not in (column, ALIASES)}
    fields = {tidy(name): value for name, each in others.items() if (value := tidy(each, LONGEST_TEXT))}
    node_id = name_id(node.type, title) if title else short_digest(key, fields)
    aliases = names_in(node.fields.get(ALIASES)) if title else ()
    return (
        Write(id=node_id, type=tidy(node.type), title=title, aliases=aliases, fields=fields)
        if title or fields
        else None
    )


def _rollups(nodes: Mapping[str, LukerNode], ids: dict[str, str], schema: Schema, tally: Tally) -> Iterator[Entry]:
    """Level by level, since each names what its children say. One that lacks a child is left out."""
    for _ in range(MOST_LEVELS):
        level, graph = [], tally.graph
        for key, node in nodes.items():
            children = [child for each in node.children if (child := graph.find(ids.get(each, "")))]
            if key in ids or len(children) < max(len(node.children), 1) or not (said := _write(key, node, schema)):
                continue
            ids[key] = short_digest(key, node.children)
            digests, height = {each.id: each.digest for each in children}, max(each.level for each in children) + 1
            rollup = Rollup(
                id=ids[key], type=said.type, title=said.title, fields=said.fields, level=height, children=digests
            )
            source = Source(min(each.first for each in children), max(each.last for each in children))
            level.append(Entry(0, Origin.COMPRESSION, source, [rollup]))
        if not level:
            return
        tally.extend(level)
        yield from level


def write_store(graph: Graph, schema: Schema, story: Outline) -> Json:
    nodes = sorted(graph.nodes.values(), key=lambda node: (node.level, story_order(node)))
    ids = {node.id: f"n_{number}" for number, node in enumerate(nodes, 1)}
    edges = [
        {"from": ids[edge.source], "to": ids[edge.target], "type": edge.relation}
        for node in nodes
        for edge in node.edges
        if edge.source == node.id
    ]
    reach = story.replies_up_to(max((node.last for node in nodes), default=NOWHERE))
    written = {ids[node.id]: _written(node, ids, schema, story) for node in nodes}
    counters = {"nodeSeq": len(nodes)} | dict.fromkeys(("seqCounter", "appliedSeqTo", "loggedSeqTo"), reach)
    return {"nodes": written, "edges": edges, **counters}


def _written(node: Node, ids: Mapping[str, str], schema: Schema, story: Outline) -> Json:
    kind = schema.by_id.get(node.type)
    return {
        "id": ids[node.id],
        "type": node.type,
        "level": "semantic",
        "title": node.title or f"Summary {ids[node.id].removeprefix('n_')}",
        "fields": {**node.fields, **(cells(kind, node) if kind else {})},
        "seqTo": story.replies_up_to(node.last),
        "parentId": ids[node.parent] if node.parent else "",
        "childrenIds": [ids[child] for child in node.children],
        "semanticDepth": node.level,
        "semanticRollup": bool(node.level),
        "archived": False,
    }
