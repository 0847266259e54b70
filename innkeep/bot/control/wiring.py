"""Opening and closing all of this package's parts together."""

import functools
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

from sqlalchemy import delete

from innkeep.bot.access import Access
from innkeep.bot.config import Config
from innkeep.bot.control.ledger import Ledger, today
from innkeep.bot.control.quotas import Quotas
from innkeep.bot.control.reloading import Reloader, Reread
from innkeep.bot.control.stats import Stats
from innkeep.bot.logs import Journal
from innkeep.core.llm.fits import StoredFits
from innkeep.core.llm.models import Model
from innkeep.core.store.database import Database
from innkeep.core.store.jobs import Scheduled
from innkeep.core.store.tables.control import AuditEntry, Spending
from innkeep.periods import DAY

KEPT_DAYS = 366  # Of the account and of the audit log.
RELOAD, FAULT = "reload", "fault"  # Topics between processes.


@dataclass(frozen=True)
class Control:
    ledger: Ledger
    quotas: Quotas
    stats: Stats
    journal: Journal
    reloader: Reloader

    async def fault(self, code: str) -> str | None:
        """The log's entry with that code, if this process made it."""
        return next((fault.text for fault in list(self.journal.faults) if fault.code == code), None)


@asynccontextmanager
async def open_control(
    config: Config, reread: Reread | None, db: Database, access: Access, models: dict[str, Model]
) -> AsyncIterator[Control]:
    ledger, stats, journal = Ledger(db), Stats(), Journal(config.secrets)
    quotas = Quotas(config, access, ledger, stats)
    for model in models.values():
        model.meter = quotas
    async with AsyncExitStack() as stack:
        logging.getLogger().addHandler(journal)
        stack.callback(logging.getLogger().removeHandler, journal)
        await stack.enter_async_context(ledger)
        reloader = Reloader(config, reread, access, models, quotas, StoredFits(db))
        await stack.enter_async_context(aclosing(reloader))
        await stack.enter_async_context(Scheduled(db, "accounts", DAY, functools.partial(forget_old, db)))
        control = Control(ledger, quotas, stats, journal, reloader)
        db.peers.on(RELOAD, lambda _: reloader.reload_or_log())
        db.peers.on(FAULT, control.fault)
        yield control


async def forget_old(db: Database) -> None:
    async with db.write("accounts") as session:
        await session.execute(delete(Spending).where(Spending.day < today() - KEPT_DAYS))
        await session.execute(delete(AuditEntry).where(AuditEntry.at < time.time() - KEPT_DAYS * DAY))
