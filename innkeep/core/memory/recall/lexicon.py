"""The story's words by their meaning, so that a question about a hike also looks for "trail" and "mountains"."""

from collections.abc import Mapping, Sequence

import numpy as np

from innkeep.core.memory.recall.corpus import Corpus, Part, Scores, best, digest_of

MOST = 8  # Kindred words for one query.
KINDRED = 2.0  # Standard deviations, below which a word is no more like the query than others are.
WORTH = 0.15  # Of each further one, against a word that the query itself uses.


class Words(Part):
    """Those that one stretch brings into the story, in one form each."""

    def __init__(self, spelled: Mapping[int, str]) -> None:
        super().__init__([""] * len(spelled), map(digest_of, spelled.values()))
        self.terms = np.fromiter(spelled, np.uint32)


class Lexicon(Corpus):
    def __init__(self, parts: Sequence[Words]) -> None:
        super().__init__([each for each in parts if len(each)])
        self._terms = np.concatenate([np.zeros(0, np.uint32), *(each.terms for each in parts)])

    def kindred(self, query: Scores | None) -> dict[int, float]:
        """Terms, each with its weight."""
        if query is None or not len(self):
            return {}
        near = self.shortlist(query, np.ones(len(self), bool), np.zeros(0, np.intp))
        weights = (WORTH * (self.meaning(query, near, np.zeros(len(near), np.float32)) - KINDRED)).clip(max=1)
        return {int(self._terms[near[at]]): float(weights[at]) for at in best(weights, MOST) if weights[at] > 0}
