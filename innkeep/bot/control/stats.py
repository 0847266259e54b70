"""What this process has done since it started. It names no player or space, so it is safe as metrics."""

import bisect
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.metering import Cost

WAIT_BOUNDS = (0.25, 0.5, 1, 2, 5, 10, 30, 60, float("inf"))  # Seconds to the first token.


@dataclass
class Record:
    """Of one connection."""

    calls: Counter[str] = field(default_factory=Counter)  # By purpose.
    tokens: Counter[tuple[str, str]] = field(default_factory=Counter)  # By purpose and kind.
    failures: Counter[str] = field(default_factory=Counter)  # By the error's key.
    waits: Counter[float] = field(default_factory=Counter)  # By the lowest bound that holds them.
    waited: float = 0
    failing: str = ""  # The key of the last try's error, unless one has worked since.


class Stats:
    def __init__(self) -> None:
        self.started = time.monotonic()
        self.connections: defaultdict[str, Record] = defaultdict(Record)
        self.refusals = 0
        self.accounts: dict[str, str] = {}  # The bot's own, on each platform that has connected.

    def answered(self, connection: str, purpose: str, cost: Cost, first_token_seconds: float | None) -> None:
        record = self.connections[connection]
        record.calls[purpose] += 1
        tokens = {"prompt": cost.prompt_tokens, "cached": cost.cached_tokens, "reply": cost.reply_tokens}
        record.tokens.update({(purpose, kind): count for kind, count in tokens.items()})
        if first_token_seconds is not None:
            record.waits[WAIT_BOUNDS[bisect.bisect_left(WAIT_BOUNDS, first_token_seconds)]] += 1
            record.waited, record.failing = record.waited + first_token_seconds, ""

    def failed(self, connection: str, error: ModelError) -> None:
        record = self.connections[connection]
        record.failures[error.key] += 1
        record.failing = error.key
