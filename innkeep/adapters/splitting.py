"""Cutting styled text into parts that fit a platform's messages. A style that spans a cut holds on both sides."""

import bisect
import itertools
import re
from collections.abc import Callable

from innkeep.adapters.markup import Run, Text, plain

BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"""[.!?…]["'”’»)]*\s|[。！？][」』”]?""", r"\s")]


def split(text: Text, limit: int, measure: Callable[[Text], int]) -> list[Text]:
    """Parts that each `measure` at most `limit`, cut at the end of a paragraph, else of a line or a word."""
    whole, ends = plain(text), list(itertools.accumulate(len(run.text) for run in text))

    def between(start: int, end: int) -> Text:
        runs = []
        for index in range(bisect.bisect_right(ends, start), min(bisect.bisect_left(ends, end) + 1, len(text))):
            low = max(start, ends[index] - len(text[index].text))
            runs.append(Run(whole[low : min(end, ends[index])], text[index].style))
        return tuple(run for run in runs if run.text)

    parts, start = [], 0
    while start < len(whole):
        room = limit
        while True:
            end = _break_before(whole, start, start + room)
            content = whole[start:end]
            part = between(end - len(content.lstrip()), start + len(content.rstrip()))
            if (size := measure(part)) <= limit or end - start == 1:
                break
            room = max(min(end - start - 1, (end - start) * limit // size), 1)
        parts += [part] if part else []
        start = end
    return parts


def _break_before(text: str, start: int, most: int) -> int:
    if most >= len(text):
        return len(text)
    for pattern in BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, (start + most + 1) // 2, most)]:
            return ends[-1]
    return most
