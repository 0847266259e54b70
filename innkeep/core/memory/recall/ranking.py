"""Which old passages bear on the latest lines. `docs/memory.md` says how the weights were chosen."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from innkeep.core.memory.recall.corpus import Corpus, Mask, Places, Scores, best, runs, scaled
from innkeep.core.memory.recall.found import Ref, Why
from innkeep.core.memory.recall.probe import Probe, calling_names
from innkeep.core.memory.recall.shelves import Shelf
from innkeep.core.memory.recall.words import terms_of

ANCHORS = 24  # The best by words, and as many by meaning. Only they and their surroundings are weighed in full.
NEAR, AROUND, SCENE = 2, 4, 8  # Passages on either side.
BREAK_SECONDS = 3 * 3600  # A longer silence ends a sitting.
ALIKE = 1.5  # Standard deviations. With less, and no word in common, a passage has nothing to do with the lines.
RIVAL = 0.75  # The share of the best match that makes a later passage a likely update of it.
REPEATED = 3.0  # What a passage loses if a better one matched by the very same sentence.
RARE = 3.0  # A name counts in full if it is in fewer than one sentence in e to this power.

WEIGHTS = {
    # Of the passage's best sentence.
    "words": 0.9,
    "meaning": 0.55,
    "subject": 5.5,  # It names someone or something that the lines name.
    # Of the passage.
    "topic": 0.15,  # The meaning of all its sentences.
    "news": 0.4,  # It brings words into the story.
    "length": -0.3,  # A long one has more chances to match, and costs more to quote.
    "personal": 0.3,
    "asks": -0.6,
    "timed": 0.25,
    "tells when": 1.5,  # It is timed, and the lines ask when.
    "opens": 0.6,  # A sitting opens with what has happened since the last.
    "latest": 0.4,  # It is the last of the good matches.
    "speaker": 1.5,  # The lines speak of the one who said it.
    "first speaker": 0.9,
    "date": 3.0,
    # Of its surroundings.
    "answers": 0.3,  # It follows a question that matches.
    "continues": 0.15,  # Its speaker's previous turn matches.
    "around": 0.6,
    "near words": 1.0,  # The words are all there, though spread over a few passages.
    "scene words": 0.75,
}

Signals = dict[str, NDArray[Any]]


class Ranked(NamedTuple):
    ref: Ref
    why: Why
    detail: str


def rank_passages(shelf: Shelf, probe: Probe, visible: Mask, count: int) -> list[Ranked]:
    """Best first, and one for each message."""
    if not (visible.any() and (probe.terms or probe.subjects or probe.speakers or probe.date)):
        return []
    pool = Pool(shelf, probe, visible, max(ANCHORS, count))
    signals = pool.signals()
    ranked: dict[int, Ranked] = {}
    said: set[tuple[int, ...]] = set()  # Models repeat themselves word for word, and once is enough.
    for place in _best_first(_weighed(signals), pool.keys):
        if len(ranked) == count:
            break
        ref = Ref(*pool.passages[[*Ref._fields]][place].tolist())
        wording = pool.wording(place)
        if ref.message not in ranked and wording not in said and (reason := pool.reason(signals, place)):
            ranked[ref.message] = Ranked(ref, *reason)
            said.add(wording)
    return list(ranked.values())


def _best_first(scores: Scores, keys: Sequence[int]) -> list[int]:
    """A passage whose best sentence is that of a better one falls back. It stays, since the rest may be news."""
    order = np.argsort(scores, kind="stable")[::-1]
    lowered = scores[order] - REPEATED
    lowered[np.unique(np.array(keys)[order], return_index=True)[1]] += REPEATED
    return [*map(int, order[np.argsort(-lowered, kind="stable")])]


def _weighed(signals: Signals) -> Any:
    return sum(np.float32(WEIGHTS[name]) * values for name, values in signals.items())


class Pool:
    """The passages that are worth weighing, in the story's order."""

    def __init__(self, shelf: Shelf, probe: Probe, visible: Mask, anchors: int) -> None:
        self._shelf, self._probe, corpus = shelf, probe, shelf.corpus
        self._heard = shelf.by_sentence(visible)
        hits = corpus.hits(_terms(shelf, probe)).within(self._heard)
        self._words, self._hits = hits.totals(len(corpus)), hits.by_owner(shelf.owners)
        self._naming = [_naming(corpus, subject.names) for subject in probe.subjects]
        self._about = self._subjects()
        cues = _cues(shelf, probe)
        pooled = np.zeros(len(visible), bool)
        for anchor in self._anchors(cues, visible, anchors).tolist():
            pooled[max(0, anchor - SCENE) : anchor + SCENE + 1] = True
        self._places = places = np.flatnonzero(pooled & visible)
        self.passages, self._cues = shelf.passages[places], {name: values[places] for name, values in cues.items()}
        apart = (np.diff(places) > 1) | (np.diff(self.passages["time"]) > BREAK_SECONDS)
        self._runs = np.cumsum(np.append(False, apart))
        self._read_sentences()

    def _subjects(self) -> Scores:
        """For each sentence, how far it is about those whom the lines name. The hero's name says little."""
        about = np.zeros(len(self._heard), np.float32)
        for (weight, _), places in zip(self._probe.subjects, self._naming, strict=True):
            about[places[self._heard[places]]] += weight * min(1, np.log1p(len(about) / (len(places) + 1)) / RARE)
        return about

    def _anchors(self, cues: Signals, visible: Mask, count: int) -> Places:
        shelf, corpus, vector = self._shelf, self._shelf.corpus, self._probe.vector
        # Among equals the later are taken, and no two scores are the same, which keeps selection quick.
        rough = np.linspace(0, 0.05, len(visible), dtype=np.float32) + _weighed(cues)
        rough += 3 * self._hits.totals(len(visible))
        named = np.flatnonzero(self._about > 0)
        rough[shelf.owners[named]] += WEIGHTS["subject"] * self._about[named]
        alike = corpus.shortlist(vector, self._heard, named)
        meaning = WEIGHTS["meaning"] * corpus.meaning(vector, alike, self._words[alike])
        alike = shelf.owners[alike].astype(np.intp)
        return np.append(best(np.where(visible, rough, -1 - rough), count), alike[best(meaning + rough[alike], count)])

    def _read_sentences(self) -> None:
        shelf, counts = self._shelf, self._shelf.sentences[self._places]
        sentences, firsts = runs(shelf.firsts[self._places], counts), np.cumsum(counts) - counts
        own = {"words": self._words[sentences], "subject": self._about[sentences]}
        own["meaning"] = shelf.corpus.meaning(self._probe.vector, sentences, own["words"])
        chosen = np.lexsort((-_weighed(own), shelf.owners[sentences]))[firsts]
        self._best, self.keys = sentences[chosen], shelf.corpus.digests(sentences[chosen])
        self._own = {name: values[chosen] for name, values in own.items()}
        self._topic = np.add.reduceat(own["meaning"], firsts) / np.sqrt(counts, dtype=np.float32)
        self._table = self._hits.table(self._places, len(shelf.passages))

    def signals(self) -> Signals:
        passages, times = self.passages, self._shelf.passages["time"]
        match = np.maximum(0, 2 * scaled(self._table.sum(axis=0)) + 0.7 * self._own["meaning"])
        near, own = self._spread(self._table, NEAR), _weighed(self._own)
        signals: Signals = {
            "topic": self._topic,
            "news": np.sqrt(passages["news"].clip(max=9), dtype=np.float32),
            "length": np.log1p(passages["end"] - passages["start"]),
            "tells when": passages["timed"] & self._probe.when,
            "opens": passages["time"] - times[(self._places - NEAR).clip(0)] > BREAK_SECONDS,
            "latest": np.isin(np.arange(len(own)), np.flatnonzero(own > RIVAL * own.max())[-1:]),
            "answers": self._shifted(match * passages["asks"], 1),
            "continues": self._shifted(match, 2),
            "around": self._spread(match * (1 + self._cues.get("speaker", np.ones(1))) / 2, AROUND),
            "near words": scaled(near.sum(axis=0)),
            "scene words": scaled(self._spread(near, SCENE - NEAR).sum(axis=0)),
        }
        return signals | {name: passages[name] for name in ("personal", "asks", "timed")} | self._own | self._cues

    def wording(self, place: int) -> tuple[int, ...]:
        """The same for passages that are the same."""
        passage = self._places[place : place + 1]
        return tuple(self._shelf.corpus.digests(runs(self._shelf.firsts[passage], self._shelf.sentences[passage])))

    def reason(self, signals: Signals, place: int) -> tuple[Why, str] | None:
        """None if it is only the least bad."""
        weights = self._table[:, place]
        matched = [int(self._hits.terms[row]) for row in np.argsort(-weights) if weights[row]]
        shared = self._probe.spell(term for term in matched if term in self._probe.terms)
        for (_, names), places in zip(self._probe.subjects, self._naming, strict=True):
            if self._best[place] in places:
                return Why.NAMED, names[0]
        if "date" in signals and signals["date"][place]:
            return Why.DATE, ""
        if signals["meaning"][place] >= ALIKE and signals["words"][place] < 1 / 3:
            return Why.MEANING, ""
        if shared:
            return Why.WORDS, shared
        if matched:
            return Why.MEANING, ""
        if signals["around"][place] >= ALIKE:
            return Why.BESIDE, ""
        return (
            (Why.NAMED, self._probe.speakers[0]) if self._probe.speakers and signals["first speaker"][place] else None
        )

    def _shifted(self, values: NDArray[Any], steps: int) -> NDArray[Any]:
        """Each passage gets the value of the one that many before it, if nothing has come between them."""
        shifted = np.zeros_like(values)
        to, source = (slice(steps, None), slice(-steps)) if steps > 0 else (slice(steps), slice(-steps, None))
        shifted[..., to] = values[..., source] * (self._runs[to] == self._runs[source])
        return shifted

    def _spread(self, values: NDArray[Any], reach: int) -> NDArray[Any]:
        """The highest value within reach."""
        for _ in range(reach):
            values = np.maximum(values, np.maximum(self._shifted(values, 1), self._shifted(values, -1)))
        return values


def _terms(shelf: Shelf, probe: Probe) -> dict[int, float]:
    """The probe's own, and the story's words that are nearest in meaning. Names stay apart, as in the probe."""
    names = {term for subject in probe.subjects for name in subject.names for term in terms_of(name)}
    return {term: each for term, each in shelf.lexicon.kindred(probe.vector).items() if term not in names} | probe.terms


def _cues(shelf: Shelf, probe: Probe) -> Signals:
    cues: Signals = {}
    if probe.date:
        cues["date"] = probe.date.nearness(shelf.passages["day"])
    if about := [_by_or_of(shelf, name) for name in probe.speakers]:
        cues["first speaker"], cues["speaker"] = about[0], np.any(about, axis=0)
    return cues


def _by_or_of(shelf: Shelf, speaker: str) -> Mask:
    about = shelf.spoken_by(speaker)
    about[shelf.owners[_naming(shelf.corpus, [*calling_names([speaker])])]] = True
    return about


def _naming(corpus: Corpus, names: Sequence[str]) -> Places:
    return np.concatenate([*map(corpus.holding, names)])
