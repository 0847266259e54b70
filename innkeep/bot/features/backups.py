"""Backups on a schedule."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from innkeep.bot.locales import english
from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.store.backups import SCHEDULED, back_up, dated, expire
from innkeep.core.store.jobs import Scheduled
from innkeep.periods import HOUR

log = logging.getLogger(__name__)


class Backups(Scheduled):
    """Named, so that it can be found among the plugins' services."""


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    data_dir, settings = kit.config.data_dir, kit.config.backups

    async def take() -> None:
        try:
            await back_up(kit.db.readers, target := dated(data_dir, SCHEDULED))
            log.info(english("storage-backed-up", path=str(target)))
        finally:  # Old ones hold what people have erased, and may be what fills the disk.
            await asyncio.to_thread(expire, data_dir, settings.keep_days)

    job = Backups(kit.db, "backups", settings.every_hours * HOUR, take)
    async with job if settings.every_hours else nullcontext():
        yield Plugin(service=job)
