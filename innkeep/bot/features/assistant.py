"""The assistant, with the checks that say whether each kind of document can still be used."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from innkeep.bot.locales import english
from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.assistant.proposals import Checks
from innkeep.core.assistant.service import Assistant
from innkeep.core.formats.cards import card_view
from innkeep.core.formats.memory_schemas import schema_view
from innkeep.core.formats.workflows import compile_workflow
from innkeep.core.store.tables import Kind

CHECKS: Checks = {Kind.CARD: card_view, Kind.WORKFLOW: compile_workflow, Kind.SCHEMA: schema_view}


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    assistant = Assistant(kit.library, CHECKS, lambda error: english(error.key, **error.details))
    await assistant.conversations.load()
    yield Plugin(service=assistant)
