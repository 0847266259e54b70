"""Which nodes bear on the latest lines: those that are named, those that match, and their neighbours."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from zlib import crc32

import numpy as np

from innkeep.core.memory.graph import Graph, Node
from innkeep.core.memory.recall.corpus import Corpus, Part, best, digest_of, scaled
from innkeep.core.memory.recall.found import FoundNode, Why
from innkeep.core.memory.recall.probe import Probe
from innkeep.core.memory.recall.words import stems_of, terms_of

BUCKET = 256  # Nodes, at most on average. One that changes has only its bucket indexed again.
LONGEST_NAME = 8  # Words, or Chinese characters.
CANDIDATES = 48  # By words, and as many by meaning.
SEEDS, LINKS = 6, 12  # How many of the best nodes pass on some of their score, and to how many neighbours each.
NAMED, WORDS, MEANING, LINKED, RECENT = 4.0, 2.0, 0.45, 0.3, 0.4
ALIKE = 1.0  # Standard deviations.


class Bucket:
    def __init__(self, nodes: list[Node]) -> None:
        self.ids, self.texts = [node.id for node in nodes], [node.text for node in nodes]
        self.part = Part(self.texts, map(digest_of, self.texts))
        self.names = [(_key(name), node.id, name) for node in nodes for name in node.names]


class NodeShelf:
    """One graph's nodes. It never changes, so any thread may search it."""

    def __init__(self, graph: Graph, old: "NodeShelf | None" = None) -> None:
        count = 1 << (len(graph.nodes) // BUCKET).bit_length()
        groups: list[list[Node]] = [[] for _ in range(count)]
        for node in graph.nodes.values():
            groups[crc32(node.id.encode()) % count].append(node)
        kept = {(*each.ids, *each.texts): each for each in old.buckets} if old else {}
        self.graph = graph
        self.buckets: list[Bucket] = [
            kept.get((*(node.id for node in nodes), *(node.text for node in nodes))) or Bucket(nodes)
            for nodes in groups
        ]
        self.corpus = Corpus([each.part for each in self.buckets])
        self.ids = [node_id for each in self.buckets for node_id in each.ids]
        self._names: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for key, node_id, name in (named for each in self.buckets for named in each.names):
            self._names[key].append((node_id, name))

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.corpus.parts) + 1000 * len(self.ids)  # With the nodes that it keeps.

    def digests_beyond(self, others: Sequence["NodeShelf"]) -> list[int]:
        """Of the texts that none of the others has."""
        kept = np.concatenate([part.digests for other in others for part in other.corpus.parts])
        return [*map(int, np.setdiff1d(np.concatenate([part.digests for part in self.corpus.parts]), kept))]

    def named_in(self, graph: Graph, text: str) -> Iterator[tuple[Node, str]]:
        """Each node of that graph, with the name that the text uses."""
        stems = stems_of(text)
        for start in range(len(stems)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(stems)) + 1):
                for node_id, name in self._names.get(" ".join(stems[start:end]), ()):
                    # Will, whose name is also an empty word, is named only with his capital.
                    if (node := graph.nodes.get(node_id)) and name in node.names and (terms_of(name) or name in text):
                        yield node, name


def _key(name: str) -> str:
    return " ".join(stems_of(name)[:LONGEST_NAME]).removeprefix("the ")


def rank_nodes(
    shelf: NodeShelf,
    graph: Graph,
    probe: Probe,
    wanted: Callable[[Node], bool],
    count: int,
) -> list[FoundNode]:
    """The shelf may be of an older graph. Only what is in this one is returned."""
    reasons: dict[Node, dict[Why, tuple[float, str]]] = defaultdict(dict)
    for node, (weight, name) in probe.named.items():
        reasons[node][Why.NAMED] = NAMED * weight**0.5, name
    for node_id, why, score, detail in _matches(shelf, probe, max(CANDIDATES, count)):
        if matched := graph.nodes.get(node_id):
            reasons[matched][why] = score, detail
    newest = max([1, *(node.last for node in reasons)])

    def total(node: Node) -> float:
        return sum(score for score, _ in reasons[node].values()) + RECENT * min(1, node.last / newest)

    for score, seed in [(total(node), node) for node in sorted(reasons, key=total, reverse=True)[:SEEDS]]:
        for _, other in islice(graph.neighbours(seed), LINKS):
            reasons[other].setdefault(Why.LINKED, (LINKED * score, seed.label))
    found = []
    for node in islice(filter(wanted, sorted(reasons, key=total, reverse=True)), count):
        why = Why.NAMED if node in probe.named else max(reasons[node], key=reasons[node].__getitem__)
        found.append(FoundNode(node, why, reasons[node][why][1]))
    return found


def _matches(shelf: NodeShelf, probe: Probe, count: int) -> Iterator[tuple[str, Why, float, str]]:
    corpus = shelf.corpus
    hits = corpus.hits(probe.terms | probe.weighed_terms((" ".join(names), weight) for weight, names in probe.subjects))
    words = scaled(hits.totals(len(corpus)))
    pool = np.union1d(
        best(words, count), corpus.shortlist(probe.vector, np.ones(len(corpus), bool), np.flatnonzero(words))
    )
    meaning = corpus.meaning(probe.vector, pool, words[pool])
    kept = np.union1d(best(words[pool], count), best(meaning, count))
    table = hits.table(np.arange(len(corpus)), pool[kept])
    for place, alike, weights in zip(pool[kept].tolist(), meaning[kept].tolist(), table.T, strict=True):
        if share := float(words[place]):
            score = WORDS * share + MEANING * max(0, alike)
            yield shelf.ids[place], Why.WORDS, score, probe.spell(hits.terms[weights > 0].tolist())
        elif alike >= ALIKE:
            yield shelf.ids[place], Why.MEANING, MEANING * alike, ""
