"""Web search."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.llm.tools import Tool
from innkeep.core.search.service import Search
from innkeep.core.search.settings import NAME
from innkeep.core.search.step import SearchStep
from innkeep.core.tasks.moments import Moment


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    search = Search(kit.config.search, kit.meter)
    step = SearchStep(search, kit.tasks)

    def tools(moment: Moment) -> list[Tool]:
        """Only where the step has run: search is on, and this person may use it. A card's workflow cannot force it."""
        return step.tools(moment) if NAME in moment.results else []

    yield Plugin(steps=[step], tools={NAME: tools}, service=search)
