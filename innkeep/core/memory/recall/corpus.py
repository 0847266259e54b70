"""Searching many short texts by their words (BM25) and by their meaning. It holds numbers only, never the texts."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from innkeep.core.memory.recall.words import terms_of
from innkeep.priority import politely

Scores = NDArray[np.float32]
Places = NDArray[np.intp]
Mask = NDArray[np.bool_]

SATURATION, LENGTH_PENALTY = 1.2, 0.4  # BM25's k1 and b. A longer passage is not much less to the point.
MOST_TERMS = 32  # Of a query: its most telling.
FAINT = 0.05  # A term that is worth less than this against the best is left out. Such terms are the slow ones.
SHORTLIST = 256  # Texts whose vectors are compared in full, after their signs have been.
SAMPLE = 192  # Texts that show how alike the query and an unrelated one are.
COMMONPLACE = 0.7  # How much of the average text is taken from a query, or small talk would be like everything.
CHUNK = 2048  # Vectors that are held at full size at a time.
MIDDLE_LEVEL = 7.5
WORDS_FOR_MEANING = 3.0  # A text with no vector yet is taken to be this alike if it has the best words.


def digest_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def best(scores: NDArray[Any], count: int) -> Places:
    """The places of the highest, in no order."""
    return np.argpartition(scores, -count)[-count:] if len(scores) > count else np.arange(len(scores))


def scaled(scores: NDArray[Any]) -> Scores:
    """So that the highest is 1."""
    return np.asarray(scores / (scores.max(initial=0) or 1), np.float32)


@dataclass(frozen=True)
class Vectors:
    """Each as its difference from their centre, in four bits a dimension."""

    centre: Scores
    halves: NDArray[np.uint8]  # A row for each text, with two dimensions in a byte.
    steps: Scores  # What one level is worth. It is zero for a text that has no vector yet.
    signs: NDArray[np.uint64]  # A column for each text.

    @classmethod
    def of(cls, digests: NDArray[np.int64], found: Mapping[int, bytes], width: int, centre: Scores | None) -> Self:
        none, count = bytes(width), len(digests)
        stored = [found.get(each, none) for each in digests.tolist()]
        if centre is None:
            sample = [each for each in stored if each is not none]
            centre = _units(sample[:: len(sample) // CHUNK + 1] or [none]).mean(axis=0)
        halves, steps = np.zeros((count, (width + 1) // 2), np.uint8), np.zeros(count, np.float32)
        signs = np.zeros(((width + 63) // 64, count), np.uint64)
        for some in (slice(start, start + CHUNK) for start in range(0, count, CHUNK)):
            rows = (units := _units(stored[some])) - centre
            step = np.maximum(np.abs(rows).max(axis=1, keepdims=True) / MIDDLE_LEVEL, 1e-9)
            levels = np.rint(np.pad(rows, ((0, 0), (0, width % 2))) / step + MIDDLE_LEVEL).astype(np.uint8)
            halves[some], steps[some] = levels[:, ::2] << 4 | levels[:, 1::2], step.ravel() * units.any(axis=1)
            signs[:, some] = _signs(rows).T
        return cls(centre, halves, steps, signs)

    @functools.cached_property
    def whole(self) -> bool:
        return bool(self.steps.all())

    def agreement(self, signs: NDArray[np.uint64]) -> NDArray[np.int16]:
        """A rough likeness that costs a fiftieth of the true one."""
        agreement: NDArray[np.int16] = np.bitwise_count(self.signs ^ ~signs[:, None]).sum(axis=0, dtype=np.int16)
        return agreement if self.whole else agreement * (self.steps > 0)


def _units(stored: Sequence[bytes]) -> Scores:
    rows = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), -1).astype(np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1), np.float32)


def _signs(rows: Scores) -> NDArray[np.uint64]:
    signs = np.zeros((len(rows), -(-rows.shape[1] // 64) * 64), bool)
    signs[:, : rows.shape[1]] = rows > 0
    return np.packbits(signs, axis=1).view(np.uint64)


class Part:
    """Some texts that are indexed together. Only `vectors` is ever replaced, so any thread may search it."""

    def __init__(self, texts: Iterable[str], digests: Iterable[int]) -> None:
        terms = [*map(terms_of, politely(texts))]
        self.digests = np.fromiter(digests, np.int64)
        self.vectors: Vectors | None = None
        lengths = np.fromiter(map(len, terms), np.intp)
        owners = np.repeat(np.arange(len(terms), dtype=np.uint64), lengths)
        pairs, counts = np.unique(np.fromiter(chain(*terms), np.uint64) << 32 | owners, return_counts=True)
        vocabulary, starts = np.unique(pairs >> 32, return_index=True)
        self.vocabulary, self.starts = vocabulary.astype(np.uint32), np.append(starts, len(pairs)).astype(np.int32)
        self.holders = pairs.astype(np.uint32)  # For each term in turn, the texts that hold it.
        relative = lengths[self.holders] * len(terms) / max(1, lengths.sum())
        damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relative)
        self.weights = (counts * (SATURATION + 1) / (counts + damping)).astype(np.float16)

    def __len__(self) -> int:
        return len(self.digests)

    @property
    def nbytes(self) -> int:
        arrays = chain(vars(self).values(), vars(self.vectors).values() if self.vectors else ())
        return sum(each.nbytes for each in arrays if isinstance(each, np.ndarray))

    def holding(self, term: np.uint32) -> NDArray[np.uint32]:
        start, end = self.vocabulary.searchsorted(term), self.vocabulary.searchsorted(term, "right")
        return self.holders[self.starts[start] : self.starts[end]]

    def ranges(self, terms: NDArray[np.uint32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Where each term's holders start, and how many they are."""
        starts = self.starts[self.vocabulary.searchsorted(terms)]
        return starts, self.starts[self.vocabulary.searchsorted(terms, "right")] - starts


