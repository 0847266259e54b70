"""Cutting a message into passages of a few sentences, and what a passage's wording says of its worth."""

import functools
import re
from collections.abc import Iterator

LONGEST = 420  # By `size`.

_SENTENCE = re.compile(
    r"""\S.{0,300}?(?:[.!?…]+["”»*)]*(?=\s)|[。！？]+[”」』*）]*|$)|\S.{0,300}(?=\s)|\S.{0,300}""", re.M
)
_QUESTION = re.compile("[?？]")
_PERSONAL = re.compile(r"\b(?:i|me|my|we|our|я|мне|меня|мо[йяеёию]|мы|нас|наш\w*)\b|我", re.I)
_TIMED = re.compile(
    r"\b(?:(?:yester|to|mon|tues|wednes|thurs|fri|satur|sun)?days?|tomorrow|tonight|ago|last|next|recently|week(?:end)?s?"
    r"|months?|years?|вчера|сегодня|завтра|назад|недавно|прошл\w+|недел\w+|месяц\w*|год\w{0,2}|лет)\b"
    r"|[昨今明前后那][天晚年]|[上下]个?[周月]|去年|最近|星期|[天年月]前",
    re.I,
)
_WHEN = re.compile(
    r"(?:^|[.!?,\"“«*]\s*)(?:when|how long|когда|как давно|как долго)\b|什么时候|何时|多久|哪[天年]", re.I
)


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Where each begins and ends. One vector for a whole long reply would blur the one sentence that matters."""
    if size(text) <= LONGEST:
        yield 0, len(text)
        return
    start = end = 0
    for sentence in _SENTENCE.finditer(text):
        if end > start and size(text[start : sentence.end()]) > LONGEST:
            yield start, end
            start = sentence.start()
        end = sentence.end()
    yield start, end


def size(text: str) -> int:
    """A Latin letter counts as one and a Chinese character as two, which is nearer to how much they say."""
    return (len(text) + len(text.encode())) // 2


def asks(text: str) -> bool:
    return bool(_QUESTION.search(text))


def asks_when(text: str) -> bool:
    return asks(text) and bool(_WHEN.search(text))


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def tells_time(text: str) -> bool:
    return bool(_TIMED.search(text))


def unaddressed(text: str, names: frozenset[str]) -> str:
    """Without those names where someone is only being called by one, as in "Thanks, Mira." or "Mira, look!"."""
    return _addressing(names).sub("", text) if names else text


@functools.lru_cache(64)
def _addressing(names: frozenset[str]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W\u3040-\u9fff])(?:{name})[,!，！]|[,，] ?(?:{name})(?=[.?。？])")
