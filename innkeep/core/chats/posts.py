"""The record of which platform messages show which story messages."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select, true, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.tree import in_slot
from innkeep.core.store.database import Database
from innkeep.core.store.engines import upsert
from innkeep.core.store.patience import patiently
from innkeep.core.store.tables import Message, Post, Poster, Status

_SHOWING = ("slot", "part", "poster", "digest", "swipeable")
_SETTLE = update(Message).where(in_slot(bindparam("settled"))).values(unsettled=False)
_RECORD = update(Post).filter_by(room=bindparam("where"), id=bindparam("post"))
_RETIRE = (
    update(Post)
    .where(Post.room == bindparam("where"), Post.swipeable == true(), Post.slot != bindparam("but"))
    .values(swipeable=False, digest="")
    .returning(Post.id)
)


class Posts:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def slot_of(self, room: str, post_id: str) -> int | None:
        async with self._db.read() as session:
            return await session.scalar(select(Post.slot).filter_by(room=room, id=post_id))

    async def room_of(self, key_prefix: str, post_id: str) -> str | None:
        async with self._db.read() as session:
            return await session.scalar(select(Post.room).where(Post.id == post_id, Post.room.startswith(key_prefix)))

    async def showing(self, room: str, slot: int, poster: Poster = Poster.BOT) -> Sequence[Post]:
        query = select(Post).filter_by(room=room, slot=slot, poster=poster).order_by(Post.part)
        async with self._db.read() as session:
            return (await session.scalars(query)).all()

    async def keep(self, post: Post) -> None:
        """This waits out any trouble with the database: a post that goes unrecorded is posted again."""
        values = {name: value for name in _SHOWING if (value := getattr(post, name)) is not None}
        keeping = upsert(self._db.writers.name, Post, *_SHOWING)

        async def write() -> None:
            async with self._db.write(post.room, ahead=True) as session:  # The next preview waits for this.
                await (await session.connection()).execute(keeping, values | {"room": post.room, "id": post.id})

        await patiently(self._db, write)

    async def forget(self, room: str, post_ids: Sequence[str]) -> None:
        async with self._db.write(room) as session:
            await session.execute(delete(Post).where(Post.room == room, Post.id.in_(post_ids)))

    async def settle(self, message: Message, posts: Sequence[Post], *, latest: bool) -> Sequence[str]:
        """Record that the message is on screen in full, as these posts. The latest retires the others' arrows."""
        async with self._db.write(message.chat_id) as session:
            await (await session.connection()).execute(_SETTLE, {"settled": message.slot})
            await _record(session, posts)
            return await _retire(session, posts[0].room, message.slot) if latest else ()

    async def record(self, posts: Sequence[Post]) -> None:
        async with self._db.write(posts[0].room) as session:
            await _record(session, posts)

    async def posted(self, message: Message) -> None:
        """Record that nothing more is to be posted for it. It may still have to be answered."""
        done = update(Message).filter_by(id=message.id).values(unposted=False, unsettled=Message.status == Status.INBOX)
        async with self._db.write(message.chat_id) as session:
            await session.execute(done)

    async def replace(self, room: str, slot: int) -> Sequence[str]:
        """The player's own posts of a message, which can now be deleted without taking it out of the story."""
        theirs = update(Post).filter_by(room=room, slot=slot).where(Post.poster != Poster.BOT)
        async with self._db.write(room) as session:
            return (await session.scalars(theirs.values(poster=Poster.REPLACED).returning(Post.id))).all()

    async def retire(self, room: str, but_slot: int = 0) -> Sequence[str]:
        """The room's posts that still carry arrows, except one message's. They count as having none from now on."""
        async with self._db.write(room) as session:
            return await _retire(session, room, but_slot)


async def _retire(session: AsyncSession, room: str, but_slot: int) -> Sequence[str]:
    return (await (await session.connection()).scalars(_RETIRE, {"where": room, "but": but_slot})).all()


async def _record(session: AsyncSession, posts: Sequence[Post]) -> None:
    rows = [{"where": post.room, "post": post.id, "digest": post.digest, "swipeable": post.swipeable} for post in posts]
    if rows:
        await (await session.connection()).execute(_RECORD, rows)
