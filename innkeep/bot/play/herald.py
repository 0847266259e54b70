"""Posting what no model writes: narration, rolls, and players' messages under their personas' names.

It does not wait for a reply that is being written, so it has a lock of its own for each chat.
"""

import asyncio
import functools
import logging
from contextlib import suppress
from weakref import WeakValueDictionary

from innkeep.adapters.room import Avatar, DeliveryError, Room, Voice
from innkeep.bot.languages import Languages
from innkeep.bot.play.screen import Screen, View
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.posts import Posts
from innkeep.core.chats.shown import as_shown
from innkeep.core.library.documents import Library
from innkeep.core.store.tables import Document, Message, Role, Status

log = logging.getLogger(__name__)


def voice_of(library: Library, name: str, document: Document | None) -> Voice:
    digest = document.avatar if document else None
    return Voice(name, Avatar(digest, functools.partial(library.blob, digest)) if digest else None)


class Herald:
    def __init__(self, chats: Chats, posts: Posts, library: Library, languages: Languages) -> None:
        self._chats, self._posts, self._library, self._languages = chats, posts, library, languages
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def announce(self, room: Room, chat_id: int) -> None:
        """Post what has yet to be posted, oldest first."""
        async with self.lock(chat_id):
            async with self._chats.reading(chat_id) as tree:
                unsettled = await tree.unsettled() if tree.chat.room == room.key else []
            for message in (each for each in unsettled if each.unposted and each.status is not Status.HELD):
                await (self._repost if message.role is Role.PLAYER else self._show)(room, message)
                await self._posts.posted(message)

    async def refresh(self, room: Room, message: Message) -> None:
        """Make our posts of a message, if it has any, show it as it is now."""
        async with self.lock(message.chat_id):
            await self._show(room, message, add=False)

    async def _repost(self, room: Room, message: Message) -> None:
        """The original goes last. If the copy cannot be put up, the original does as well."""
        try:
            if not (await room.may_repost() and await self._show(room, message)):
                return
        except DeliveryError as error:
            log.warning("A message could not be reposted in %s (%s)", room.key, error.key)
            with suppress(DeliveryError):
                await self._withdraw(await self._screen(room, message))
            return
        for post_id in await self._posts.replace(room.key, message.slot):
            await room.delete_theirs(post_id)

    async def _show(self, room: Room, message: Message, *, add: bool = True) -> bool:
        """False if it has left the story. It may do that, or be edited, while its post is on the way."""
        screen, shown = await self._screen(room, message), None
        while (view := await self._view(message)) and view != shown:
            with self._languages.to_room(room):
                await screen.show(shown := view, repost=add)
        if not view:
            await self._withdraw(screen)
        elif screen.posts:
            await self._posts.record(screen.posts)
        return view is not None

    async def _view(self, message: Message) -> View | None:
        async with self._chats.reading(message.chat_id) as tree:
            if not (now := await tree.shown_in(message.slot)):
                return None
            persona = await tree.session.get(Document, now.persona_id) if now.persona_id else None
        note = now.extra.get("title", "") if now.role is Role.NARRATOR else ""
        name, text = as_shown(now)
        return View(text, voice_of(self._library, name, persona), note)

    async def _withdraw(self, screen: Screen) -> None:
        """Forgotten first, or their deletion would be taken for the player's."""
        if screen.posts:
            await self._posts.forget(screen.room.key, [post.id for post in screen.posts])
            await screen.clear()

    async def _screen(self, room: Room, message: Message) -> Screen:
        return Screen(room, self._posts, message.slot, await self._posts.showing(room.key, message.slot))

    def lock(self, chat_id: int) -> asyncio.Lock:
        return self._locks.setdefault(chat_id, asyncio.Lock())
