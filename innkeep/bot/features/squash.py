"""Summaries in place of old messages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.squash.step import OldSummaries


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    yield Plugin([OldSummaries()])
