"""Keeping a room's posts equal to one message of the story."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Run, parse
from innkeep.adapters.room import Post, PostGoneError, Room, Voice
from innkeep.bot.locales import words
from innkeep.bot.play.extras import take_down_extras
from innkeep.core.chats.posts import Posts
from innkeep.core.store import tables

LONGEST_MESSAGE = 30_000  # Characters: some fifteen posts on Discord.


@dataclass(frozen=True)
class View:
    """How a message should look. The note, arrows and buttons go on its last part."""

    text: str
    voice: Voice
    note: str = ""
    arrows: tuple[int, int] | None = None
    buttons: tuple[Button, ...] = ()
    preview: bool = False


class Screen:
    """The posts of one slot. Each is recorded at once, so that a restart edits it and posts no copy."""

    def __init__(self, room: Room, store: Posts, slot: int, posts: Sequence[tables.Post]) -> None:
        self.room, self._store, self._slot = room, store, slot
        self.posts = list(posts)
        self._armed = {post.id for post in posts if post.swipeable}

    def disarmed(self) -> list[str]:
        """The posts that bore the arrows at first, and are no longer the last part."""
        return [post.id for post in self.posts[:-1] if post.id in self._armed]

    async def show(self, view: View, *, repost: bool = True) -> None:
        """Edit, add and delete posts as needed. Without `repost` none is added, since it would land out of order."""
        wanted = self._paginate(view, None if repost else len(self.posts) or 1)
        for part, post in enumerate(wanted):
            digest = hashlib.blake2b(repr(post).encode(), digest_size=8).hexdigest()
            if part < len(self.posts) and self.posts[part].digest != digest:
                try:
                    await self.room.edit(self.posts[part].id, post)
                except PostGoneError:
                    if not repost:
                        return
                    await self.clear(part)
            if part == len(self.posts):
                if not repost:
                    return
                if post.preview and self.room.can.drafts:
                    await self.room.draft(replace(post, buttons=()))
                    return
                await self._add(part, post)
            self.posts[part].digest, self.posts[part].swipeable = digest, post.arrows is not None
        if not view.preview or self.room.has_spare():
            await self.clear(len(wanted))

    async def clear(self, first_part: int = 0) -> None:
        if first_part == 0:
            await take_down_extras(self.room, self._store, self._slot)
        while len(self.posts) > first_part:
            await self.room.delete(self.posts[-1].id)
            await self._store.forget(self.room.key, [self.posts.pop().id])

    def _paginate(self, view: View, most_parts: int | None) -> list[Post]:
        text = parse(view.text[:LONGEST_MESSAGE], unfinished=view.preview)
        parts = self.room.split(text) or [(Run("…" if view.preview else view.text.strip() or "…"),)]
        posts = [Post(part, view.voice, opens=number == 0) for number, part in enumerate(parts[:most_parts])]
        note = words("story-clipped") if len(posts) < len(parts) or len(view.text) > LONGEST_MESSAGE else view.note
        posts[-1] = replace(posts[-1], note=note, arrows=view.arrows, buttons=view.buttons, preview=view.preview)
        return posts

    async def _add(self, part: int, post: Post) -> None:
        record = tables.Post(room=self.room.key, id=await self.room.post(post), slot=self._slot, part=part)
        self.posts.append(record)
        await self._store.keep(record)
