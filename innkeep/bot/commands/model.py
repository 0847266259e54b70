"""/model: which connection and model write a chat. A connection is only ever shown by its name."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath
from typing import Annotated, NamedTuple

from cachetools import TTLCache

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import Pick, Picker, handle
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.pages import MOST_BUTTONS, Flag, Pages, rows
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.commands.tuning import connection_of, control, facts_of
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.settings import ChatSettings, change_settings, settings_of
from innkeep.core.library.documents import fold
from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.models import Model
from innkeep.errors import UserError

SUGGEST_SECONDS = 2  # Discord drops suggestions that take three.
LIST_SECONDS = 15

_lists: TTLCache[Model, list[str]] = TTLCache(64, ttl=60)  # Or each letter typed would ask every server.


class Offer(NamedTuple):
    connection: str
    model: str

    @property
    def value(self) -> str:
        return handle(*self)

    @property
    def label(self) -> str:
        return f"{model_name(self.model)} · {self.connection}"


class Connections(Picker[str]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[str]]:
        return [Pick(name, name, handle(name), [name]) for name in _open_to(viewer)]


class Models(Finder):
    """Any text passes: which model it means depends on the connection, so the command looks it up."""

    async def find(self, viewer: Viewer, text: str) -> str:
        return text

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        offers = await _offers(viewer, await _connections(viewer), SUGGEST_SECONDS)
        found = [offer for offer in offers if fold(typed) in fold(offer.label)][:SUGGESTIONS]
        return [Choice(excerpt(offer.label, 100), offer.value, model_name(offer.model)) for offer in found]

    def missing(self, text: str) -> UserError:
        return UserError("model-choice-unknown", name=text)


NamedConnection = Annotated[str, Connections("model-choice-unknown-connection")]


def model_name(model: str) -> str:
    """llama.cpp names a model by its file, and the folder is the operator's business."""
    path = PureWindowsPath(model)  # It reads both kinds of slash.
    return path.name if path.root else model


@command("model show")
async def show_model(call: Call) -> Answer:
    settings = await _settings(call)
    lines = [await _describe(call, settings, "model-choice-shown")]
    if settings.connection and settings.connection not in call.inn.models:
        lines.append(say("model-choice-gone", name=settings.connection))
    if not call.manages:
        return Answer("\n".join(lines))
    others = (await _connections(call))[1 : MOST_BUTTONS + 1]
    lines += [say("model-choice-others", names=", ".join(others))] if others else []
    buttons = [button(name, "model use", connection=handle(name)) for name in others]
    actions = [control("model-choice-list-button", "model list")]
    actions += [control("model-choice-reset-button", "model reset")] if settings.connection else []
    return Answer("\n".join(lines), [*rows(buttons, 3), actions])


@command("model list", Level.GAME_MASTER)
async def list_models(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    connections = await _connections(call)
    offers = await _offers(call, connections, LIST_SECONDS)
    pages = Pages("model list", len(offers), page, turned)
    answering = {offer.connection for offer in offers}
    silent = [say("model-choice-no-list", name=name) for name in connections if name not in answering]
    shown = pages.of(offers)
    lines = [say("model-choice-line", name=offer.label) for offer in shown]
    buttons = [button(model_name(offer.model), "model use", model=offer.value) for offer in shown]
    return pages.answer([say("model-choice-list", count=pages.total), *lines, *silent], buttons)


@command("model use", Level.GAME_MASTER, takes_line=True)
async def use_model(
    call: Call, connection: NamedConnection | None = None, model: Annotated[str, Models()] = ""
) -> Answer:
    await call.chat()
    if not model:
        return await _choose(call, connection, None) if connection else await list_models(call)
    found = await look_up(call, connection, model)
    if len(found) == 1:
        return await _choose(call, *found[0])
    buttons = [button(offer.label, "model use", model=offer.value) for offer in found[:MOST_BUTTONS]]
    return Answer(say("model-choice-several", name=model, count=len(found)), rows(buttons, 2))


@command("model reset", Level.GAME_MASTER)
async def reset_model(call: Call) -> Answer:
    return await _choose(call, None, None)


async def _choose(call: Call, connection: str | None, model: str | None) -> Answer:
    async with call.writing() as tree:
        change_settings(tree.chat, connection=connection, model=model)
    return Answer(await _describe(call, await _settings(call), "model-choice-made"))


async def _describe(call: Call, settings: ChatSettings, key: str) -> str:
    facts, (connection, _) = await facts_of(call, settings), connection_of(call, settings)
    return say(key, model=model_name(facts.model) or "?", connection=connection, context=facts.context)


async def look_up(call: Call, connection: str | None, text: str) -> list[Offer]:
    """The model of that name or, failing that, all whose names contain it. Only a listed model can be chosen."""
    connections = [connection] if connection and not text.startswith("#") else await _connections(call)
    offers = await _offers(call, connections, LIST_SECONDS)
    exact = [each for each in offers if fold(text) in (each.value, fold(model_name(each.model)))]
    if found := exact[:1] or [each for each in offers if fold(text) in fold(model_name(each.model))]:
        return found
    if not offers:
        raise UserError("model-choice-no-list", name=connections[0])
    raise UserError("model-choice-unknown", name=text)


async def _settings(viewer: Viewer) -> ChatSettings:
    return settings_of(chat) if (chat := await viewer.current_chat()) else ChatSettings()


async def _connections(viewer: Viewer) -> list[str]:
    """The chat's own comes first."""
    current, _ = connection_of(viewer, await _settings(viewer))
    return [*dict.fromkeys([current, *_open_to(viewer)])]


def _open_to(viewer: Viewer) -> list[str]:
    return [name for name in viewer.inn.models if viewer.inn.access.may_connect(viewer.standing, name)]


async def _offers(viewer: Viewer, connections: Iterable[str], seconds: float) -> list[Offer]:
    """A connection that does not answer in time offers nothing."""

    async def ask(name: str) -> list[Offer]:
        model = viewer.inn.models[name]
        try:
            if (listed := _lists.get(model)) is None:
                listed = _lists[model] = await asyncio.wait_for(model.list_models(), seconds)
        except (ModelError, TimeoutError):
            return []
        return [Offer(name, each) for each in listed]

    return [offer for offers in await asyncio.gather(*map(ask, connections)) for offer in offers]
