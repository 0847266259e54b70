"""/health and /metrics, for a supervisor and for Prometheus. Imported only when a port is set."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import select

from innkeep.bot.control.stats import WAIT_BOUNDS
from innkeep.bot.inn import Inn
from innkeep.errors import StorageError, UserError

DATABASE_SECONDS = 3


class _Figures(Collector):
    def __init__(self, inn: Inn) -> None:
        self._inn, self._stats = inn, inn.control.stats

    def collect(self) -> Iterator[Metric]:
        yield from self._calls()
        queue = GaugeMetricFamily("innkeep_queue", "Model calls now", labels=["connection", "state"])
        for name, model in self._inn.models.items():
            queue.add_metric([name, "running"], model.queue.running)
            queue.add_metric([name, "waiting"], model.queue.waiting)
        yield queue
        yield CounterMetricFamily("innkeep_quota_refusals", "Refusals for a quota", self._stats.refusals)
        yield CounterMetricFamily("innkeep_errors", "Errors logged", self._inn.control.journal.errors)

    def _calls(self) -> tuple[Metric, ...]:
        calls = CounterMetricFamily("innkeep_model_calls", "Model calls", labels=["connection", "purpose"])
        tokens = CounterMetricFamily("innkeep_tokens", "Tokens", labels=["connection", "purpose", "kind"])
        failures = CounterMetricFamily("innkeep_model_failures", "Failed tries", labels=["connection", "error"])
        waits = HistogramMetricFamily("innkeep_first_token_seconds", "Time to the first token", labels=["connection"])
        for name, record in self._stats.connections.items():
            for purpose, count in record.calls.items():
                calls.add_metric([name, purpose], count)
            for labels, count in record.tokens.items():
                tokens.add_metric([name, *labels], count)
            for error, count in record.failures.items():
                failures.add_metric([name, error], count)
            counts = itertools.accumulate(record.waits[bound] for bound in WAIT_BOUNDS)
            waits.add_metric([name], [*zip(map(floatToGoString, WAIT_BOUNDS), counts, strict=True)], record.waited)
        return calls, tokens, failures, waits


@asynccontextmanager
async def monitoring(inn: Inn, host: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(_Figures(inn))
    ProcessCollector(registry=registry)

    async def health(_: web.Request) -> web.Response:
        """A model that is down is left out: starting the bot again would not mend it."""
        checks = {"database": await _database_answers(inn)}
        checks |= {platform: inn.is_connected(platform) for platform in inn.config.accounts}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    await (runner := web.AppRunner(app, access_log=None)).setup()
    try:
        await _listen(web.TCPSite(runner, host, port))
        yield
    finally:
        await runner.cleanup()


async def _listen(site: web.TCPSite) -> None:
    try:
        await site.start()
    except OSError as error:
        raise UserError("admin-cannot-listen", address=site.name, reason=error.strerror or "") from None


async def _database_answers(inn: Inn) -> bool:
    try:
        async with asyncio.timeout(DATABASE_SECONDS), inn.db.read() as session:
            await session.execute(select(1))
    except (StorageError, TimeoutError):
        return False
    return True
