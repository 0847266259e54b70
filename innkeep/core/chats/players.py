"""Who plays in a chat, and under which persona."""

from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.personas import Persona
from innkeep.core.store.tables import Binding, CastMember, Chat, DefaultPersona, Document, Kind, Player


@dataclass(frozen=True)
class Author:
    person: str
    display_name: str
    own_space: str = ""  # Where their personas are, if that is not named after them.


async def seat(session: AsyncSession, chat: Chat, author: Author) -> Player:
    """The author as a player of this chat.

    A newcomer wears the persona that they have bound to its character, or else the one they last chose in its space.
    """
    player = await session.get(Player, (chat.id, author.person))
    if player is None:
        player = Player(chat_id=chat.id, person=author.person, persona_id=await _first_worn(session, chat, author))
        session.add(player)
    player.display_name = author.display_name
    return player


async def _first_worn(session: AsyncSession, chat: Chat, author: Author) -> int | None:
    bound = select(Binding.document_id).join(CastMember, CastMember.card_id == Binding.holder_id)
    bound = bound.join(Document, Document.id == Binding.document_id).where(
        CastMember.chat_id == chat.id,
        Binding.space == (author.own_space or author.person),
        Document.kind == Kind.PERSONA,
    )
    last = select(DefaultPersona.persona_id).filter_by(space=chat.space, person=author.person)
    first_bound = bound.order_by(CastMember.seat).limit(1)
    worn: int | None = await session.scalar(
        select(func.coalesce(first_bound.scalar_subquery(), last.scalar_subquery()))
    )
    return worn


async def persona_of(session: AsyncSession, player: Player) -> Persona:
    if player.persona_id and (body := await session.scalar(select(Document.body).filter_by(id=player.persona_id))):
        return Persona.model_validate(body)
    return Persona(name=player.display_name)


async def wear(session: AsyncSession, space: str, chat: Chat | None, author: Author, persona: Document | None) -> None:
    """Wear a persona, or none, in this chat and in those that the author enters later in this space."""
    await session.execute(delete(DefaultPersona).filter_by(space=space, person=author.person))
    if persona:
        session.add(DefaultPersona(space=space, person=author.person, persona_id=persona.id))
    if chat:
        (await seat(session, chat, author)).persona_id = persona.id if persona else None


async def worn_id(session: AsyncSession, space: str, chat: Chat | None, person: str) -> int | None:
    if chat and (player := await session.get(Player, (chat.id, person))):
        return player.persona_id
    return await session.scalar(select(DefaultPersona.persona_id).filter_by(space=space, person=person))
