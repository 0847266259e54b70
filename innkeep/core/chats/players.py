"""Who plays in a chat, and under which persona."""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.personas import Persona
from innkeep.core.store.tables import Binding, CastMember, Chat, DefaultPersona, Document, Kind, Player

_BOUND = (
    select(Binding.document_id)
    .join(CastMember, CastMember.card_id == Binding.holder_id)
    .join(Document, Document.id == Binding.document_id)
    .where(CastMember.chat_id == bindparam("chat"), Binding.space == bindparam("own"), Document.kind == Kind.PERSONA)
    .order_by(CastMember.seat)
    .limit(1)
)
_LAST = select(DefaultPersona.persona_id).filter_by(space=bindparam("space"), person=bindparam("person"))
_FIRST_WORN = select(func.coalesce(_BOUND.scalar_subquery(), _LAST.scalar_subquery()))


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
        who = {"chat": chat.id, "space": chat.space, "person": author.person, "own": author.own_space or author.person}
        player = Player(chat_id=chat.id, person=author.person, persona_id=await session.scalar(_FIRST_WORN, who))
        session.add(player)
    player.display_name = author.display_name
    return player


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
