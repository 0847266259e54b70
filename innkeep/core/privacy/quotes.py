"""Finding someone's words again in what a model wrote."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

WORD = re.compile(r"\w+(?:[-@.'’]\w+)*")
LEAST_LETTERS = 24  # A shorter run of words is as likely to be chance.
IDENTIFIER = re.compile(r"(?=.{6})(?=.*[\d@])")  # Such as a phone number or an address, which gives away enough alone.
CUT = "[…]"


class Quotes:
    def __init__(self) -> None:
        self._runs: set[int] = set()

    def learn(self, texts: Iterable[str]) -> None:
        self._runs.update(run for text in texts for run, _, _ in _runs(text))

    def cut(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in sorted((start, end) for run, start, end in _runs(text) if run in self._runs):
            if start >= done:
                pieces += [text[done:start], CUT]
            done = max(done, end)
        return "".join([*pieces, text[done:]])

    def cut_within(self, value: Any) -> Any:
        """From every text inside a JSON value."""
        if isinstance(value, dict):
            return {key: self.cut_within(each) for key, each in value.items()}
        if isinstance(value, list):
            return [*map(self.cut_within, value)]
        return self.cut(value) if isinstance(value, str) else value


def _runs(text: str) -> Iterator[tuple[int, int, int]]:
    """The shortest telling run that begins at each word, as a hash, a start and an end."""
    run: deque[tuple[str, int]] = deque()
    letters = 0
    for match in WORD.finditer(text):
        word = match[0].casefold()
        if IDENTIFIER.match(word):
            yield hash(word), *match.span()
        run.append((word, match.start()))
        letters += len(word)
        while run and letters >= LEAST_LETTERS:
            yield hash(tuple(each for each, _ in run)), run[0][1], match.end()
            letters -= len(run.popleft()[0])
