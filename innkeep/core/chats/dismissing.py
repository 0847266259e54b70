"""Taking players who have been shut out away from the tables that would otherwise answer them, or wait for them."""

from collections.abc import Awaitable, Callable, Iterable

from sqlalchemy import select, true, update

from innkeep.core.chats.inbox import erase
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Player, Role, Status

WAITING = (Message.unsettled == true(), Message.status.in_([Status.INBOX, Status.HELD]), Message.role == Role.PLAYER)

Seat = tuple[int, str, str]  # A chat's id, its space, and a person.


async def seats_concerned(db: Database, space: str | None, subject: str) -> list[Seat]:
    """In one space or in all. A `subject` may be a role, so everyone counts where a message waits."""
    concerned = (Player.person == subject) | Player.chat_id.in_(select(Message.chat_id).where(*WAITING))
    seated = select(Player.chat_id, Chat.space, Player.person).join(Chat, Chat.id == Player.chat_id)
    async with db.read() as session:
        return [*await session.execute(seated.where(concerned, Chat.space == space if space else true()))]


async def dismiss(db: Database, seats: Iterable[Seat], is_out: Callable[[str, str], Awaitable[bool]]) -> bool:
    """Those who are out leave the scene, and their waiting messages go. Whether there were such."""
    out = [(chat_id, person) for chat_id, space, person in seats if await is_out(space, person)]
    for chat_id, person in out:
        theirs = select(Message).filter_by(chat_id=chat_id, person=person).where(*WAITING)
        async with db.write(chat_id) as session:
            await session.execute(update(Player).filter_by(chat_id=chat_id, person=person).values(away=True))
            for message in (await session.scalars(theirs)).all():
                await erase(session, message)
    return bool(out)
