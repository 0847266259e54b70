"""Reading the summaries that stand in for old messages. The messages themselves stay as they are."""

from sqlalchemy import Select, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.store.tables import Chat, Message
from innkeep.core.store.tables.squashes import Squash

EVER = "squashed"  # In a chat's settings once it has had one, so that no other chat's turn looks for any.
TOLD = "[Earlier, in short: {}]"
NEAREST = 200  # No prompt holds more.


def ever_squashed(chat: Chat) -> bool:
    return bool(chat.settings.get(EVER))


def newest_first(chat_id: int) -> Select[Squash]:
    return select(Squash).filter_by(chat_id=chat_id).order_by(Squash.last.desc())


async def squash_over(session: AsyncSession, message: Message) -> Squash | None:
    covering = Squash.first <= message.depth, Squash.last >= message.depth
    return await session.scalar(newest_first(message.chat_id).where(*covering).limit(1))


async def known_squashes(session: AsyncSession, chat_id: int, viewpoint: Viewpoint, below: int) -> list[Squash]:
    """Newest first. A character who missed part of a stretch gets no summary of it, but the messages that they know."""
    found = await session.scalars(newest_first(chat_id).where(Squash.last < below).limit(NEAREST))
    return [each for each in found if not viewpoint.partial or all(viewpoint.among(a["seats"]) for a in each.audiences)]
