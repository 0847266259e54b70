"""Following a space to its new name."""

from sqlalchemy import delete, select, update

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Chat, Grant, Post

UNFINISHED = "unfinished"  # The space where a chat or a document is, unseen, while only part of it is stored.
ABANDONED_SECONDS = 3600


async def move_space(db: Database, old_space: str, new_space: str, old_room: str, new_room: str) -> None:
    """Rename a space and its one room. The room's posts do not come along. Moving twice changes nothing."""
    async with db.write() as session:
        for table in Base.metadata.sorted_tables:
            if "space" in table.columns:
                await session.execute(update(table).filter_by(space=old_space).values(space=new_space))
        await session.execute(update(Grant).filter_by(subject=old_space).values(subject=new_space))
        if not await session.scalar(select(Chat.id).filter_by(room=new_room)):
            await session.execute(update(Chat).filter_by(room=old_room).values(room=new_room))
        await session.execute(delete(Post).filter_by(room=old_room))
