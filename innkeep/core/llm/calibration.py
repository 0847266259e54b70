"""Fitting token estimates to one model, from the counts that its server reports."""

import math
from collections import deque

from innkeep.core.prompt.scene import Request
from innkeep.core.text.tokens import MESSAGE_OVERHEAD, TokenCounter, count_scripts

MARGIN = 1.08  # A rate is set this far above what was seen,
SLACK = 1.12  # and is left alone until it is this far above that, so that a window's start stays still.
REMEMBERED = 20  # Prompts, for each kind of script.
TELLING = 400  # Tokens. A shorter prompt is mostly the template's own tags.
OVERFLOWN = 1.4  # The guess at how far off an estimate was, when a server refuses it without a count.
LOWEST = TokenCounter(0.22, 0.3, 0.7)
HIGHEST = TokenCounter(1, 2, 3)  # A token is at least a byte.


def _measure(request: Request) -> tuple[tuple[int, int, int], int]:
    """The prompt's characters by script, and the tokens that its tags take."""
    if request.text is not None:
        return count_scripts(request.text), 0
    text = "".join(message.content for message in request.messages)
    return count_scripts(text), MESSAGE_OVERHEAD * len(request.messages)


class Calibration:
    """A rate goes up at once, and down only when all the recent prompts in its script agree."""

    def __init__(self) -> None:
        self.counter = TokenCounter()
        self._seen: list[deque[float]] = [deque(maxlen=REMEMBERED) for _ in self.counter]

    def observe(self, request: Request, tokens: int, *, exact: bool) -> None:
        """Learn from the prompt's real size. A count that is not `exact` may be too low, and never lowers a rate."""
        characters, overhead = _measure(request)
        shares = [count * rate for count, rate in zip(characters, self.counter, strict=True)]
        estimate, real = sum(shares), tokens - overhead
        if not estimate or max(estimate, real) < TELLING:
            return
        # Tokenizers differ least on ASCII, so a shortfall is put down to any other script that has a real share.
        blamed = max(range(len(shares)), key=lambda script: shares[script] * (4 if script else 1))
        if real > estimate:
            self._see(blamed, (shares[blamed] + real - estimate) / characters[blamed], exact)
        elif shares[blamed] > estimate / 2:
            self._see(blamed, self.counter[blamed] * real / estimate, exact)

    def observe_overflow(self, request: Request, context: int) -> None:
        characters, overhead = _measure(request)
        estimate = overhead + sum(count * rate for count, rate in zip(characters, self.counter, strict=True))
        self.observe(request, math.ceil(max(estimate * OVERFLOWN, context - request.max_tokens)), exact=False)

    def _see(self, script: int, rate: float, exact: bool) -> None:
        rates, seen = list(self.counter), self._seen[script]
        seen.append(rate if exact else max(rate, TokenCounter()[script] / MARGIN))
        wanted = min(max(max(seen) * MARGIN, LOWEST[script]), HIGHEST[script])
        if max(seen) > rates[script] or wanted * SLACK < rates[script]:
            rates[script] = round(wanted, 3)
            self.counter = TokenCounter(*rates)
