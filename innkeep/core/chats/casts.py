"""Which cards play in which chats."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.tables import CastMember, Chat, Document


async def cast_of(session: AsyncSession, chat_id: int, *, ever: bool = False) -> Sequence[Document]:
    """Those who are in it now, or who `ever` were."""
    query = select(Document).join(CastMember).where(CastMember.chat_id == chat_id).order_by(CastMember.seat)
    return (await session.scalars(query if ever else query.where(~CastMember.away))).all()


async def count_chats_with(session: AsyncSession, space: str, card: Document) -> int:
    return await session.scalar(_with(space, card).with_only_columns(func.count(Chat.id))) or 0


async def chats_with(session: AsyncSession, space: str, card: Document, limit: int, offset: int) -> Sequence[Chat]:
    """The latest first."""
    query = _with(space, card).order_by(Chat.played_at.desc(), Chat.id.desc())
    return (await session.scalars(query.limit(limit).offset(offset))).all()


def _with(space: str, card: Document) -> Select[Chat]:
    return select(Chat).where(Chat.space == space, Chat.id.in_(select(CastMember.chat_id).filter_by(card_id=card.id)))
