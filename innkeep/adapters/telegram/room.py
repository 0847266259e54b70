"""A private chat, a group or a forum topic."""

import itertools
import math
import time
from contextlib import suppress
from typing import Any, TypeVar

from aiogram import methods
from aiogram.enums import ChatMemberStatus
from aiogram.methods import TelegramMethod
from aiogram.types import BufferedInputFile, InlineKeyboardMarkup
from cachetools import TTLCache

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Run, Style, Text
from innkeep.adapters.media import Media, Picture, as_file
from innkeep.adapters.pacing import Budget, Priority, paced
from innkeep.adapters.room import NEXT, PREVIOUS, Capabilities, DeliveryError, Post, PostGoneError, Room, Voice
from innkeep.adapters.telegram.api import Api, UnchangedError, UndeletableError, delivering
from innkeep.adapters.telegram.text import keyboard, measure, render

PRIVATE = Capabilities(text_limit=3850, preview_seconds=1.1, drafts=True)
GROUP = Capabilities(text_limit=3850, preview_seconds=4)
POSITION = "position"  # The action of the button between the arrows, which only informs.
NAME_LENGTH = 64
GENERAL_TOPIC = 1  # Its number in links. Its messages carry none.
ADMIN_CHECK_SECONDS = 60
REFUSAL_SECONDS = 60

T = TypeVar("T")
_draft_ids = itertools.count(1)


class Chat:
    """What all the topics of a chat share: its flood limits, and the bot's standing there."""

    def __init__(self, api: Api, chat_id: int) -> None:
        self.api, self.id, self.private = api, chat_id, chat_id > 0
        self.budgets = (Budget(3, 3),) if self.private else (Budget(20, 60), Budget(3, 3))
        self.drafts = Budget(3, 3)
        self.forum = False
        self._refused: TTLCache[int, bool] = TTLCache(1000, REFUSAL_SECONDS)
        self._rooms: dict[int, TelegramRoom] = {}
        self._admin, self._checked = False, -float("inf")

    def room(self, topic: int) -> "TelegramRoom":
        if topic not in self._rooms:
            self._rooms[topic] = TelegramRoom(self, topic)
        return self._rooms[topic]

    async def call(self, method: TelegramMethod[T]) -> T:
        return await self.api.call(method, *self.budgets)

    def may_refuse(self, user_id: int) -> bool:
        """A group has twenty messages a minute for everything, so strangers get only what is spare, and seldom."""
        if not self.private and (user_id in self._refused or not self.budgets[0].has_spare()):
            return False
        self._refused[user_id] = True
        return True

    async def bot_is_admin(self) -> bool:
        if time.monotonic() - self._checked > ADMIN_CHECK_SECONDS:
            with delivering():
                member = await self.api.bot.get_chat_member(self.id, self.api.me.id)
            self.note_status(member.status)
        return self._admin

    def note_status(self, status: str) -> None:
        self._admin, self._checked = status == ChatMemberStatus.ADMINISTRATOR, time.monotonic()


