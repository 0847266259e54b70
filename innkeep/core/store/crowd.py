"""Letting a crowd of writers through before work that can wait. When many chats speak at once, each one's first words
wait for a few writes, and those go only as fast as the event loop comes round."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

CROWD = 10  # Writes that are waiting or under way.
CALM_SECONDS = 0.5  # In this long, the turn whose write was last has asked its model.
LONGEST_WAIT = 7  # In all, so that a crowd which never thins holds no reply up for long.


class Crowd:
    def __init__(self) -> None:
        self._writers, self._calm_at = 0, 0.0

    @contextmanager
    def joined(self) -> Iterator[None]:
        self._writers += 1
        try:
            yield
        finally:
            if self._writers >= CROWD:
                self._calm_at = time.monotonic() + CALM_SECONDS
            self._writers -= 1

    def is_there(self) -> bool:
        return time.monotonic() < self._calm_at

    def patience(self) -> Callable[[], Awaitable[None]]:
        """A function for one reply, which waits while a crowd is being served. A stuck one is not waited for."""
        naps = iter(range(int(LONGEST_WAIT / CALM_SECONDS)))

        async def make_way() -> None:
            # Each naps by its own clock, so that they do not all wake at once.
            while self.is_there() and next(naps, None) is not None:  # noqa: ASYNC110
                await asyncio.sleep(CALM_SECONDS)

        return make_way
