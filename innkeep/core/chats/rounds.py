"""Which post says whom a round waits for. It is stored so that the next process can take it down."""

from collections.abc import Sequence

from sqlalchemy import select

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Derived, Message

KIND = "round-notice"


async def keep_notice(db: Database, waiting: Message, room: str, post_id: str) -> None:
    async with db.write(waiting.chat_id) as session:
        if await session.get(Message, waiting.id):  # It may have been deleted while the notice was on its way.
            await session.merge(
                Derived(message_id=waiting.id, kind=KIND, chat_id=waiting.chat_id, body={room: post_id})
            )


async def kept_notice(db: Database, waiting: Sequence[Message], room: str) -> str | None:
    query = select(Derived.body).filter_by(kind=KIND).where(Derived.message_id.in_([each.id for each in waiting]))
    async with db.read() as session:
        return (await session.scalar(query) or {}).get(room)
