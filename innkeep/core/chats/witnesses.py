"""Which characters were there when a message was said. They are named by seat, which outlives a change of card.

Until a chat's cast first changes, its messages name nobody, and that stands for the cast that it began with.
"""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.tables import CastMember, Chat


async def present(session: AsyncSession, chat: Chat) -> list[str] | None:
    """What to record on a message that is said now."""
    if chat.seats is None:
        return None
    seats = select(CastMember.seat).filter_by(chat_id=chat.id, away=False).order_by(CastMember.seat)
    return [*map(str, await session.scalars(seats))]


def witnessed(member: CastMember, witnesses: list[str] | None) -> bool:
    return not member.late if witnesses is None else str(member.seat) in witnesses
