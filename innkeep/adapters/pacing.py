"""Staying below a platform's rate limits, with what matters most going first."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from enum import Enum

RECHECK_SECONDS = 0.05
RESERVED_FROM = 20  # A budget of more calls than this keeps no more of them back. It soon has room again.


class Priority(Enum):
    """The share of a budget that such calls may fill. What lies above it is kept for more urgent ones."""

    URGENT = 1.0  # First words, final texts and answers.
    TRIMMING = 0.8  # Arrows.
    PREVIEW = 0.7


class Budget:
    """So many calls in any period of so many seconds. A call counts from its start until a period after its end."""

    def __init__(self, calls: int, seconds: float, sharers: Callable[[], int] = lambda: 1) -> None:
        """`sharers` counts the processes that each take an equal part of it."""
        self._calls, self._seconds, self._sharers = calls, seconds, sharers
        self._running = 0
        self._expiries: deque[float] = deque()
        self._paused_until = 0.0
        self._queues: dict[Priority, asyncio.Lock] = defaultdict(asyncio.Lock)

    def has_spare(self) -> bool:
        """Whether a preview could go now. One that cannot is skipped, never queued: its text would be stale."""
        return not self._wait(Priority.PREVIEW) and not self._queues[Priority.URGENT].locked()

    def pause(self, seconds: float) -> None:
        """The platform has asked for a break."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def spend(self, priority: Priority) -> AsyncIterator[None]:
        async with self._queues[priority]:
            while wait := self._wait(priority):  # noqa: ASYNC110  (it sleeps until the next expiry)
                await asyncio.sleep(wait)
            self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._expiries.append(time.monotonic() + self._seconds)

    def _wait(self, priority: Priority) -> float:
        now = time.monotonic()
        while self._expiries and self._expiries[0] <= now:
            self._expiries.popleft()
        if now < self._paused_until:
            return self._paused_until - now
        ours = self._calls / self._sharers()
        kept = min(ours, RESERVED_FROM) * (1 - priority.value)
        if self._running + len(self._expiries) < max(int(round(ours - kept, 6)), 1):
            return 0
        return self._expiries[0] - now if self._expiries else RECHECK_SECONDS


@asynccontextmanager
async def paced(priority: Priority, *budgets: Budget) -> AsyncIterator[None]:
    """Spend one call from each budget. Name the narrowest first, so that a wait holds up only its own room."""
    async with AsyncExitStack() as stack:
        for budget in budgets:
            await stack.enter_async_context(budget.spend(priority))
        yield
