"""The one way to call a model: queued, timed, and tried again where that can help."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

from innkeep.core.llm.adapting import adapted_stream, extras
from innkeep.core.llm.anthropic import AnthropicBackend
from innkeep.core.llm.backend import Backend, ContextOverflow, Delta, Facts, ModelError, Unsupported, Usage
from innkeep.core.llm.connection import Connection, Kind
from innkeep.core.llm.embedded.process import serving
from innkeep.core.llm.facts import without
from innkeep.core.llm.fits import Fits
from innkeep.core.llm.gathering import in_gulps
from innkeep.core.llm.gemini import GeminiBackend
from innkeep.core.llm.knowledge import Knowledge
from innkeep.core.llm.koboldcpp import KoboldCppBackend
from innkeep.core.llm.llamacpp import LlamaCppBackend
from innkeep.core.llm.metering import Cost, Meter, cost_of
from innkeep.core.llm.ollama import OllamaBackend
from innkeep.core.llm.openai import OpenAIBackend
from innkeep.core.llm.queue import FairQueue, Ticket
from innkeep.core.prompt.scene import Request, ToolCall
from innkeep.core.text.tokens import count_tokens

DEFAULT = "default"
BACKOFF_SECONDS = (0.5, 2)  # Before the second try and the third.
LONGEST_WAIT = 20  # A server that asks for more is reported instead of waited for.
REST_SECONDS = 30  # How long a silent server is passed over for its fallback, so that not every turn waits for it.
SILENT = ("model-unreachable", "model-stalled")
EMBEDDED_AT_ONCE = 64  # Texts. Gemini takes a hundred.

BACKENDS: Mapping[Kind, Callable[[Connection], Backend]] = {
    "openai": OpenAIBackend,
    "llamacpp": LlamaCppBackend,
    "koboldcpp": KoboldCppBackend,
    "ollama": OllamaBackend,
    "anthropic": AnthropicBackend,
    "gemini": GeminiBackend,
    "embedded": LlamaCppBackend,
}

Rebuild = Callable[[Facts], Awaitable[Request]]

log = logging.getLogger(__name__)


class Model:
    """A connection in use."""

    def __init__(self, name: str, connection: Connection, fits: Fits) -> None:
        self.name, self.meter, self.queue = name, Meter(), FairQueue(connection.concurrency)
        self.fallback: Model | None = None
        self._fits, self._opened = fits, AsyncExitStack()
        self.connect(connection)

    def connect(self, connection: Connection) -> None:
        """Use these settings from the next call on. Earlier backends stay open, for the calls that are under way."""
        self.connection, self._resting_until = connection, 0.0
        self._backend = BACKENDS[connection.kind](connection)
        self._knowledge = Knowledge(self.name, connection, self._backend, self._fits)
        self._opened.push_async_callback(self._backend.aclose)
        self._opened.push_async_callback(self._knowledge.aclose)
        self.queue.resize(connection.concurrency)

    async def admit(self, ticket: Ticket) -> None:
        """Refuse now, before any work is done, a call that would be refused."""
        await self.meter.admit(ticket, self.name)

    async def list_models(self) -> list[str]:
        """The names that `facts` and `stream` take. Raises ModelError."""
        if self.connection.models:
            return list(dict.fromkeys(filter(None, (self.connection.model, *self.connection.models))))
        return await self._backend.list_models()

    async def facts(self, model: str = "") -> Facts:
        """What to build a request for. Cached, and never fails: a server that is away gets cautious guesses."""
        if not self._resting:
            with suppress(ModelError):
                return await self._knowledge.find(self._chosen(model))
        return self._knowledge.assume(self._chosen(model))

    async def stream(
        self, request: Request, ticket: Ticket, model: str = "", rebuild: Rebuild | None = None
    ) -> AsyncGenerator[Delta]:
        """The reply as it comes. If it runs to its end, the last piece has no text, and has the usage and calls.

        A failure is retried, or passed to the fallback connection, only while nothing has been yielded. `rebuild`
        makes the request again for other facts: once after an overflow, and for a fallback.
        """
        await self.admit(ticket)
        if not self._resting:
            started = False
            try:
                async with (
                    self.queue.place(ticket),
                    aclosing(self._persist(request, ticket, self._chosen(model), rebuild)) as deltas,
                ):
                    async for delta in deltas:
                        started = True
                        yield delta
                return
            except ModelError as error:
                if started or not self.fallback:
                    raise
                log.warning("Connection %s failed (%s); %s answers instead", self.name, error.key, self.fallback.name)
                self._resting_until = time.monotonic() + REST_SECONDS if error.key in SILENT else 0
        assert self.fallback
        request = await rebuild(await self.fallback.facts()) if rebuild else request
        async with aclosing(self.fallback.stream(request, ticket, rebuild=rebuild)) as deltas:
            async for delta in deltas:
                yield delta

    async def embed(self, texts: Sequence[str], ticket: Ticket, model: str = "") -> list[list[float]]:
        """A vector for each text. No fallback is tried: another model's vectors would mean something else."""
        vectors = []
        for start in range(0, len(texts), EMBEDDED_AT_ONCE):
            batch = texts[start : start + EMBEDDED_AT_ONCE]
            await self.admit(ticket)
            async with self.queue.place(ticket):
                vectors += await self._backend.embed(batch, model or self.connection.model)
            self.meter.charge(ticket, self.name, Cost(count_tokens("".join(batch)), estimated=True))
        if len(vectors) != len(texts):
            raise ModelError("model-not-an-api")
        return vectors

    async def aclose(self) -> None:
        await self._opened.aclose()

    @property
    def _resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def _chosen(self, model: str) -> str:
        """A chat may still name a model that the operator has since taken off the list."""
        allowed = self.connection.models
        return model if model and (not allowed or model in allowed) else self.connection.model or "".join(allowed[:1])

    async def _persist(
        self, request: Request, ticket: Ticket, name: str, rebuild: Rebuild | None
    ) -> AsyncGenerator[Delta]:
        backoffs = iter(() if self.fallback else BACKOFF_SECONDS)  # A fallback is quicker than a second try.
        spared: list[str] = []  # Left out of this request alone: the fault may lie in one picture or one schema.
        while True:
            started, optional = False, []
            try:
                facts = without(await self._knowledge.find(name), *spared)
                optional = extras(request, facts)
                async with aclosing(self._metered(request, ticket, name, facts)) as deltas:
                    async for delta in deltas:
                        started = True
                        yield delta
                return
            except ContextOverflow as error:
                self._knowledge.overflowed(name, request, error)
                if started or not rebuild:
                    raise
                request, rebuild = await rebuild(self._knowledge.assume(name)), None
            except Unsupported as error:
                if started or facts.refuses.issuperset(error.parts):
                    raise
                self._knowledge.refused(name, error.parts)
            except ModelError as error:
                if optional and not started and error.details.get("status") in (400, 422):
                    log.warning("Connection %s refused a request; trying it without its %s", self.name, optional[0])
                    spared.append(optional[0])
                    continue
                self.meter.failed(self.name, error)
                if error.key in SILENT:
                    self._knowledge.doubt()
                backoff = next(backoffs, None)
                if started or backoff is None or error.retry_after is None or error.retry_after > LONGEST_WAIT:
                    raise
                await asyncio.sleep(max(error.retry_after, backoff * random.uniform(0.75, 1.25)))

    async def _metered(self, request: Request, ticket: Ticket, name: str, facts: Facts) -> AsyncGenerator[Delta]:
        """One try, charged however it ends, unless the server turned it down before its first word."""
        written, usage, began, waited = list[str](), Usage(), time.monotonic(), None
        charged = True
        try:
            async with aclosing(self._call(request, name, facts)) as deltas:
                async for delta in deltas:
                    usage, waited = delta.usage or usage, waited or time.monotonic() - began
                    written += [delta.text, delta.reasoning, *(call.arguments for call in delta.calls)]
                    yield delta
        except ModelError:
            charged = bool(written)
            raise
        finally:
            if charged:
                self.meter.charge(ticket, self.name, cost_of(request, "".join(written), usage, facts), waited)

    async def _call(self, request: Request, name: str, facts: Facts) -> AsyncGenerator[Delta]:
        """One try. Only words put the deadline off: keep-alives do not."""
        clock, limits = asyncio.get_running_loop().time, self.connection
        began, first, usage, cut, sealed, calls = clock(), None, Usage(), False, None, list[ToolCall]()
        deadline = began + limits.first_token_seconds
        async with in_gulps(adapted_stream(self._backend, request, facts), lambda: self.queue.running) as gulps:
            while gulp := await gulps.take(deadline):
                for delta in gulp:
                    usage, cut, sealed = delta.usage or usage, cut or delta.out_of_tokens, sealed or delta.sealed
                    calls += delta.calls
                words = Delta("".join(delta.text for delta in gulp), "".join(delta.reasoning for delta in gulp))
                if words.text or words.reasoning or any(delta.busy for delta in gulp):
                    first = first or clock()
                    if words.text or words.reasoning:
                        yield words
                    deadline = clock() + limits.stall_seconds
        if usage.prompt_tokens and not (
            request.tools or extras(request, facts)
        ):  # Those add tokens that we cannot count.
            self._knowledge.count(name, request, usage.prompt_tokens)
        usage = usage._replace(first_token_seconds=(first or clock()) - began, seconds=clock() - began)
        usage = usage._replace(connection=self.name, model=facts.model)
        yield Delta(out_of_tokens=cut, usage=usage, calls=tuple(calls), sealed=sealed)


@asynccontextmanager
async def open_model(connection: Connection, name: str = DEFAULT, fits: Fits | None = None) -> AsyncIterator[Model]:
    async with AsyncExitStack() as stack:
        if connection.kind == "embedded":
            connection = await stack.enter_async_context(serving(connection))
        yield await stack.enter_async_context(aclosing(Model(name, connection, fits or Fits())))


@asynccontextmanager
async def open_models(
    connections: Mapping[str, Connection], fits: Fits | None = None
) -> AsyncIterator[dict[str, Model]]:
    async with AsyncExitStack() as stack:
        models = {
            name: await stack.enter_async_context(open_model(each, name, fits)) for name, each in connections.items()
        }
        link_fallbacks(models)
        yield models


def link_fallbacks(models: Mapping[str, Model]) -> None:
    for model in models.values():
        model.fallback = models[model.connection.fallback] if model.connection.fallback else None
