"""The graph, or one node's surroundings, as boxes and arrows."""

import itertools
from collections.abc import Iterator, Sequence

from innkeep.core.drawing import graphs
from innkeep.core.drawing.style import GREEN, ORANGE, PINK, SKY, VIOLET, YELLOW
from innkeep.core.formats.memory_schemas import STATUS, Schema
from innkeep.core.memory.compression import is_closed
from innkeep.core.memory.graph import Graph, Node
from innkeep.core.memory.tally import SYMMETRIC

MOST_BOXES, MOST_ARROWS = 24, 40  # More than these cannot be read on a phone.
COLOURS = (SKY, ORANGE, PINK, GREEN, YELLOW, VIOLET)
PLAIN = ("involved_in", "occurred_at", "advances")  # Their ends' types say it all, so they bear no label.


def overview(graph: Graph, schema: Schema) -> list[Node]:
    """The types take turns, each with its best connected and newest nodes."""
    tops = graph.tops()
    ranked = (sorted((node for node in tops if node.type == kind.id), key=_prominence) for kind in schema.types)
    return [node for turn in itertools.zip_longest(*ranked) for node in turn if node][:MOST_BOXES]


def surroundings(graph: Graph, centre: Node) -> list[Node]:
    """Its children, its parent, and then its neighbours: first the named ones, then the newest."""
    family = [graph.nodes[each] for each in (*centre.children, centre.parent) if each]
    near = sorted((other for _, other in graph.neighbours(centre)), key=lambda other: not other.title)
    return [*dict.fromkeys([centre, *family, *near])][:MOST_BOXES]


def picture(graph: Graph, schema: Schema, nodes: Sequence[Node], title: str) -> graphs.Graph:
    arrows = sorted(dict.fromkeys(_arrows(graph, nodes)), key=lambda arrow: not (arrow.label or arrow.aside))
    return graphs.Graph([_box(node, schema) for node in nodes], arrows[:MOST_ARROWS], title, "web")


def _prominence(node: Node) -> tuple[bool, int, int, int]:
    return not node.pinned, -node.level, -len(node.edges) if node.title else 0, -node.last


def _box(node: Node, schema: Schema) -> graphs.Box:
    kind = schema.by_id.get(node.type)
    colour = COLOURS[schema.types.index(kind) % len(COLOURS)] if kind else VIOLET
    about = " · ".join(filter(None, (kind.name if kind else node.type, node.title and node.fields.get(STATUS))))
    notes = [about, *filter(None, [", ".join(node.aliases)])]
    return graphs.Box(node.id, node.label, notes, colour, dashed=bool(node.title) and is_closed(node))


def _arrows(graph: Graph, nodes: Sequence[Node]) -> Iterator[graphs.Arrow]:
    """A hidden child's edges are drawn on the nearest summary that is in the picture."""
    drawn = {node.id for node in nodes}

    def box_of(node_id: str | None) -> str | None:
        while node_id and node_id not in drawn:
            node_id = graph.nodes[node_id].parent
        return node_id

    for node in nodes:
        if node.parent in drawn:
            yield graphs.Arrow(node.parent, node.id, aside=True)
        for edge in reversed(node.edges):
            if (tail := box_of(edge.source)) and (head := box_of(edge.target)) and tail != head:
                label = "" if edge.relation in PLAIN else edge.relation.replace("_", " ")
                yield graphs.Arrow(tail, head, label, mutual=edge.relation in SYMMETRIC)
