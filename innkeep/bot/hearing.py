"""What players post, edit and delete, on its way to the inbox and the director, or to the assistant."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import ExitStack
from dataclasses import replace
from weakref import WeakValueDictionary

from cachetools import LRUCache
from sqlalchemy import select

from innkeep.adapters.events import Deleted, Edited, Proxied, Said
from innkeep.adapters.markup import parse
from innkeep.adapters.room import Post, Room
from innkeep.background import Background
from innkeep.bot.access import Level
from innkeep.bot.commands import dispatch
from innkeep.bot.commands.assistant import as_question
from innkeep.bot.inn import Inn
from innkeep.bot.play.extras import take_down_extras
from innkeep.bot.play.notices import quietly
from innkeep.bot.play.proxies import Proxies
from innkeep.bot.senses import Senses, story_text
from innkeep.bot.wording import say
from innkeep.core.chats.inbox import Arrival, Change, Receipt
from innkeep.core.store.tables import Message, Role, Status

HOLD_SECONDS = 2.0  # A proxy takes up to about this long to post its copy.
MOST_HELD_IN_VAIN = 30  # After this many messages in a row with no copy, a room stops waiting for one.


class Hearing:
    def __init__(self, inn: Inn) -> None:
        self._inn, self._proxies = inn, Proxies()
        self._senses = Senses(inn, self.edited)
        self._proxied: LRUCache[str, bool] = LRUCache(10_000)  # The rooms in which a proxy has been seen.
        self._held_in_vain: LRUCache[str, int] = LRUCache(10_000)
        self._held_until: LRUCache[str, float] = LRUCache(10_000)
        self._editing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.background = Background()

    async def said(self, said: Said) -> bool:
        """False if it is a stranger's, or the room has no chat."""
        inn, room = self._inn, said.room
        if room.can.proxies:
            self._proxies.heard(said)
        if (standing := inn.access.standing(room, said.person)).level < Level.PLAYER:
            return False
        if question := await as_question(inn, said, standing):
            self.background.spawn(dispatch.run(inn, question))
            return True
        wary = room.can.proxies and self._still_waits(room)
        held = wary and (room.key in self._proxied or room.has_proxy())
        arrival = Arrival(
            said.post_id,
            standing.author,
            story_text(said),
            said.target,
            said.calls_bot,
            replaceable=room.can.reposts and said.only_text,
            proxiable=wary,
            held=held or bool(said.enclosed) or self._senses.is_busy(room),
        )
        if not (receipt := await self._store(said, inn.inbox.receive(standing.space, room.key, arrival))):
            return False
        if (message := receipt.message) and message.status is Status.HELD:
            if held or (wary and receipt.chat.proxied):
                self._held_until[room.key] = time.monotonic() + HOLD_SECONDS
            self.background.spawn(self._release(room, message, self._held_until.get(room.key, 0)))
        elif message:
            self._pass_on(room, message)
        return True

    async def proxied(self, copy: Proxied) -> None:
        self._proxied[copy.room.key], self._held_in_vain[copy.room.key] = True, 0
        for pair in self._proxies.copied(copy):
            await self._replace(*pair)

    async def edited(self, edit: Edited) -> None:
        async with self._editing.setdefault(edit.room.key, asyncio.Lock()):  # Each is compared with the one before.
            await self._follow_edit(edit)

    async def _follow_edit(self, edit: Edited) -> None:
        inn, room = self._inn, edit.room
        standing = inn.access.standing(room, edit.person) if edit.person else None
        if standing and standing.level < Level.PLAYER:
            return
        if found := await inn.inbox.reread(room.key, edit.post_id, standing.author if standing else None, edit.text):
            message, speech = found
            if speech.text and message.status is Status.DONE:  # One in the inbox has yet to arrive.
                speech = speech._replace(text=await inn.scenes.edited(message, speech.text) or speech.text)
            if change := await inn.inbox.edited(room.key, edit.post_id, edit.text, speech):
                self._show_change(room, change._replace(message=message))  # Any copy was made of it as it was.

    async def deleted(self, deleted: Deleted) -> None:
        room = deleted.room
        pairs = self._proxies.deleted(room.key, deleted.post_id)
        if change := await self._inn.inbox.deleted(room.key, deleted.post_id):
            self._show_change(room, change)
            await quietly(take_down_extras(room, self._inn.posts, change.message.slot))
        for pair in pairs:
            await self._replace(*pair)

    async def _store(self, said: Said, storing: Awaitable[Receipt | None]) -> Receipt | None:
        """What it encloses is fetched only once it is known to be part of a story."""
        if not said.enclosed:
            return await storing
        with ExitStack() as busy:
            busy.enter_context(self._senses.busy(said.room))
            if (receipt := await storing) and receipt.message:
                self.background.spawn(self._senses.take_in(said, receipt.message, busy.pop_all()))
            return receipt

    def _still_waits(self, room: Room) -> bool:
        """While one message is held the next is too, to stay behind it."""
        holding = time.monotonic() < self._held_until.get(room.key, 0)
        return holding or self._held_in_vain.get(room.key, 0) < MOST_HELD_IN_VAIN

    def _show_change(self, room: Room, change: Change) -> None:
        """For a moment both a repost and its original are up, and a long repost has several parts."""
        if room.can.reposts and change.message.persona_id:
            self.background.spawn(self._inn.herald.refresh(room, change.message))
        if change.withdrawn:  # A round may now wait for its author, or for nobody.
            self._inn.director.wake(room, change.message.chat_id)
        if lost := change.dropped:
            news = say("squash-dropped-by-change", first=str(lost.first + 1), last=str(lost.last + 1))
            self.background.spawn(quietly(room.post(Post(parse(f"⚠️ {news}")))))

    def _pass_on(self, room: Room, message: Message) -> None:
        director = self._inn.director
        (director.announce if message.unposted else director.wake)(room, message.chat_id)

    async def _release(self, room: Room, message: Message, until: float) -> None:
        if (wait := until - time.monotonic()) > 0:
            await asyncio.sleep(wait)
            self._held_in_vain[room.key] = self._held_in_vain.get(room.key, 0) + 1
        await self._senses.caught_up(room)
        await self._inn.inbox.release(message.chat_id, message.id)
        if await self._inn.chats.exists(message.chat_id):
            self._pass_on(room, message)

    async def _replace(self, said: Said, copy: Proxied) -> None:
        inn, room = self._inn, copy.room
        if (standing := inn.access.standing(room, said.person)).level < Level.PLAYER:
            return
        again = replace(said, post_id=copy.post_id, text=copy.text, enclosed=copy.enclosed)
        arrival = Arrival(copy.post_id, standing.author, story_text(again), said.target, said.calls_bot, held=True)
        replacing = inn.inbox.replace(standing.space, room.key, said.post_id, arrival, copy.name)
        if receipt := await self._store(again, replacing):
            self.background.spawn(self._follow_copy(said, receipt.chat.id, receipt.message))

    async def _follow_copy(self, said: Said, chat_id: int, copy: Message | None) -> None:
        try:
            if slot := await self._inn.posts.slot_of(said.room.key, said.post_id):
                await self._take_back(said.room, chat_id, slot)
        finally:
            if copy:  # It waits as long as the posts before it do, to stay behind them.
                await self._release(said.room, copy, self._held_until.get(said.room.key, 0))

    async def _take_back(self, room: Room, chat_id: int, original_id: int) -> None:
        """A room's first proxied message is not held. Undo any repost of the original, and any reply to it."""
        inn = self._inn
        async with inn.chats.reading(chat_id) as tree:
            original = await tree.session.get_one(Message, original_id)
            later = select(Message.id).where(Message.id > original_id, Message.parent_id == original_id)
            taken = await tree.session.scalar(later.limit(1))
        if taken:
            async with inn.director.hold(room, chat_id, interrupt=True) as hold:
                async with inn.chats.writing(chat_id) as tree:
                    since = tree.story().where(Message.depth > original.depth, Message.role == Role.CHARACTER)
                    replies = list(await tree.session.scalars(since))
                    for reply in replies:
                        await tree.remove(reply)
                for reply in replies:
                    await (await hold.screen(reply.slot)).clear()
        await inn.herald.refresh(room, original)