class TelegramRoom(Room):
    def __init__(self, chat: Chat, topic: int) -> None:
        self.chat = chat
        self.key = f"telegram:{chat.id}:{topic}"
        self.space = None if chat.private else f"telegram:chat:{chat.id}"
        self.can = PRIVATE if chat.private else GROUP
        self.where: dict[str, Any] = {"chat_id": chat.id, "message_thread_id": topic or None}
        self._draft_id = next(_draft_ids)
        self._with_arrows: dict[str, Post] = {}
        self._losing_arrows: set[str] = set()

    @property
    def places(self) -> list[str]:
        return [f"{self.space}:topic:{self.where['message_thread_id'] or GENERAL_TOPIC}"]

    def measure(self, text: Text) -> int:
        return measure(text, self.can.text_limit)

    def has_spare(self) -> bool:
        return all(budget.has_spare() for budget in (*self.chat.budgets, self.chat.api.overall))

    async def post(self, post: Post) -> str:
        sent = await self.chat.call(methods.SendMessage(**self.where, **_content(post), reply_markup=_keys(post)))
        self._draft_id = next(_draft_ids)
        if post.arrows:
            self._with_arrows[str(sent.message_id)] = post
        return str(sent.message_id)

    async def share(self, media: Media, voice: Voice) -> str:
        name, data = as_file(media)
        upload = BufferedInputFile(data, name)
        if isinstance(media, Picture):
            sent = await self.chat.call(methods.SendPhoto(**self.where, photo=upload))
        else:  # It may come after another character's reply, so it says whose it is.
            about: dict[str, Any] = {"caption": voice.name[:NAME_LENGTH], "duration": math.ceil(media.seconds)}
            sent = await self.chat.call(methods.SendVoice(**self.where, **about, voice=upload))
        return str(sent.message_id)

    async def edit(self, post_id: str, post: Post) -> None:
        unchanged = self._with_arrows.get(post_id) == post
        self._forget(post_id)
        if not unchanged:
            edit = methods.EditMessageText(**self._at(post_id), **_content(post), reply_markup=_keys(post))
            with suppress(UnchangedError):
                await self.chat.call(edit)
        if post.arrows:
            self._with_arrows[post_id] = post

    async def draft(self, post: Post) -> None:
        draft = methods.SendMessageDraft(**self.where, **_content(post), draft_id=self._draft_id, can_stop=True)
        await self.chat.api.call(draft, self.chat.drafts)

    async def delete(self, post_id: str, *, voiced: bool = True) -> None:
        self._forget(post_id)
        with suppress(PostGoneError, UnchangedError):
            try:
                await self.chat.api.call(methods.DeleteMessage(**self._at(post_id)))
            except UndeletableError:
                await self.chat.call(methods.EditMessageText(**self._at(post_id), text="…"))

    async def delete_theirs(self, post_id: str) -> bool:
        with suppress(DeliveryError):  # As with anything older than 48 hours.
            if self.chat.private or await self.chat.bot_is_admin():
                with suppress(PostGoneError):
                    await self.chat.api.call(methods.DeleteMessage(**self._at(post_id)))
                return True
        return False

    async def remove_arrows(self, post_id: str) -> None:
        self._losing_arrows.add(post_id)
        async with paced(Priority.TRIMMING, *self.chat.budgets, self.chat.api.overall):
            if post_id in self._losing_arrows:  # While this waited, an undo may have changed or deleted the post.
                others = keyboard([post.buttons]) if (post := self._with_arrows.get(post_id)) else None
                self._forget(post_id)
                with suppress(UnchangedError), delivering():
                    await self.chat.api.bot.edit_message_reply_markup(**self._at(post_id), reply_markup=others)

    async def show_typing(self) -> None:
        if self.chat.api.overall.has_spare():
            await self.chat.api.call(methods.SendChatAction(**self.where, action="typing"))

    async def hears_all(self) -> bool:
        if self.chat.private or await self.chat.bot_is_admin():
            return True
        with delivering():  # Asked afresh, since the owner may just have followed our advice.
            return bool((await self.chat.api.bot.get_me()).can_read_all_group_messages)

    async def open_beside(self, title: str) -> Room | None:
        if not self.chat.forum:
            return None
        with delivering():
            member = await self.chat.api.bot.get_chat_member(self.chat.id, self.chat.api.me.id)
        if not getattr(member, "can_manage_topics", False):
            return None
        topic = await self.chat.call(methods.CreateForumTopic(chat_id=self.chat.id, name=title[:128]))
        return self.chat.room(topic.message_thread_id)

    def _at(self, post_id: str) -> dict[str, Any]:
        return {"chat_id": self.chat.id, "message_id": int(post_id)}

    def _forget(self, post_id: str) -> None:
        self._losing_arrows.discard(post_id)
        self._with_arrows.pop(post_id, None)


def _content(post: Post) -> dict[str, Any]:
    name = (Run(post.voice.name[:NAME_LENGTH], Style.BOLD), Run("\n")) if post.voice and post.opens else ()
    note = (Run("\n\n"), Run(f"({post.note})", Style.ITALIC)) if post.note else ()
    return render(name + post.text + note)


def _keys(post: Post) -> InlineKeyboardMarkup | None:
    arrows = []
    if post.arrows:
        arrows = [Button("◀️", PREVIOUS), Button("{}/{}".format(*post.arrows), POSITION), Button("▶️", NEXT)]
    return keyboard([arrows, post.buttons])
