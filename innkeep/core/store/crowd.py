"""Letting a crowd of writers through before work that can wait. When many chats speak at once, each one's first words
wait for a few writes, and those go only as fast as the event loop comes round."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

CROWD = 10  # Writes that are waiting or under way.
CALM_SECONDS = 0.5  # In this long, the turn whose write was last has asked its model.
LONGEST_WAIT = 5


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

    async def make_way(self) -> None:
        """Wait while a crowd is being served. One that is stuck, as in an outage, takes no time from anybody."""
        give_up = time.monotonic() + LONGEST_WAIT
        while time.monotonic() < min(self._calm_at, give_up):  # noqa: ASYNC110  (so the waiters do not all wake at once)
            await asyncio.sleep(CALM_SECONDS)
