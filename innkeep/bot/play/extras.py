"""Posts that follow a message and leave with it: its pictures, its voice note, the transcript of a voice message."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from innkeep.adapters.markup import Text
from innkeep.adapters.media import Media
from innkeep.adapters.room import Post, Room, Voice
from innkeep.background import Background
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.posts import Posts
from innkeep.core.store import tables
from innkeep.core.store.tables import Message, Poster, Role, Status
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError


@dataclass(frozen=True)
class Extra:
    key: str  # The same for the same content, which is then posted once.
    make: Callable[[], Awaitable[Media | Text | None]]


def own_key(message: Message, name: str) -> str:
    """For an extra that stays for as long as the message says what it says now."""
    return f"{message.id}.{message.version}:{name}"


async def take_down_extras(room: Room, posts: Posts, slot: int, stays: Callable[[str], bool] = lambda _: False) -> None:
    for post in await posts.showing(room.key, slot, Poster.EXTRA):
        if not stays(post.digest):
            await room.delete(post.id)
            await posts.forget(room.key, [post.id])


class Extras:
    def __init__(self, chats: Chats, posts: Posts) -> None:
        self._chats, self._posts = chats, posts
        self._locks: WeakValueDictionary[tuple[int, Role], asyncio.Lock] = WeakValueDictionary()
        self.background = Background()

    async def sweep(self, room: Room, message: Message, wanted: Sequence[Extra]) -> None:
        """Take down those of its other swipes, and of what it said before an edit."""
        keys, own = {extra.key for extra in wanted}, own_key(message, "")
        await take_down_extras(room, self._posts, message.slot, lambda key: key in keys or key.startswith(own))

    async def add_all(self, room: Room, message: Message, voice: Voice, extras: Sequence[Extra]) -> list[Notice]:
        """Returns what the room should hear of those that failed."""
        notices = []
        for extra in extras:
            try:
                await self.add(room, message, voice, extra)
            except UserError as error:
                notices += [Notice("picture-extra-failed"), Notice(error.key, error.details)]
        return notices

    async def add(self, room: Room, message: Message, voice: Voice, extra: Extra) -> None:
        """Unless it is there. One chat's are posted in order, and none outlasts a swipe or an undo that it raced.

        A player's do not queue behind a character's: their message is held until its transcript is up.
        """
        async with self._locks.setdefault((message.chat_id, message.role), asyncio.Lock()):
            there = await self._posts.showing(room.key, message.slot, Poster.EXTRA)
            if any(post.digest == extra.key for post in there) or not await self._stands(room, message):
                return
            if not (content := await extra.make()) or not await self._stands(room, message):
                return
            post_id = await (
                room.post(Post(content, voice)) if isinstance(content, tuple) else room.share(content, voice)
            )
            record = tables.Post(room=room.key, id=post_id, slot=message.slot, poster=Poster.EXTRA, digest=extra.key)
            await self._posts.keep(record)
            if not await self._stands(room, message):
                await take_down_extras(room, self._posts, message.slot, lambda key: key != extra.key)

    async def _stands(self, room: Room, message: Message) -> bool:
        if not await self._chats.exists(message.chat_id):
            return False
        async with self._chats.reading(message.chat_id) as tree:
            now = await tree.session.get(Message, message.id)
        if not now or now.version != message.version or tree.chat.room != room.key:
            return False
        return now.status in (Status.HELD, Status.INBOX) or (now.on_path and now.status is not Status.REMOVED)
