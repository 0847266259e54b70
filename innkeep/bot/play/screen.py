"""Keeping a room's posts equal to one message of the story."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Run, parse
from innkeep.adapters.room import Post, PostGoneError, Room, Voice
from innkeep.core.chats.posts import Posts
from innkeep.core.store import tables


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

    async def show(self, view: View, *, repost: bool = True) -> None:
        """Edit, add and delete posts as needed. Without `repost`, a message whose posts are gone stays unseen."""
        wanted = self._paginate(view)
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
                if not (repost or self.posts):
                    return
                if post.preview and self.room.can.drafts:
                    await self.room.draft(replace(post, buttons=()))
                    return
                await self._add(part, post)
            self.posts[part].digest, self.posts[part].swipeable = digest, post.arrows is not None
        if not view.preview or self.room.has_spare():
            await self.clear(len(wanted))

    async def clear(self, first_part: int = 0) -> None:
        while len(self.posts) > first_part:
            await self.room.delete(self.posts[-1].id)
            await self._store.forget(self.room.key, [self.posts.pop().id])

    def _paginate(self, view: View) -> list[Post]:
        text = parse(view.text, unfinished=view.preview)
        parts = self.room.split(text) or [(Run("…" if view.preview else view.text.strip() or "…"),)]
        posts = [Post(part, view.voice, opens=number == 0) for number, part in enumerate(parts)]
        posts[-1] = replace(posts[-1], note=view.note, arrows=view.arrows, buttons=view.buttons, preview=view.preview)
        return posts

    async def _add(self, part: int, post: Post) -> None:
        record = tables.Post(room=self.room.key, id=await self.room.post(post), slot=self._slot, part=part)
        self.posts.append(record)
        await self._store.keep(record)
