"""Reading a chat's setup from the store: five statements, and compiled forms that are kept by revision."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, select

from innkeep.core.chats.casting import is_muted
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.settings import metadata_in_force, settings_of
from innkeep.core.formats.lorebooks import LoreSettings, WorldInfo
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset
from innkeep.core.formats.scripts import RegexScript
from innkeep.core.formats.templates import ContextTemplate, Instruct, ReasoningTemplate, SystemPrompt
from innkeep.core.library.bindings import bound
from innkeep.core.library.documents import Library
from innkeep.core.library.settings import space_settings
from innkeep.core.lore.book import Book
from innkeep.core.scenes.cast import Actor, compile_character
from innkeep.core.scenes.setup import Setup, Worn
from innkeep.core.store.tables import CastMember, Document, Json, Kind, Player

VIEWS: Mapping[Kind, Callable[[Json], Any]] = {
    Kind.PRESET: Preset.model_validate,
    Kind.INSTRUCT: Instruct.model_validate,
    Kind.CONTEXT: ContextTemplate.model_validate,
    Kind.SYSPROMPT: SystemPrompt.model_validate,
    Kind.REASONING: ReasoningTemplate.model_validate,
    Kind.REGEX: RegexScript.model_validate,
}
_CAST = (
    select(Document, CastMember)
    .join(CastMember)
    .filter_by(chat_id=bindparam("chat"), away=False)
    .order_by(CastMember.seat)
)
_PLAYERS = (
    select(Player, Document.body).outerjoin(Document).where(Player.chat_id == bindparam("chat")).order_by(Player.person)
)


@dataclass(frozen=True)
class BookNamed:
    """Compiles a lorebook. It is a value, so the library's cache knows it again."""

    name: str

    def __call__(self, body: Json) -> Book:
        return Book(WorldInfo.model_validate(body).entries, self.name)


async def load_setup(chats: Chats, library: Library, chat_id: int) -> Setup:
    async with chats.reading(chat_id) as tree:
        chat, session = tree.chat, tree.session
        cast = (await session.execute(_CAST, {"chat": chat_id})).all()
        seated = (await session.execute(_PLAYERS, {"chat": chat_id})).all()
        players = {player.person: _worn(player, body) for player, body in seated}
        holders = [card.id for card, _ in cast] + [each.document_id for each in players.values() if each.document_id]
        bindings = await bound(session, chat.space, chat.id, holders)
        space = await space_settings(session, chat.space)
    settings = settings_of(chat)
    prompted = [each for _, each in bindings if each.kind in (*VIEWS, Kind.LOREBOOK)]  # Features compile their own.
    return Setup(
        chat,
        settings,
        ChatMetadata.model_validate(metadata_in_force(settings, space)),
        LoreSettings.model_validate(space.world_info),
        [
            Actor(card, await library.compiled(card, compile_character), member, is_muted(chat, card, member))
            for card, member in cast
        ],
        players,
        bindings,
        {each.id: await library.compiled(each, VIEWS.get(each.kind) or BookNamed(each.name)) for each in prompted},
        space.rows,
    )


def _worn(player: Player, body: Json | None) -> Worn:
    persona = Persona.model_validate(body) if body else Persona(name=player.display_name)
    return Worn(persona, player.persona_id, player.away)
