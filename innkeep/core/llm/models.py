"""The one way to call a model: queued, timed, and tried again where that can help."""

import asyncio
import random
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from innkeep.core.llm.backend import Backend, Delta, Facts, ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DIALECTS
from innkeep.core.llm.embedded.process import serving
from innkeep.core.llm.openai import OpenAIBackend
from innkeep.core.llm.queue import FairQueue, Ticket
from innkeep.core.prompt.scene import Request

DEFAULT = "default"
BACKOFF_SECONDS = (0.5, 2)  # Before the second try and the third.
LONGEST_WAIT = 20  # A server that asks for more is reported instead of waited for.

Rebuild = Callable[[Facts], Awaitable[Request]]


class Model:
    """A connection in use."""

    def __init__(self, connection: Connection, backend: Backend) -> None:
        self.connection, self.backend = connection, backend
        self._queue = FairQueue(connection.concurrency)

    async def list_models(self) -> list[str]:
        """The names that `facts` and `stream` take. Raises ModelError."""
        return await self.backend.list_models()

    async def facts(self, model: str = "") -> Facts:
        """What to build a request for. Cached, and never fails: a server that is away gets cautious guesses."""
        samplers = frozenset(DIALECTS[self.connection.dialect or "plain"].samplers)
        return Facts(model or self.backend.model, self.connection.context, samplers=samplers)

    async def stream(
        self, request: Request, ticket: Ticket, model: str = "", rebuild: Rebuild | None = None
    ) -> AsyncGenerator[Delta]:
        """The reply as it comes. If it runs to its end, the last piece has no text, and has the usage.

        A failure is retried, or passed to the fallback connection, only while nothing has been yielded. `rebuild`
        makes the request again for other facts: once after an overflow, and for a fallback.
        """
        async with self._queue.place(ticket):
            for backoff in (*BACKOFF_SECONDS, None):
                started = False
                try:
                    async with aclosing(self.backend.stream(request)) as deltas:
                        while delta := await self._next(deltas, started):
                            started = True
                            yield delta
                    return
                except ModelError as error:
                    if started or backoff is None or error.retry_after is None or error.retry_after > LONGEST_WAIT:
                        raise
                    await asyncio.sleep(max(error.retry_after, backoff * random.uniform(0.75, 1.25)))

    async def _next(self, deltas: AsyncGenerator[Delta], started: bool) -> Delta | None:
        """The next piece that holds something. Keep-alives do not put the deadline off."""
        try:
            async with asyncio.timeout(
                self.connection.stall_seconds if started else self.connection.first_token_seconds
            ):
                async for delta in deltas:
                    if any(delta):
                        return delta
        except TimeoutError:
            raise ModelError("model-stalled") from None
        return None


@asynccontextmanager
async def open_model(connection: Connection) -> AsyncIterator[Model]:
    async with AsyncExitStack() as stack:
        if connection.kind == "embedded":
            connection = await stack.enter_async_context(serving(connection))
        yield Model(connection, await stack.enter_async_context(aclosing(OpenAIBackend(connection))))


@asynccontextmanager
async def open_models(connections: Mapping[str, Connection]) -> AsyncIterator[dict[str, Model]]:
    async with AsyncExitStack() as stack:
        yield {name: await stack.enter_async_context(open_model(each)) for name, each in connections.items()}
