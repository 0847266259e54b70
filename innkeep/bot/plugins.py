"""How a feature joins the bot, whether it is built in or installed.

A plugin is a module with `plug(kit)`, an async context manager that yields a `Plugin`.
"""

import asyncio
import graphlib
import importlib
import logging
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from innkeep.background import Background
from innkeep.bot import features, locales
from innkeep.bot.access import Access
from innkeep.bot.config import Config
from innkeep.bot.play.after import AfterStep
from innkeep.bot.play.display import Display
from innkeep.core.chats.chats import Chats
from innkeep.core.library.documents import Library
from innkeep.core.llm.metering import Meter
from innkeep.core.llm.models import Model
from innkeep.core.llm.tools import Tool
from innkeep.core.scenes import Scenes
from innkeep.core.store.database import Database
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.running import in_order
from innkeep.core.tasks.steps import ContextStep, HistoryFilter, Step
from innkeep.core.tasks.tasks import Tasks

ENTRY_POINTS = "innkeep.plugins"
START_SECONDS = 30

T = TypeVar("T")
ToolSet = Callable[[Moment], Sequence[Tool]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plugin:
    steps: Sequence[Step] = ()  # History filters, context steps, after steps and displays.
    tools: Mapping[str, ToolSet] = field(default_factory=dict)  # Sets that an agent may be given, by name.
    service: object = None  # What its commands, and other plugins, get from `plugins[ItsClass]`.


class Plugins:
    """Those that are running. It fills as they start, so a plugin looks another up when it needs it, not in `plug`."""

    def __init__(self) -> None:
        self.running: dict[str, Plugin] = {}
        self.packages: dict[str, str] = {}  # Of the installed ones by name, those that failed to start too.
        self.tools: dict[str, ToolSet] = {}
        self.filters: list[HistoryFilter] = []
        self.context: list[ContextStep] = []
        self.after: list[AfterStep] = []
        self.displays: list[Display] = []

    def __getitem__(self, kind: type[T]) -> T:
        return next(each.service for each in self.running.values() if isinstance(each.service, kind))

    def add(self, name: str, plugin: Plugin, order: Sequence[str]) -> None:
        """Raises ValueError, and adds nothing, if a name is taken or a step reads one that reads it."""
        if name in self.running:
            raise ValueError(f"Two plugins are called {name}")
        steps = [step for each in (*self.running.values(), plugin) for step in each.steps]
        steps.sort(key=lambda step: order.index(step.name) if step.name in order else len(order))
        context = [step for step in steps if isinstance(step, ContextStep)]
        if len({step.name for step in context}) < len(context):
            raise ValueError("Two context steps have one name")
        try:
            self.context[:] = in_order(context)
        except graphlib.CycleError as error:
            raise ValueError(f"These steps read each other: {', '.join(error.args[1][1:])}") from None
        self.filters[:] = [step for step in steps if isinstance(step, HistoryFilter)]
        self.after[:] = [step for step in steps if isinstance(step, AfterStep)]
        self.displays[:] = [step for step in steps if isinstance(step, Display)]
        self.tools |= plugin.tools
        self.running[name] = plugin


@dataclass(frozen=True)
class Kit:
    """What a plugin works with."""

    config: Config
    db: Database
    library: Library
    chats: Chats
    scenes: Scenes
    models: Mapping[str, Model]
    tasks: Tasks
    background: Background  # For work that nobody waits for. It is cancelled when the bot stops.
    plugins: Plugins
    access: Access
    meter: Meter


async def start_plugins(kit: Kit, stack: AsyncExitStack) -> None:
    """They run until `stack` is closed. An installed one that fails is skipped and reported."""
    plugins, settings = kit.plugins, kit.config.plugins
    for found in pkgutil.iter_modules(features.__path__):
        module = importlib.import_module(f"{features.__name__}.{found.name}")
        plugins.add(found.name, await stack.enter_async_context(module.plug(kit)), settings.order)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda each: each.name):
        if point.name not in settings.disabled:
            plugins.packages[point.name] = package = point.module.partition(".")[0]
            try:
                await _start_installed(kit, stack, point, package)
            except Exception:
                log.exception("The plugin %s failed to start, and is skipped", point.name)


async def _start_installed(kit: Kit, stack: AsyncExitStack, point: EntryPoint, package: str) -> None:
    async with AsyncExitStack() as own, asyncio.timeout(START_SECONDS):
        plugin = await own.enter_async_context(point.load().plug(kit))
        locales.add_package(package)
        kit.plugins.add(point.name, plugin, kit.config.plugins.order)
        stack.push_async_callback(_stop_installed, point.name, own.pop_all())


async def _stop_installed(name: str, own: AsyncExitStack) -> None:
    try:
        await own.aclose()
    except Exception:
        log.exception("The plugin %s failed to stop", name)
