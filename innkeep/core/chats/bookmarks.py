"""Where to go on reading each room after the bot has been away. Moves are saved together, so no turn waits for one."""

import asyncio
import logging
import time

from more_itertools import chunked
from sqlalchemy import delete, select

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat
from innkeep.core.store.tables.bookmarks import Bookmark
from innkeep.errors import StorageError
from innkeep.periods import DAY

SAVE_SECONDS = 2
ROOMS_AT_ONCE = 1000
ACTIVE_SECONDS = 7 * DAY
TIME = "@"  # Begins a bookmark that is a time, because no post has been read yet.

log = logging.getLogger(__name__)


class Bookmarks:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._moved: dict[str, str] = {}

    def move(self, room: str, post_id: str) -> None:
        self._moved[room] = post_id

    async def of_active(self, key_prefix: str) -> dict[str, str | float]:
        """By room, for the chats played lately: the last post that was read or, failing that, the time of last play."""
        query = select(Chat.room, Bookmark.post_id, Chat.played_at).outerjoin(Bookmark).order_by(Chat.played_at.desc())
        query = query.where(Chat.room.startswith(key_prefix), Chat.played_at > time.time() - ACTIVE_SECONDS)
        moved = dict(self._moved)
        async with self._db.read() as session:
            rows = await session.execute(query)
        marks = {room: moved.get(room) or post_id or f"{TIME}{at}" for room, post_id, at in rows if room}
        # Catching up is play too, so a time is saved first. Otherwise a crash midway would skip the rest.
        await self._write({room: mark for room, mark in marks.items() if mark.startswith(TIME)})
        return {room: float(mark[1:]) if mark.startswith(TIME) else mark for room, mark in marks.items()}

    async def pass_over(self, key_prefix: str) -> None:
        """Nothing that has been posted so far will be caught up on."""
        await self._write(dict.fromkeys(await self.of_active(key_prefix), f"{TIME}{time.time()}"))

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(SAVE_SECONDS)
                await self._save()
        finally:
            await self._save()

    async def _save(self) -> None:
        """What cannot be saved is kept for the next time. An old bookmark only means reading some posts again."""
        try:
            await self._write(saved := dict(self._moved))
            self._moved = {room: post_id for room, post_id in self._moved.items() if saved.get(room) != post_id}
        except StorageError:
            return
        except Exception:
            log.exception("Bookmarks could not be saved")

    async def _write(self, moves: dict[str, str]) -> None:
        for rooms in chunked(moves, ROOMS_AT_ONCE):
            # The lock keeps a chat from being deleted under its new bookmark.
            current = select(Chat.id, Chat.room).where(Chat.room.in_(rooms)).with_for_update(read=True, key_share=True)
            async with self._db.write("bookmarks") as session:
                chats = (await session.execute(current)).all()
                await session.execute(delete(Bookmark).where(Bookmark.chat_id.in_([chat.id for chat in chats])))
                session.add_all(Bookmark(chat_id=chat.id, post_id=moves[chat.room]) for chat in chats)
