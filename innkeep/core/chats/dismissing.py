"""Taking players who have been shut out away from the tables that would otherwise answer them, or wait for them."""

from collections.abc import Awaitable, Callable

from sqlalchemy import select, true, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.inbox import erase
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Player, Role, Status

WAITING = (Message.unsettled == true(), Message.status.in_([Status.INBOX, Status.HELD]), Message.role == Role.PLAYER)


async def dismiss(db: Database, space: str | None, subject: str, is_out: Callable[[str, str], Awaitable[bool]]) -> None:
    """In one space or in all. A `subject` may be a role, so `is_out` is asked of everyone where a message waits."""
    concerned = (Player.person == subject) | Player.chat_id.in_(select(Message.chat_id).where(*WAITING))
    seated = select(Player.chat_id, Chat.space, Player.person).join(Chat, Chat.id == Player.chat_id)
    async with db.read() as session:
        seats = (await session.execute(seated.where(concerned, Chat.space == space if space else true()))).all()
    for chat_id, chat_space, person in seats:
        if await is_out(chat_space, person):
            async with db.write(chat_id) as session:
                await unseat(session, chat_id, person)


async def unseat(session: AsyncSession, chat_id: int, person: str) -> None:
    await session.execute(update(Player).filter_by(chat_id=chat_id, person=person).values(away=True))
    theirs = select(Message).filter_by(chat_id=chat_id, person=person).where(*WAITING)
    for message in (await session.scalars(theirs)).all():
        await erase(session, message)
