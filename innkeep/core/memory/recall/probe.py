"""What the story's latest lines are about, as something to search for.

Names are kept apart from the rest. Left in, they would find every passing mention, and drown what is asked about them.
"""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from innkeep.core.memory.graph import Node
from innkeep.core.memory.recall.corpus import Scores
from innkeep.core.memory.recall.dates import Date, find_date
from innkeep.core.memory.recall.passages import asks, asks_when, is_speech, refers_back, sentences, size, unaddressed
from innkeep.core.memory.recall.words import EMPTY, UNSPACED, is_unspaced, renamed, spelled_terms, terms_of
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.history import WHISPER_MARK
from innkeep.core.store.tables import Role

MOST_LINES = 4
MOST_CHARACTERS = 1500  # Of each line: its end.
MOST_SUBJECTS, MOST_NAMES = 4, 5
GIST = 200  # By `size`. Embedding costs in proportion, and a player is waiting.
BACKGROUND = 0.4  # The weight of the rest of the latest line, and of each earlier line against the next.
LEANED_ON = 0.8  # The same, for what comes before a line such as "Where is it?".
CHARACTER = 0.4  # The weight of one Chinese character, against a pair.


class Mention(NamedTuple):
    weight: float
    name: str  # The one that was used.


class Subject(NamedTuple):
    weight: float
    names: Sequence[str]  # The one that was used comes first.


@dataclass
class Probe:
    gist: str  # What is embedded.
    speakers: list[str]  # Those who are spoken of, in order.
    named: dict[Node, Mention]
    subjects: list[Subject]  # The others who are spoken of.
    date: Date | None
    when: bool  # It asks when something happened.
    terms: dict[int, float] = field(default_factory=dict)
    spelled: dict[int, str] = field(default_factory=dict)
    vector: Scores | None = None

    def weighed_terms(self, texts: Iterable[tuple[str, float]]) -> dict[int, float]:
        terms: dict[int, float] = {}
        for text, weight in texts:
            for term, word in spelled_terms(text).items():
                terms[term] = max(
                    weight * (CHARACTER if len(word) == 1 and is_unspaced(word) else 1), terms.get(term, 0)
                )
                self.spelled.setdefault(term, word)
        return terms

    def spell(self, terms: Iterable[int]) -> str:
        words = [self.spelled[term] for term in terms]
        return ", ".join([word for word in words if not any(word != each and word in each for each in words)][:4])


def calling_names(speakers: Iterable[str]) -> dict[str, str]:
    """Each speaker by their whole name and by its first word."""
    named = [name for name in speakers if name.strip()]
    firsts = {first: name for name in named if len(first := name.split()[0]) > 2 and first.casefold() not in EMPTY}
    return firsts | {name: name for name in named}


def make_probe(
    lines: Sequence[Line], speakers: Collection[str], named_in: Callable[[str], Iterable[tuple[Node, str]]]
) -> Probe:
    names, cut = calling_names(speakers), functools.cache(lambda text: [*named_in(text)])
    weighed = [*_weighed(lines, lambda text: any(name not in names for _, name in cut(text)))]
    named: dict[Node, Mention] = {}
    for text, weight in weighed:
        for node, name in cut(text):
            named.setdefault(node, Mention(weight, name))
    said = [(unaddressed(text, frozenset(names)), weight) for text, weight in weighed]
    point, naming = " ".join(text for text, weight in said if weight == 1), _naming(names)
    spoken_of = dict.fromkeys(names[match[1]] for match in naming.finditer(point))
    plain = [(find_date(naming.sub("", text))[1], weight) for text, weight in said]
    others = [(node, mention) for node, mention in named.items() if mention.name not in names][:MOST_SUBJECTS]
    subjects = [
        Subject(mention.weight, [*dict.fromkeys((mention.name, *node.names))][:MOST_NAMES]) for node, mention in others
    ]
    gist = _gist([(text, weight) for text, weight in plain if weight == 1 or not cut(text)])
    for node, mention in others:
        gist = renamed(gist, mention.name, node.title)
    author = lines[-1].name if lines else ""
    probe = Probe(
        gist,
        [name for name in spoken_of if name != author][:MOST_SUBJECTS],
        named,
        subjects,
        find_date(point)[0],
        asks_when(point),
    )
    naming_terms = {term for _, mention in others for term in terms_of(mention.name)}
    probe.terms = {term: weight for term, weight in probe.weighed_terms(plain).items() if term not in naming_terms}
    return probe


def _naming(names: Iterable[str]) -> re.Pattern[str]:
    edge = rf"[^\W{UNSPACED}]"
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!{edge})({name})(?:['’]s)?(?!{edge}) ?")


def _weighed(lines: Sequence[Line], names_someone: Callable[[str], bool]) -> Iterator[tuple[str, float]]:
    """Sentences, heaviest first. What is asked comes before what is said, and that before what is done."""
    texts = (WHISPER_MARK.sub("", line.text) for line in reversed(lines[-MOST_LINES:]))
    recent = [sentences(text[-MOST_CHARACTERS:])[::-1] for text in texts]
    answered = max(1, len([*takewhile(lambda line: line.role is Role.PLAYER, reversed(lines))]))  # They count alike.
    points: list[str] = []
    for said in recent[:answered]:
        points += [*filter(asks, said)] or [*filter(is_speech, said)] or said
    rest = [each for said in recent[:answered] for each in said if each not in points]
    yield from ((each, 1.0) for each in points)
    weight, pointed = 1.0, len(terms_of(point := " ".join(points)))
    leaning = (not pointed or refers_back(point)) and not any(map(names_someone, points))
    for background in filter(None, (rest, *recent[answered:])):
        if leaning:
            yield background.pop(0), LEANED_ON
        # Scenery must not outweigh a short question by the mere number of its words.
        share, leaning = min(1, max(1, pointed) / max(1, len(terms_of(" ".join(background))))), False
        yield from ((each, weight * BACKGROUND * share) for each in background)
        weight *= BACKGROUND


def _gist(weighed: Sequence[tuple[str, float]]) -> str:
    chosen = ""
    for text, weight in weighed:
        if weight < LEANED_ON or (chosen and size(chosen + text) > GIST):
            break
        chosen = f"{text.strip()} {chosen}"
    return chosen.strip()[-GIST:] if terms_of(chosen) else ""
