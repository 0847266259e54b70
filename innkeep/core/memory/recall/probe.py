"""What the story's latest lines are about, as something to search for."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from innkeep.core.memory.recall.corpus import Scores
from innkeep.core.memory.recall.dates import Date, find_date
from innkeep.core.memory.recall.passages import asks, asks_when, sentences, size, unaddressed
from innkeep.core.memory.recall.words import EMPTY, UNSPACED, spelled_terms, terms_of
from innkeep.core.prompt.scene import Line
from innkeep.core.store.tables import Role

MOST_LINES = 4
MOST_CHARACTERS = 1500  # Of each line: its end.
GIST = 200  # By `size`. Embedding costs in proportion, and a player is waiting.
BESIDE_A_QUESTION = 0.5  # The weight of the rest of a line that asks something.
EARLIER = 0.4  # The weight of a line against the one after it.
FEW_TERMS = 2  # A line with no more than these, such as "Where is it?", leans on the one before.


@dataclass
class Probe:
    texts: list[tuple[str, float]]  # With their weights, newest first.
    gist: str  # What is embedded.
    speakers: list[str]  # Those who are spoken of, in order.
    date: Date | None
    when: bool  # It asks when something happened.
    terms: dict[int, float] = field(default_factory=dict)
    spelled: dict[int, str] = field(default_factory=dict)
    vector: Scores | None = None

    def add(self, text: str, weight: float) -> None:
        for term, word in spelled_terms(text).items():
            self.terms[term] = max(weight, self.terms.get(term, 0))
            self.spelled.setdefault(term, word)

    def spell(self, terms: Iterable[int]) -> str:
        words = [self.spelled[term] for term in terms]
        return ", ".join([word for word in words if not any(word != each and word in each for each in words)][:4])


def calling_names(speakers: Iterable[str]) -> dict[str, str]:
    """Each speaker by their whole name and by its first word."""
    named = [name for name in speakers if name.strip()]
    firsts = {first: name for name in named if len(first := name.split()[0]) > 2 and first.casefold() not in EMPTY}
    return firsts | {name: name for name in named}


def make_probe(lines: Sequence[Line], speakers: Collection[str]) -> Probe:
    """The speakers' names are in half of all messages, so they are a cue of their own and not words to match."""
    names = calling_names(speakers)
    said = [(unaddressed(text, frozenset(names)), weight) for text, weight in _weighed(lines)]
    main = " ".join(text for text, weight in said if weight == 1)
    naming = _naming(names)
    spoken_of = dict.fromkeys(names[match[1]] for match in naming.finditer(main))
    date, _ = find_date(main)
    plain = [(find_date(naming.sub("", text))[1].strip(), weight) for text, weight in said]
    author = lines[-1].name if lines else ""
    probe = Probe(said, _gist(plain), [name for name in spoken_of if name != author], date, asks_when(main))
    for text, weight in plain:
        probe.add(text, weight)
    return probe


def _naming(names: Iterable[str]) -> re.Pattern[str]:
    edge = rf"[^\W{UNSPACED}]"
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!{edge})({name})(?:['’]s)?(?!{edge}) ?")


def _weighed(lines: Sequence[Line]) -> Iterator[tuple[str, float]]:
    """Sentences, newest first. All the players who are being answered count alike."""
    weight, latest_terms, answering = 1.0, 0, True
    for number, line in enumerate(reversed(lines[-MOST_LINES:])):
        parts = sentences(text := line.text[-MOST_CHARACTERS:])
        answering = answering and line.role is Role.PLAYER
        if answering or not number:
            latest_terms += len(terms_of(text))
            yield from ((each, 1 if asks(each) or not asks(text) else BESIDE_A_QUESTION) for each in reversed(parts))
        else:
            weight *= EARLIER
            # A long reply must not outweigh a short question by the mere number of its words.
            share = 1 if latest_terms <= FEW_TERMS else min(1, latest_terms / max(1, len(terms_of(text)))) ** 0.5
            yield from ((each, weight * share) for each in reversed(parts))


def _gist(weighed: Sequence[tuple[str, float]]) -> str:
    chosen: list[str] = []
    for text, weight in sorted(weighed, key=lambda each: -each[1]):
        so_far = " ".join(chosen)
        if chosen and (size(so_far + text) > GIST or (weight < 1 and len(terms_of(so_far)) > FEW_TERMS)):
            break
        chosen.insert(0, text)
    return " ".join(chosen)[-GIST:].strip()
