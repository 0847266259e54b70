"""Agents: a context step, and the chat and lore tools."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.agents.step import Agents
from innkeep.core.agents.tools import chat_tools, lore_tools


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    agents = Agents(kit.library, kit.tasks, kit.plugins.tools, kit.config.agents)
    yield Plugin([agents], {"chat": chat_tools, "lore": lore_tools}, agents)
