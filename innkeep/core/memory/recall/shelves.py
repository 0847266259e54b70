"""A chat's messages as passages that can be searched, in stretches that are indexed and replaced one at a time."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.memory.recall.corpus import Corpus, Mask, Part, Places, digest_of
from innkeep.core.memory.recall.lexicon import Lexicon, Words
from innkeep.core.memory.recall.passages import passages, traits, unaddressed
from innkeep.core.memory.recall.probe import calling_names
from innkeep.core.memory.recall.words import is_unspaced, spelled_terms
from innkeep.priority import politely

LONGEST_SPAN, SHORTEST_SPAN = 4096, 8  # Messages.
UNSETTLED = 4  # The last messages, which swipes replace, are kept out of the long spans.
EPOCH = datetime(1970, 1, 1).toordinal()  # noqa: DTZ001

PASSAGE = np.dtype(
    [
        *((name, np.int64) for name in ("message", "time")),
        *((name, np.int32) for name in ("version", "depth", "start", "end", "day", "voice", "sentences")),
        *((name, np.bool_) for name in ("asks", "personal", "timed")),
        ("news", np.uint8),  # How many of its words the story had not used before.
    ]
)


class Span(NamedTuple):
    first: int
    last: int


class Said(NamedTuple):
    id: int
    version: int
    depth: int
    name: str
    text: str
    created_at: float
    witnesses: Sequence[str] | None


class Voice(NamedTuple):
    """Who spoke, and who heard."""

    name: str
    witnesses: tuple[str, ...] | None


def spans(length: int) -> Iterator[Span]:
    """They halve towards the story's end, so that a new message has only a few others indexed again with it."""
    first, step = 0, LONGEST_SPAN
    while step >= SHORTEST_SPAN:
        if first + step <= length - UNSETTLED:
            yield Span(first, first + step - 1)
            first += step
        else:
            step //= 2
    if first < length:
        yield Span(first, length - 1)


class Stretch:
    def __init__(self, messages: Sequence[Said], earlier: Sequence["Stretch"]) -> None:
        voices: dict[Voice, int] = {}
        texts, rows = [], []
        for each in politely(messages):
            heard = None if each.witnesses is None else tuple(each.witnesses)
            voice = voices.setdefault(Voice(each.name, heard), len(voices))
            day = datetime.fromtimestamp(each.created_at).toordinal() - EPOCH  # noqa: DTZ006
            for sentences in passages(each.text):
                texts += [each.text[start:end] for start, end in sentences]
                text = each.text[(start := sentences[0][0]) : (end := sentences[-1][1])]
                kind = len(sentences), *traits(text)
                rows.append((each.id, each.created_at, each.version, each.depth, start, end, day, voice, *kind, 0))
        names = frozenset(calling_names(voice.name for voice in voices))
        self.voices, self.passages = list(voices), np.array(rows, PASSAGE)
        self.part = part = Part((unaddressed(text, names) for text in texts), map(digest_of, texts))
        new = np.arange(len(part.vocabulary))
        for stretch in earlier:
            new = new[stretch.part.ranges(part.vocabulary[new])[1] == 0]
        firsts = part.holders[part.starts[new]]
        owners = np.repeat(np.arange(len(rows)), self.passages["sentences"])[firsts]
        self.passages["news"] = np.bincount(owners, minlength=len(rows)).clip(max=255)
        self.words = Words(_spelled({*part.vocabulary[new].tolist()}, [texts[at] for at in np.unique(firsts)]))


def _spelled(terms: set[int], texts: Sequence[str]) -> dict[int, str]:
    """Pairs of Chinese characters are left out: they are very many, and most are no words."""
    found = (each for text in politely(texts) for each in spelled_terms(text).items())
    return {term: word for term, word in found if term in terms and word.isalpha() and not is_unspaced(word)}


class Shelf:
    """Stretches end to end. It never changes, so any thread may search it."""

    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self.stretches = stretches
        self.corpus = Corpus([each.part for each in stretches])
        self.lexicon = Lexicon([each.words for each in stretches])
        self.passages = np.concatenate([np.zeros(0, PASSAGE), *(each.passages for each in stretches)])
        self.voices = [voice for each in stretches for voice in each.voices]
        firsts = np.cumsum([0, *(len(each.voices) for each in stretches)])[:-1]
        self.voice: Places = self.passages["voice"] + np.repeat(firsts, [len(each.passages) for each in stretches])
        self.depth: NDArray[np.int32] = self.passages["depth"].copy()
        self.sentences: NDArray[np.int32] = self.passages["sentences"].copy()
        self.firsts = np.cumsum(self.sentences) - self.sentences  # Where each passage begins in the corpus.
        self.owners = np.repeat(np.arange(len(self.passages), dtype=np.int32), self.sentences)
        self.speakers = frozenset(voice.name for voice in self.voices)

    @property
    def parts(self) -> list[Part]:
        return [*self.corpus.parts, *self.lexicon.parts]

    @property
    def nbytes(self) -> int:
        arrays = [*vars(self).values(), *(each.passages for each in self.stretches), *self.parts]
        return sum(each.nbytes for each in arrays if isinstance(each, np.ndarray | Part))

    def visible(self, viewpoint: Viewpoint, below: int) -> Mask:
        if not viewpoint.partial:
            return self.depth < below
        heard = [viewpoint.among(None if each.witnesses is None else [*each.witnesses]) for each in self.voices]
        return np.asarray((self.depth < below) & np.array(heard, bool)[self.voice])

    def by_sentence(self, chosen: Mask) -> Mask:
        """Passages are chosen in long runs, so this takes a run at a time."""
        starts = np.append(0, np.flatnonzero(chosen[1:] != chosen[:-1]) + 1)
        return np.repeat(chosen[starts], np.diff(self.firsts[starts], append=len(self.corpus)))

    def spoken_by(self, name: str) -> Mask:
        return np.array([voice.name == name for voice in self.voices], bool)[self.voice]
