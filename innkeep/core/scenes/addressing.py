"""Whom a message is meant for: those it names, in any script, and the one it replies to."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from innkeep.core.scenes.cast import Actor
from innkeep.core.store.tables import Message

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Words run together.
LETTER = rf"[^\W_{UNSPACED}]"
ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
BETWEEN_PARTS = re.compile(r"[\s·・,\"“”«»()]+")
CYRILLIC_STEM = re.compile("(.*?[а-яіє]{2}[бвгджзклмнпрстфхцчшщи])([аяиь]?)", re.IGNORECASE)
CASE_ENDINGS = "(?:[аяуюеыиіоє]|[оеє][ийю]|[ое]м|ові|ью)"
CALL_OPENS, CALL_CLOSES = re.compile(r"(?:^|[,@\n])\W*$"), re.compile(r"\s*[,:?!]")
SHORTEST_PART = 3  # "Old Tobin" answers to "Tobin", but "Jo of the Hill" not to "of".


def addressed(cast: Sequence[Actor], message: Message) -> list[Actor]:
    """Those who may speak, in the order in which it names them. The one replied to comes first."""
    replied_to = [actor for actor in cast if actor.document.id == message.replies_to]
    called = {actor.document.id: actor for actor in replied_to + named(cast, message.text)}
    return [actor for actor in called.values() if not actor.muted]


def named(cast: Sequence[Actor], text: str) -> list[Actor]:
    """Words that could mean two characters mean the one whose name they fit better."""
    text = _unaccented(text)
    mentions = sorted((*mention, seat) for seat, actor in enumerate(cast) for mention in _mentions(actor, text))
    seats, taken_to = [], 0
    for start, minus_length, _, seat in mentions:
        if start >= taken_to:
            seats.append(seat)
            taken_to = start - minus_length
    return [cast[seat] for seat in dict.fromkeys(seats)]


def _mentions(actor: Actor, text: str) -> Iterator[tuple[int, int, int]]:
    """Where each begins, and then how well it fits, the best lowest."""
    for pattern, spelling, whole in _patterns(actor.name, actor.character.card.nickname):
        for found in pattern.finditer(text):
            if whole or _used_as_a_name(found):
                yield found.start(), -len(found[0]), 2 * (not whole) + (found[0].casefold() != spelling.casefold())


def _used_as_a_name(found: re.Match[str]) -> bool:
    """A part of a name may be a plain word too: "the old mill" does not call Old Tobin."""
    before = found.string[max(found.start() - 8, 0) : found.start()]
    return not found[0].islower() or bool(CALL_OPENS.search(before) or CALL_CLOSES.match(found.string, found.end()))


@functools.lru_cache(1024)
def _patterns(name: str, nickname: str) -> list[tuple[re.Pattern[str], str, bool]]:
    wholes = [_unaccented(each) for each in (name, nickname) if each]
    parts = [part for part in BETWEEN_PARTS.split(wholes[0]) if _stands_alone(part)]
    return [(_pattern(each), each, each in wholes) for each in dict.fromkeys(wholes + parts) if each]


def _stands_alone(part: str) -> bool:
    shortest = 2 if re.match(f"[{UNSPACED}]", part) else SHORTEST_PART
    return len(part) >= shortest and part != "The" and not part.islower() and any(map(str.isalpha, part))


def _pattern(name: str) -> re.Pattern[str]:
    opens, closes = (bool(re.match(LETTER, end)) for end in (name[0], name[-1]))
    spelled = re.escape(name)
    if stem := CYRILLIC_STEM.fullmatch(name):  # "Ольга" is also "Ольгу" and "Ольге".
        spelled += f"|{re.escape(stem[1])}{CASE_ENDINGS}"
    return re.compile(f"(?<!{LETTER})" * opens + f"(?:{spelled})" + f"(?!{LETTER})" * closes, re.IGNORECASE)


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
