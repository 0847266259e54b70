"""Fitting token estimates to one model, from the counts that its server reports."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from innkeep.core.prompt.scene import Request
from innkeep.core.text.tokens import MESSAGE_OVERHEAD, TokenCounter, count_scripts, count_tokens

MARGIN = 1.08  # A rate is set this far above what was seen,
SLACK = 1.12  # and is left alone until it is this far above that, so that a window's start stays still.
REMEMBERED = 20  # Prompts, for each kind of script.
TELLING = 400  # Tokens. A shorter prompt is mostly the template's own tags.
OVERFLOWN = 1.4  # The guess at how far off an estimate was, when a server refuses it without a count.
LOWEST = TokenCounter(0.22, 0.3, 0.7)
HIGHEST = TokenCounter(1, 2, 3)  # A token is at least a byte.

# Counts that may be of part of a prompt are believed once there are enough, and they agree and grow with the prompt.
ENOUGH, AGREEMENT, GROWING, STUCK = 3, 0.85, 0.8, 0.5
BELIEVABLE = TokenCounter(0.15, 0.3, 0.6)  # No tokenizer gives less.


class _Count(NamedTuple):
    size: float  # The prompt's, by the default rates.
    tokens: int
    rate: float  # What that makes of its main script.


def _measure(request: Request) -> tuple[tuple[int, int, int], int]:
    """The prompt's characters by script, and the tokens that its tags take."""
    if request.text is not None:
        return count_scripts(request.text), 0
    text = "".join(message.content for message in request.messages)
    return count_scripts(text), MESSAGE_OVERHEAD * len(request.messages)


def _shares(characters: Sequence[int], counter: TokenCounter) -> list[float]:
    return [count * rate for count, rate in zip(characters, counter, strict=True)]


def _growth(counts: Sequence[_Count]) -> float | None:
    """How fast they grow with the prompt: 1 if in proportion, 0 if it is cut to one length. None if it is too soon."""
    sizes, tokens = [each.size for each in counts], [each.tokens for each in counts]
    if len(counts) < ENOUGH or max(sizes) - min(sizes) < TELLING:
        return None
    return statistics.linear_regression(sizes, tokens).slope * sum(sizes) / sum(tokens)


def _agree(counts: Sequence[_Count], script: int) -> bool:
    """They do not if a server leaves out what it had cached."""
    shares = [each.tokens / each.size for each in counts]
    return min(shares) >= max(shares) * AGREEMENT and min(each.rate for each in counts) >= BELIEVABLE[script]


class Calibration:
    """A rate goes up at once, and down only when all the recent prompts in its script agree."""

    def __init__(self, counter: TokenCounter = count_tokens) -> None:
        self.counter = counter
        self.refused = False  # The server has found a prompt too long, so only exact counts are believed.
        self._seen: list[deque[_Count]] = [deque(maxlen=REMEMBERED) for _ in counter]

    def observe(self, request: Request, tokens: int, *, exact: bool) -> None:
        """Learn from the prompt's real size. A count that is not `exact` may be of only a part of it."""
        characters, overhead = _measure(request)
        shares = _shares(characters, self.counter)
        estimate, real = sum(shares), tokens - overhead
        if not estimate or max(estimate, real) < TELLING:
            return
        # Tokenizers differ least on ASCII, so a shortfall is put down to any other script that has a real share.
        blamed = max(range(len(shares)), key=lambda script: shares[script] * (4 if script else 1))
        if real > estimate:
            rate = (shares[blamed] + real - estimate) / characters[blamed]
        elif shares[blamed] > estimate / 2:
            rate = self.counter[blamed] * real / estimate
        else:
            return
        self._seen[blamed].append(_Count(sum(_shares(characters, count_tokens)), real, rate))
        rates = list(self.counter)
        rates[blamed] = round(self._fitted(blamed, exact), 3)
        self.counter = TokenCounter(*rates)

    def observe_overflow(self, request: Request, context: int) -> None:
        characters, overhead = _measure(request)
        estimate = overhead + sum(_shares(characters, self.counter))
        self.observe(request, math.ceil(max(estimate * OVERFLOWN, context - request.max_tokens)), exact=False)

    def _fitted(self, script: int, exact: bool) -> float:
        seen, current, default = self._seen[script], self.counter[script], count_tokens[script]
        highest = max(each.rate for each in seen)
        if highest > current:
            return min(highest * MARGIN, HIGHEST[script])
        lowest = LOWEST[script] if exact else self._lowest_believed(script)
        wanted = max(highest * MARGIN, lowest)
        # A fit may come from before a restart or from another process, and so from prompts that were not seen here.
        informed = current == default or len(seen) == REMEMBERED
        return wanted if current < lowest == default or (informed and wanted * SLACK < current) else current

    def _lowest_believed(self, script: int) -> float:
        seen, default = self._seen[script], count_tokens[script]
        if self.refused or not _agree(seen, script):
            return default
        growth = _growth(seen)
        if growth is not None and growth >= GROWING:  # Above 1, the same beginning is left out of every count.
            rate = max(each.rate for each in seen) * growth * MARGIN
            return min(max(rate, LOWEST[script]), self.counter[script], default)
        stuck = growth is not None and growth < STUCK and len(seen) == REMEMBERED
        return default if stuck else min(self.counter[script], default)
