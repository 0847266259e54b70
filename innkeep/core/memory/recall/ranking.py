"""Which old passages bear on the latest lines. `docs/recall.md` says what each signal is worth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from innkeep.core.memory.recall.corpus import Mask, Scores, best, scaled
from innkeep.core.memory.recall.found import Ref, Why
from innkeep.core.memory.recall.probe import Probe, calling_names
from innkeep.core.memory.recall.shelves import Shelf
from innkeep.core.memory.recall.words import terms_of

ANCHORS = 48  # The best by words, and as many by meaning. Only they and their surroundings are weighed in full.
NEAR, AROUND, SCENE = 2, 4, 8  # Passages on either side.
BREAK_SECONDS = 3 * 3600  # A longer silence ends a sitting.
ALIKE = 1.5  # Standard deviations. With less, and no word in common, a passage has nothing to do with the lines.
RIVAL = 0.75  # The share of the best match that makes a later passage a likely update of it.

WEIGHTS = {
    "words": 1.5,
    "meaning": 0.45,
    "answers": 0.3,  # It follows a question that matches.
    "continues": 0.15,  # Its speaker's previous turn matches.
    "around": 0.35,
    "near words": 1.0,  # The words are all there, though spread over a few passages.
    "scene words": 0.7,
    "speaker": 1.3,
    "first speaker": 1.0,
    "date": 3.5,
    "tells when": 1.5,
    "timed": 0.4,
    "personal": 0.3,
    "asks": -0.5,
    "opens": 0.5,  # A sitting opens with what has happened since the last.
    "news": 0.3,
    "latest": 0.5,
}


class Ranked(NamedTuple):
    ref: Ref
    why: Why
    detail: str


def rank_passages(shelf: Shelf, probe: Probe, visible: Mask, count: int) -> list[Ranked]:
    """Best first, and one for each message."""
    if not (visible.any() and (probe.terms or probe.speakers or probe.date)):
        return []
    pool = Pool(shelf, probe, visible, max(ANCHORS, count))
    signals = pool.signals()
    scores = sum(WEIGHTS[name] * values for name, values in signals.items())
    ranked: dict[int, Ranked] = {}
    for place in np.argsort(-scores, kind="stable"):
        if len(ranked) == count:
            break
        if (message := int(pool.passages["message"][place])) not in ranked and (why := _why(signals, place)):
            ranked[message] = Ranked(Ref(*pool.passages[[*Ref._fields]][place].tolist()), why, pool.shared_words(place))
    return list(ranked.values())


def _why(signals: dict[str, NDArray[Any]], place: int) -> Why | None:
    if signals["date"][place]:
        return Why.DATE
    if signals["meaning"][place] >= ALIKE and signals["words"][place] < 1 / 3:
        return Why.MEANING
    if signals["words"][place]:
        return Why.WORDS
    return Why.BESIDE if signals["around"][place] >= ALIKE else None


class Pool:
    """The passages that are worth weighing, in the story's order."""

    def __init__(self, shelf: Shelf, probe: Probe, visible: Mask, anchors: int) -> None:
        corpus, self._probe = shelf.corpus, probe
        self._hits = corpus.hits(probe.terms)
        words, cues = scaled(self._hits.totals(len(corpus)) * visible), _cues(shelf, probe)
        rough = 3 * words + sum(WEIGHTS[name] * values for name, values in cues.items())
        alike = corpus.shortlist(probe.vector, visible)
        meaning = WEIGHTS["meaning"] * corpus.meaning(probe.vector, alike, words[alike])
        # Among equals the later are taken, and no two scores are the same, which keeps selection quick.
        rough = np.where(visible, rough, -1) + np.linspace(0, 1e-3, len(rough))
        found = np.append(best(rough, anchors), alike[best(meaning + rough[alike], anchors)])
        places = np.unique((found[:, None] + np.arange(-SCENE, SCENE + 1)).clip(0, len(corpus) - 1))
        places = places[visible[places]]
        self.passages, self._words = shelf.passages[places], words[places]
        self._meaning = corpus.meaning(probe.vector, places, self._words)
        self._table = self._hits.table(places, len(corpus))
        self._cues = {name: values[places] for name, values in cues.items()}
        times = shelf.passages["time"]
        self._opens = (places < NEAR) | (times[places] - times[(places - NEAR).clip(0)] > BREAK_SECONDS)
        apart = (np.diff(places) > 1) | (np.diff(times[places]) > BREAK_SECONDS)
        self._runs = np.cumsum(np.append(False, apart))

    def signals(self) -> dict[str, NDArray[Any]]:
        passages, none = self.passages, np.zeros(len(self.passages), np.float32)
        match = np.maximum(0, 2 * self._words + 0.7 * self._meaning)
        near = self._spread(self._table, NEAR)
        latest = none.copy()
        latest[np.flatnonzero(match > RIVAL * match.max())[-1:]] = 1
        return {
            "words": self._words,
            "meaning": self._meaning,
            "answers": self._shifted(match * passages["asks"], 1),
            "continues": self._shifted(match, 2),
            "around": self._spread(match, AROUND),
            "near words": scaled(near.sum(axis=0)),
            "scene words": scaled(self._spread(near, SCENE - NEAR).sum(axis=0)),
            "date": none,
            "tells when": passages["timed"] & self._probe.when,
            "timed": passages["timed"],
            "personal": passages["personal"],
            "asks": passages["asks"],
            "opens": self._opens,
            "news": np.sqrt(passages["news"].clip(max=9), dtype=np.float32),
            "latest": latest,
        } | self._cues

    def shared_words(self, place: int) -> str:
        weights = self._table[:, place]
        return self._probe.spell(int(self._hits.terms[row]) for row in np.argsort(-weights) if weights[row])

    def _shifted(self, values: Scores, steps: int) -> Scores:
        """Each passage gets the value of the one that many before it, if nothing has come between them."""
        shifted = np.zeros_like(values)
        to, source = (slice(steps, None), slice(-steps)) if steps > 0 else (slice(steps), slice(-steps, None))
        shifted[..., to] = values[..., source] * (self._runs[to] == self._runs[source])
        return shifted

    def _spread(self, values: Scores, reach: int) -> Scores:
        """The highest value within reach."""
        for _ in range(reach):
            values = np.maximum(values, np.maximum(self._shifted(values, 1), self._shifted(values, -1)))
        return values


def _cues(shelf: Shelf, probe: Probe) -> dict[str, NDArray[Any]]:
    cues: dict[str, NDArray[Any]] = {}
    if probe.date:
        cues["date"] = probe.date.nearness(shelf.passages["day"])
    if about := [_about(shelf, name) for name in probe.speakers[:3]]:
        cues["first speaker"], cues["speaker"] = about[0], np.any(about, axis=0)
    return cues


def _about(shelf: Shelf, speaker: str) -> Mask:
    """What they said, and what was said of them."""
    about = shelf.spoken_by(speaker)
    terms = sorted(terms_of(min(calling_names([speaker]), key=len)))
    uses = np.bincount(shelf.corpus.hits(dict.fromkeys(terms, 1)).places, minlength=len(about))
    return np.asarray(about | (uses >= max(1, len(set(terms)))))