@dataclass(frozen=True)
class Hits:
    """Each use of one of a query's terms."""

    terms: NDArray[np.uint32]
    which: Places  # Of those terms.
    places: Places
    weights: Scores

    def totals(self, count: int) -> Scores:
        """For each text, scaled so that the highest is 1."""
        totals = np.zeros(count, np.float32)
        np.add.at(totals, self.places, self.weights)
        totals /= totals.max(initial=1e-9)
        return totals

    def within(self, visible: Mask) -> Self:
        kept = np.flatnonzero(visible[self.places])
        return type(self)(self.terms, self.which[kept], self.places[kept], self.weights[kept])

    def by_owner(self, owners: NDArray[Any]) -> Self:
        return replace(self, places=owners[self.places])

    def terms_in(self, place: int) -> list[int]:
        return [*map(int, self.terms[self.which[self.places == place]])]

    def table(self, pool: Places, count: int) -> Scores:
        """A row for each term, and a column for each place of the ascending pool."""
        pooled = np.zeros(count, bool)
        pooled[pool] = True
        inside, table = self.within(pooled), np.zeros((len(self.terms), len(pool)), np.float32)
        np.maximum.at(table, (inside.which, pool.searchsorted(inside.places)), inside.weights)
        return table


def _least_of_best(agreement: NDArray[np.int16]) -> int:
    """A little less than it takes to be shortlisted, judged by a sample. That saves sorting out all the rest."""
    sample = np.sort(agreement[::16])
    return int(sample[-SHORTLIST // 8]) if len(sample) > SHORTLIST else 0


def runs(starts: NDArray[Any], counts: NDArray[Any]) -> Places:
    """So many numbers from each start, end to end."""
    return np.asarray(np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum()))


class Corpus:
    """Parts end to end. A text is known by its place among them all."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.offsets = np.cumsum([0, *map(len, parts)])

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def hits(self, wanted: Mapping[int, float]) -> Hits:
        terms, emphasis = np.fromiter(wanted, np.uint32), np.fromiter(wanted.values(), np.float32)
        starts, counts = np.stack([part.ranges(terms) for part in self.parts], axis=1)
        holders = counts.sum(axis=0)
        worth = emphasis * np.log1p((len(self) - holders + 0.5) / (holders + 0.5)) * (holders > 0)
        kept = best(worth, MOST_TERMS)
        kept = kept[worth[kept] >= FAINT * worth.max(initial=0)]
        starts, counts = starts[:, kept].ravel(), counts[:, kept]
        cuts = [0, *np.cumsum(counts.sum(axis=1)).tolist()]
        at = runs(starts, counts.ravel())
        each = list(zip(self.parts, self.offsets, (at[start:end] for start, end in pairwise(cuts)), strict=False))
        which = np.repeat(np.tile(np.arange(len(kept)), len(self.parts)), counts.ravel())
        places = np.concatenate([part.holders[some] + offset for part, offset, some in each])
        weights = np.concatenate([part.weights[some] for part, _, some in each])
        return Hits(terms[kept], which, places, weights * worth[kept].astype(np.float32)[which])

    def holding(self, name: str) -> Places:
        """The texts that have all of its words."""
        found = [
            np.concatenate(
                [part.holding(term) + offset for part, offset in zip(self.parts, self.offsets, strict=False)]
            )
            for term in np.array([*{*terms_of(name)}], np.uint32)
        ]
        return functools.reduce(np.intersect1d, found) if found else np.zeros(0, np.intp)

    def digests(self, places: Places) -> list[int]:
        return [each for part, some in self._by_part(places) for each in part.digests[some].tolist()]

    def _by_part(self, places: Places) -> Iterator[tuple[Part, Places]]:
        cuts = places.searchsorted(self.offsets).tolist()
        for part, offset, start, end in zip(self.parts, self.offsets, cuts, cuts[1:], strict=False):
            if end > start:
                yield part, places[start:end] - offset

    def _likeness(self, query: Scores, places: Places) -> Scores:
        """The cosine, or NaN for a text with no vector. The parts' rows are gathered first, since parts are many."""
        halves = np.zeros((len(places), (len(query) + 1) // 2), np.uint8)
        (steps, centres), end = np.zeros((2, len(places)), np.float32), 0
        for part, some in self._by_part(places):
            rows = slice(end, end := end + len(some))
            if vectors := part.vectors:
                halves[rows], steps[rows] = vectors.halves.take(some, axis=0), vectors.steps[some]
                centres[rows] = query @ vectors.centre
        high, low = (halves >> 4).astype(np.float32), (halves[:, : len(query) // 2] & 15).astype(np.float32)
        levels = np.vecdot(high, query[::2].copy()) + np.vecdot(low, query[1::2].copy()) - MIDDLE_LEVEL * query.sum()
        return np.asarray(centres + levels * np.where(steps, steps, np.nan), np.float32)

    def _distinctive(self, query: Scores) -> Scores:
        vectors = next((part.vectors for part in self.parts if part.vectors), None)
        return query - np.float32(COMMONPLACE) * vectors.centre if vectors else query

    def shortlist(self, query: Scores | None, visible: Mask, favoured: Places) -> Places:
        """The texts that may well be nearest in meaning, of all and of the favoured, in order of place."""
        if query is None:
            return np.zeros(0, np.intp)
        signs = _signs(self._distinctive(query)[None])[0]
        rough = [each.agreement(signs) if (each := p.vectors) else np.zeros(len(p), np.int16) for p in self.parts]
        agreement = np.concatenate(rough) * visible
        near = np.flatnonzero(agreement >= _least_of_best(agreement))
        places = np.union1d(near[best(agreement[near], SHORTLIST)], favoured[best(agreement[favoured], SHORTLIST)])
        return np.asarray(places[agreement[places] > 0])

    def meaning(self, query: Scores | None, places: Places, words: Scores) -> Scores:
        """How much more alike than usual the texts at those ascending places are, in standard deviations."""
        guess = WORDS_FOR_MEANING * words
        if query is None:
            return guess
        query = self._distinctive(query)
        sample = np.arange(0, len(self), max(1, len(self) // SAMPLE))
        wanted = np.sort(np.append(sample, places))
        likeness = self._likeness(query, wanted)
        usual, found = likeness[wanted.searchsorted(sample)], likeness[wanted.searchsorted(places)]
        if not len(usual := usual[~np.isnan(usual)]):
            return guess
        return np.where(np.isnan(found), guess, (found - usual.mean()) / max(usual.std(), 0.01))
