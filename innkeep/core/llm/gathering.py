"""Taking a model's stream in gulps. Waking for each token of hundreds of replies would leave time for nothing else."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

from innkeep.core.llm.backend import Delta, ModelError

REST_PER_STREAM, LONGEST_REST = 0.003, 0.4  # Seconds between two reads of one stream. Alone, it has no rest.


class Gulps:
    """A task reads the stream. Whoever takes from it runs only once that has to wait, and so gets all that has come."""

    def __init__(self, deltas: AsyncGenerator[Delta], streams: Callable[[], int]) -> None:
        self._gathered: list[Delta] = []
        self._stirred, self._wanted = asyncio.Event(), asyncio.Event()
        self.reading = asyncio.create_task(self._read(deltas, streams))
        self.reading.add_done_callback(lambda _: self._stirred.set())

    async def take(self, deadline: float) -> list[Delta]:
        """Empty at the stream's end. Its failure is raised once everything before it has been taken."""
        if not self._gathered and not self.reading.done():
            self._stirred.clear()
            self._wanted.set()
            try:
                async with asyncio.timeout_at(deadline):
                    await self._stirred.wait()
            except TimeoutError:
                raise ModelError("model-stalled") from None
        self._wanted.clear()
        gulp, self._gathered = self._gathered, []
        if not gulp:
            self.reading.result()
        return gulp

    async def _read(self, deltas: AsyncGenerator[Delta], streams: Callable[[], int]) -> None:
        began = None
        async with aclosing(deltas):
            async for delta in deltas:
                if began and not self._gathered:  # While it rests, more piles up in the socket. First words don't wait.
                    await asyncio.sleep(min(REST_PER_STREAM * (streams() - 1), LONGEST_REST, time.monotonic() - began))
                    await self._wanted.wait()
                if not began and (delta.text or delta.reasoning):
                    began = time.monotonic()
                self._gathered.append(delta)
                self._stirred.set()


@asynccontextmanager
async def in_gulps(deltas: AsyncGenerator[Delta], streams: Callable[[], int]) -> AsyncIterator[Gulps]:
    """`streams` counts those that are open, this one too. On the way out the stream is closed."""
    gulps = Gulps(deltas, streams)
    try:
        yield gulps
    finally:
        gulps.reading.cancel()
        await asyncio.gather(gulps.reading, return_exceptions=True)
