"""Telegram's state: chats, messages, files, flood control and the update queue."""

from __future__ import annotations

import asyncio
import itertools
import secrets
import time
from dataclasses import dataclass, field

import aiohttp

from tests.rig.base import File, Json, Post, Refusal, Room, Server, User, now
from tests.rig.limits import Limiter, Rate

OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}


@dataclass
class TelegramLimits:
    chat: Rate = (3, 3)  # a burst of three, then one a second
    draft: Rate = (3, 3)
    group: Rate = (20, 60)
    overall: Rate = (30, 1)
    callback_seconds: float = 15
    download_bytes: int = 20 << 20
    upload_bytes: int = 50 << 20


def user_json(user: User) -> Json:
    language = {"language_code": user.locale} if user.locale else {}
    return dict(id=user.id, is_bot=user.bot, first_name=user.name, username=user.name.lower(), **language)


@dataclass(eq=False, kw_only=True)
class Chat(Room["Message"]):
    """A private chat or a supergroup; a forum topic is a Chat with its group's id and a thread_id."""

    members: dict[User, str] = field(repr=False)  # user: "creator", "administrator" or "member"
    forum: bool = False
    thread_id: int = 0
    blocked: bool = False
    stoppable_draft: int = 0

    def json(self) -> Json:
        if self.id > 0:
            return dict(id=self.id, type="private", first_name=self.name)
        return dict(id=self.id, type="supergroup", title=self.name, is_forum=self.forum)


@dataclass(eq=False, kw_only=True)
class Message(Post):
    chat: Chat
    body: Json = field(default_factory=dict)  # text or caption, entities, reply_markup
    extra: Json = field(default_factory=dict)  # dates and media
    files: list[File] = field(default_factory=list)
    reply_to: Message | None = field(default=None, repr=False)
    reactions: dict[User, str] = field(default_factory=dict)
    receiver: User | None = None  # An ephemeral message is shown to this user alone.

    def write(self, body: Json) -> None:
        self.extra["edit_date" if self.history else "date"] = int(time.time())
        self.body = body
        self.history.append((now(), body.get("text") or body.get("caption") or ""))

    def json(self, nested: bool = False) -> Json:
        data = {"message_id": self.id, "from": user_json(self.author), "chat": self.chat.json()}
        if self.chat.thread_id:
            data.update(message_thread_id=self.chat.thread_id, is_topic_message=True)
        if self.receiver:
            data.update(message_id=0, ephemeral_message_id=self.id, receiver_user=user_json(self.receiver))
        if self.reply_to and not nested:
            data["reply_to_message"] = self.reply_to.json(nested=True)
        return data | self.body | self.extra


class World(Server):
    def __init__(self, limits: TelegramLimits | None = None) -> None:
        super().__init__()
        self.limits, self.limiter, self.ids = limits or TelegramLimits(), Limiter(), itertools.count(1000)
        self.bot = User(7_000_000_001, "RigBot", bot=True)
        self.token = f"{self.bot.id}:rig-not-a-real-token"
        self.privacy_mode = True
        self.chats: dict[tuple[int, int], Chat] = {}
        self.messages: dict[tuple[int, int], Message] = {}
        self.files: dict[str, File] = {}
        self.commands: dict[str, list[Json]] = {}
        self.queries: dict[str, tuple[float, Json]] = {}
        self.updates: list[Json] = []
        self.allowed_updates: list[str] = []
        self.polls = 0
        self.webhook: Json = {}
        self.courier: asyncio.Task[None] | None = None

    async def __aexit__(self, *_: object) -> None:
        self.set_webhook({})
        await super().__aexit__()

    def is_admin(self, chat: Chat) -> bool:
        return chat.id > 0 or chat.members.get(self.bot) == "administrator"

    def post(self, chat: Chat, author: User, body: Json, reply_to: Message | None = None) -> Message:
        # In a topic, a message that answers nothing answers the topic's opening service message.
        parent = reply_to or self.messages.get((chat.id, chat.thread_id))
        message = Message(id=next(self.ids), author=author, chat=chat, reply_to=parent)
        message.write(body)
        chat.messages[message.id] = self.messages[chat.id, message.id] = message
        return message

    def topic(self, group: Chat, name: str, creator: User) -> Chat:
        if not group.forum:
            raise ValueError(f"{group.name} is not a forum")
        opening = self.post(group, creator, {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}})
        opening.chat = Chat(id=group.id, name=group.name, members=group.members, forum=True, thread_id=opening.id)
        return self.chats.setdefault((group.id, opening.id), opening.chat)

    def attach(self, message: Message, kind: str, file: File) -> None:
        key = secrets.token_hex(12)
        self.files[key], message.files = file, [file]
        media = dict(file_id=key, file_unique_id=key[:8], file_size=len(file.data))
        message.extra[kind] = {
            "photo": [media | dict(width=512, height=512)],
            "voice": media | dict(duration=1, mime_type="audio/ogg"),
            "document": media | dict(file_name=file.name, mime_type=file.mime),
        }[kind]

    def remove(self, message: Message) -> None:
        message.deleted = True
        del message.chat.messages[message.id], self.messages[message.chat.id, message.id]

    def throttle(self, chat: Chat, bucket: str = "chat") -> None:
        for name, key in ((bucket, chat.id), ("group", chat.id), ("overall", 0)):
            if (rate := getattr(self.limits, name)) and (name != "group" or chat.id < 0):
                if name == bucket:
                    wait = self.limiter.drip((name, key), *rate)
                else:
                    left, reset = self.limiter.window((name, key), *rate)
                    wait = reset if left < 0 else 0
                if wait:
                    raise Refusal("rate_limit" if key else "rate_limit_global", f"{name} limit", 429, retry_after=wait)

    def push(self, kind: str, data: Json) -> None:
        if kind in self.allowed_updates or not (self.allowed_updates or kind in OPT_IN):
            self.updates.append({"update_id": next(self.ids), kind: data})

    def set_webhook(self, params: Json) -> None:
        if self.courier:
            self.courier.cancel()
        self.webhook, self.courier = params, asyncio.create_task(self._deliver()) if params else None

    async def _deliver(self) -> None:
        secret = self.webhook.get("secret_token")
        async with aiohttp.ClientSession(headers={"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}) as http:
            while True:
                for update in list(self.updates):
                    try:
                        async with http.post(self.webhook["url"], json=update, allow_redirects=False) as response:
                            if response.status // 100 != 2:
                                raise aiohttp.ClientError(f"status {response.status}")
                        self.updates = [u for u in self.updates if u is not update]
                    except aiohttp.ClientError as error:
                        self.flag("webhook_delivery", str(error))
                        await asyncio.sleep(0.5)
                        break
                await asyncio.sleep(0.01)
