"""Which nodes bear on the latest lines: those that are named, those that match, and their neighbours."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from zlib import crc32

import numpy as np

from innkeep.core.memory.graph import Graph, Node
from innkeep.core.memory.recall.corpus import Corpus, Hits, Part, best, digest_of
from innkeep.core.memory.recall.found import FoundNode, Why
from innkeep.core.memory.recall.probe import Probe
from innkeep.core.memory.recall.words import stems_of, terms_of

BUCKET = 1024  # Nodes, at most on average. One that changes has only its bucket indexed again.
LONGEST_NAME = 8  # Words, or Chinese characters.
CANDIDATES = 48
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
    shelf: NodeShelf, graph: Graph, probe: Probe, wanted: Callable[[Node], bool], count: int
) -> list[FoundNode]:
    """The shelf may be of an older graph. Only what is in this one is returned."""
    named = probe.weighed_terms((" ".join(names), weight) for weight, names in probe.subjects)
    hits = shelf.corpus.hits(probe.terms | named)
    scores: dict[Node, float] = defaultdict(float)
    reasons: dict[Node, FoundNode] = {}
    places: dict[Node, int] = {}
    for place, score, why in _matches(shelf.corpus, hits, probe, max(CANDIDATES, count)):
        if node := graph.nodes.get(shelf.ids[place]):
            scores[node], reasons[node], places[node] = score, FoundNode(node, why), place
    for node, (weight, name) in probe.named.items():
        scores[node] += NAMED * weight**0.5
        reasons[node] = FoundNode(node, Why.NAMED, name)
    for seed, score in nlargest(SEEDS, scores.items(), key=itemgetter(1)):
        for other in dict.fromkeys(other for _, other in islice(graph.neighbours(seed), LINKS)):
            scores[other] += LINKED * score
            reasons.setdefault(other, FoundNode(other, Why.LINKED, seed.label))
    newest = max([1, *(node.last for node in scores)])
    ranked = nlargest(count, filter(wanted, scores), key=lambda node: scores[node] + RECENT * node.last / newest)
    return [
        FoundNode(node, Why.WORDS, probe.spell(hits.terms_in(places[node])))
        if reasons[node].why is Why.WORDS
        else reasons[node]
        for node in ranked
    ]


def _matches(corpus: Corpus, hits: Hits, probe: Probe, count: int) -> Iterator[tuple[int, float, Why]]:
    words = hits.totals(len(corpus))
    by_words = best(words, count)
    pool = np.union1d(by_words, corpus.shortlist(probe.vector, np.ones(len(corpus), bool), by_words))
    meaning = corpus.meaning(probe.vector, pool, words[pool])
    scores = WORDS * words[pool] + MEANING * meaning.clip(0)
    for at in np.sort(best(scores, 2 * count)).tolist():
        if words[pool[at]] or meaning[at] >= ALIKE:
            yield int(pool[at]), float(scores[at]), Why.WORDS if words[pool[at]] else Why.MEANING
