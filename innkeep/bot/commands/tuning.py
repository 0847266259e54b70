"""What a chat is prompted with at this moment, and changing its preset."""

import asyncio
import copy
from collections.abc import Callable
from dataclasses import dataclass

from innkeep.adapters.answers import Button
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.scopes import editable
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.settings import ChatSettings, InForce, in_force
from innkeep.core.formats.presets import Preset
from innkeep.core.formats.templates import Templates
from innkeep.core.library.assets import card_presets, held_preset
from innkeep.core.library.bindings import Scope, bound
from innkeep.core.library.documents import READ_ONLY, free_name
from innkeep.core.library.keeping import duplicate
from innkeep.core.library.revisions import edit
from innkeep.core.llm.backend import Facts
from innkeep.core.llm.models import DEFAULT
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.errors import UserError

Change = Callable[[Json], object]


@dataclass(frozen=True)
class Tuning:
    """With no chat in the room, it is what the space gives a new one."""

    setup: Setup | None
    card: Document | None
    settings: ChatSettings
    chosen: InForce
    carried: dict[str, Json]  # The card's own presets.
    document: Document  # The preset, or the card that carries it.
    name: str
    preset: Preset

    @property
    def in_card(self) -> bool:
        return self.document.kind is Kind.CARD

    def origin(self, kind: Kind) -> str:
        """Why that preset or template is in use, as the catalogue selects on it."""
        if kind is Kind.PRESET and self.in_card:
            return "carried"
        if not (scope := self.chosen.scopes.get(kind)):
            return "default"
        return "chat" if scope.chat_id else "card" if scope.holder_id else "space"

    def templates(self, facts: Facts) -> Templates | None:
        """What the one text that the model is sent is built with. None where it is sent messages."""
        return self.setup.scene(None, None, facts).templates if self.setup else None


async def tuning_of(viewer: Viewer) -> Tuning:
    """In a group it is that of the first character."""
    inn, chat = viewer.inn, await viewer.current_chat()
    if setup := await inn.scenes.setup(chat.id) if chat else None:
        settings, found, card = setup.settings, setup.bound, next((each.document for each in setup.cast), None)
    else:
        async with inn.db.read() as session:
            settings, found, card = ChatSettings(), await bound(session, viewer.standing.space), None
    chosen = in_force(found, settings, card.id if card else None)
    carried = await inn.library.compiled(card, card_presets) if card else {}
    if card and chosen.card_preset in carried:
        document, name = card, chosen.card_preset
        preset = (await inn.scenes.character(card)).presets[name]
    else:
        document = chosen.documents.get(Kind.PRESET, inn.built_in.preset)
        name, preset = document.name, await inn.library.compiled(document, Preset.model_validate)
    return Tuning(setup, card, settings, chosen, carried, document, name, preset)


async def chat_tuning(call: Call) -> Tuning:
    if (tuning := await tuning_of(call)).setup:
        return tuning
    raise UserError("chat-none")


def connection_of(viewer: Viewer, settings: ChatSettings) -> tuple[str, str]:
    """The connection and model chosen. A model means nothing once its connection has left the config."""
    name = settings.connection or DEFAULT
    return (name, settings.model) if name in viewer.inn.models else (DEFAULT, "")


async def facts_of(viewer: Viewer, settings: ChatSettings) -> Facts:
    connection, model = connection_of(viewer, settings)
    return await viewer.inn.models[connection].facts(model)


async def tune(call: Call, tuning: Tuning, change: Change) -> list[str]:
    """Change the chat's preset, in one revision. Returns what to tell them, if that took a copy."""
    body = tuning.carried[tuning.name] if tuning.in_card else await call.inn.library.whole(tuning.document)
    if not await asyncio.to_thread(_alters, change, body):
        return []
    document, news = tuning.document, []
    if document.space in READ_ONLY:
        document = await (editable(call, document, ask=False) if tuning.in_card else _own_copy(call, document))
        key = "preset-card-copied" if tuning.in_card else "preset-copied"
        news = [say(key, name=tuning.document.name, copy=document.name)]

    def change_held(card: Json) -> None:
        if (preset := held_preset(card, tuning.name)) is None:
            raise UserError("library-does-not-apply")
        change(preset)

    await edit(call.inn.library, document, call.standing.author, change_held if tuning.in_card else change)
    return news


def control(key: str, command: str, /, **values: str | int) -> Button:
    """A button whose label is in the catalogue."""
    return button(words(key), command, **values)


def _alters(change: Change, body: Json) -> bool:
    change(trial := copy.deepcopy(body))
    return trial != body


async def _own_copy(call: Call, preset: Document) -> Document:
    """For this chat alone: the space's other chats go on with the original."""
    space, chat = call.standing.space, await call.chat()
    async with call.inn.db.read() as session:
        name = await free_name(session, space, Kind.PRESET, words("preset-copy-name", name=excerpt(preset.name, 60)))
    own = await duplicate(call.inn.library, preset, space, name)
    await call.bind(Scope(space, chat.id), own)
    return own
