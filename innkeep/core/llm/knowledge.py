"""What a connection has found out about its models, kept so that a turn needs no round trip."""

import asyncio
import logging
import math
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from innkeep.core.llm.backend import Backend, ContextOverflow, Facts, ModelError, Report
from innkeep.core.llm.calibration import Calibration
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DIALECTS
from innkeep.core.llm.facts import settle_facts, without
from innkeep.core.llm.fits import Fits
from innkeep.core.prompt.scene import Request
from innkeep.core.text.tokens import TokenCounter, count_tokens

LOCAL_SECONDS = 300  # A local server may have been started again with another model.
FIT_SECONDS = 60  # Another process may have fitted the rates anew.
MODELS_KEPT = 64

log = logging.getLogger(__name__)


@dataclass
class _Known:
    settled: Facts
    until: float
    calibration: Calibration = field(default_factory=Calibration)
    stored: TokenCounter = count_tokens  # The rates as they were last saved or loaded,
    stored_until: float = 0  # and when to look again.

    @property
    def facts(self) -> Facts:
        return replace(self.settled, count_tokens=self.calibration.counter)


class Knowledge:
    """Models go by the name that was asked for, which is empty for a server's first."""

    def __init__(self, name: str, connection: Connection, backend: Backend, fits: Fits) -> None:
        self._name, self._connection, self._backend, self._fits = name, connection, backend, fits
        self._known: LRUCache[str, _Known] = LRUCache(MODELS_KEPT)
        self._asking: dict[str, asyncio.Task[Facts]] = {}

    def assume(self, name: str) -> Facts:
        """The facts as last known, or cautious guesses."""
        known = self._known.get(name)
        return known.facts if known else settle_facts(self._connection, self._backend.server, Report(name))

    async def find(self, name: str) -> Facts:
        """Raises ModelError while the server is away. Those who ask at once share one question."""
        if (known := self._known.get(name)) and time.monotonic() < known.until:
            await self._share_fit(known)
            return known.facts
        if name not in self._asking:
            self._asking[name] = asyncio.create_task(self._ask(name))
            self._asking[name].add_done_callback(lambda _: self._answered(name))
        return await asyncio.shield(self._asking[name])

    def doubt(self) -> None:
        """Ask again before the next call: a server that was away may come back changed."""
        for known in self._known.values():
            known.until = 0

    def count(self, name: str, request: Request, tokens: int) -> None:
        if known := self._known.get(name):
            known.calibration.observe(request, tokens, exact=DIALECTS[known.settled.server].exact_usage)

    def refused(self, name: str, parts: Collection[str]) -> None:
        if known := self._known.get(name):
            log.warning("%s refuses %s, which is left out from now on", known.settled.model, ", ".join(parts))
            known.settled = without(known.settled, *parts)

    def overflowed(self, name: str, request: Request, error: ContextOverflow) -> None:
        if not (known := self._known.get(name)):
            return
        facts = known.settled
        whole = min(facts.whole_context, error.context or facts.whole_context)
        thinking = min(facts.thinking_tokens, whole // 2)
        known.settled = replace(facts, context=whole - thinking, thinking_tokens=thinking)
        known.calibration.refused = True
        if error.prompt_tokens:
            self.count(name, request, error.prompt_tokens)
        elif whole == facts.whole_context:
            known.calibration.observe_overflow(request, facts.context)

    async def aclose(self) -> None:
        for task in self._asking.values():
            task.cancel()
        await asyncio.gather(*self._asking.values(), return_exceptions=True)

    async def _ask(self, name: str) -> Facts:
        try:
            report = await self._backend.describe(name)
        except ModelError as error:
            if error.retry_after is not None or not name:
                raise
            report = Report(name)  # A server may chat without describing its models.
        if not report.model:
            raise ModelError("model-none")
        facts, before = settle_facts(self._connection, self._backend.server, report), self._known.get(name)
        known = _Known(facts, time.monotonic() + LOCAL_SECONDS if DIALECTS[facts.server].local else math.inf)
        if before and before.settled.model == facts.model:
            known = replace(before, settled=without(facts, *before.settled.refuses), until=known.until)
        await self._share_fit(known)
        self._known[name] = known
        return known.facts

    async def _share_fit(self, known: _Known) -> None:
        """Rates are stored before a prompt is built with them."""
        if known.calibration.counter != known.stored:
            known.stored = known.calibration.counter
            await self._fits.save(self._name, known.settled.model, known.stored)
        elif time.monotonic() >= known.stored_until:
            known.stored_until = time.monotonic() + FIT_SECONDS
            if (loaded := await self._fits.load(self._name, known.settled.model)) and loaded != known.stored:
                known.stored, known.calibration = loaded, Calibration(loaded)

    def _answered(self, name: str) -> None:
        if not (task := self._asking.pop(name)).cancelled():
            task.exception()  # Everyone who asked may have stopped waiting.
