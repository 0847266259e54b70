"""Cutting a message into passages of a few sentences, and what a passage's wording says of its worth."""

import functools
import re

from innkeep.core.memory.recall.words import COMMON_WORDS

LONGEST = 420  # A passage, by `size`.
SHORTEST = 12  # A shorter sentence joins the next.

# Only the last mark of a run is looked at, or a model's thousands of dots would take quadratic time.
_ENDING = r"""[.!?…]["”»)*]{0,8}(?=\s)|[。！？]{1,8}[”」』）]{0,8}|\*(?=\s[A-ZА-Я"“«])|$"""
_ACTION = r"\*[^*\n]{1,300}[.!?…。！？]\*"
_SENTENCE = re.compile(rf"{_ACTION}|\S.{{0,300}}?(?:{_ENDING})|\S.{{0,300}}(?=\s)|\S.{{0,300}}", re.M)
_WORD = re.compile(r"\w+")
_QUESTION = re.compile("[?？]")
_PERSONAL = re.compile(r"\b(?:i|me|my|we|our|я|мне|меня|мо[йяеёию]|мы|нас|наш\w*)\b|我", re.I)
_REFERRING = re.compile(
    r"\b(?:it|s?he|him|they|them|(?:this|that|her|there)(?=[.?!,])|он[аои]?|н?(?:его|е[её]|ему|их)|ней?|это)\b|[他她它]|[这那]个",
    re.I,
)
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


def passages(text: str) -> list[list[tuple[int, int]]]:
    """Where each sentence of each begins and ends. Sentences are what is matched, and a passage is what is quoted."""
    found: list[list[tuple[int, int]]] = []
    for start, end in map(re.Match.span, _SENTENCE.finditer(text)):
        if not found or size(text[found[-1][0][0] : end]) > LONGEST:
            found.append([(start, end)])
        elif size(text[slice(*found[-1][-1])]) < SHORTEST:
            found[-1][-1] = found[-1][-1][0], end
        else:
            found[-1].append((start, end))
    return found


def size(text: str) -> int:
    """A Latin letter counts as one and a Chinese character as two, which is nearer to how much they say."""
    return (len(text) + len(text.encode())) // 2


def asks(text: str) -> bool:
    return bool(_QUESTION.search(text))


def asks_when(text: str) -> bool:
    return asks(text) and bool(_WHEN.search(text))


def is_speech(sentence: str) -> bool:
    """Players put what they do between asterisks."""
    return not (sentence.startswith("*") or sentence.endswith("*"))


def refers_back(text: str) -> bool:
    return bool(_REFERRING.search(text))


def traits(text: str) -> tuple[bool, bool, bool]:
    """Whether it asks, is personal, and tells a time."""
    found = {*map(_traits_of_word, _WORD.findall(text.lower()))}
    return asks(text), any(personal for personal, _ in found), any(timed for _, timed in found)


@functools.lru_cache(COMMON_WORDS)
def _traits_of_word(word: str) -> tuple[bool, bool]:
    """Most words have been seen before. A search of the whole text takes several times as long."""
    return bool(_PERSONAL.search(word)), bool(_TIMED.search(word))


def unaddressed(text: str, names: frozenset[str]) -> str:
    """Without those names where someone is only being called by one, as in "Thanks, Mira." or "Mira, look!"."""
    return _addressing(names).sub("", text) if names else text


@functools.lru_cache(64)
def _addressing(names: frozenset[str]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W\u3040-\u9fff])(?:{name})[,!，！]|[,，] ?(?:{name})(?=[.?。？])")
