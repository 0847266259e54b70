"""Telegram's updates, turned into the contract's events."""

import asyncio
import functools
import time
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from aiogram.enums import ChatMemberStatus, ChatType
from aiogram.exceptions import TelegramBadRequest, TelegramForbiddenError
from aiogram.types import (
    BotCommand,
    CallbackQuery,
    ChatMemberUnion,
    ChatMemberUpdated,
    Document,
    Message,
    MessageGenerationStopped,
    MessageReactionUpdated,
    PhotoSize,
    Update,
    User,
    Voice,
)
from cachetools import LRUCache

from innkeep.adapters.adapter import Adapter, Host
from innkeep.adapters.commands import Attachment, Mention, Menu, unpack_action
from innkeep.adapters.events import Admitted, Command, Edited, Moved, Said
from innkeep.adapters.media import Enclosures, documents_among, pictures_among
from innkeep.adapters.pacing import Priority, paced
from innkeep.adapters.room import NEXT, PREVIOUS, STOP
from innkeep.adapters.telegram.api import Api, connect, delivering
from innkeep.adapters.telegram.forms import SharedInput
from innkeep.adapters.telegram.polling import poll
from innkeep.adapters.telegram.responders import ButtonResponder, MessageResponder, ReactionResponder, person
from innkeep.adapters.telegram.room import POSITION, Chat, TelegramRoom
from innkeep.adapters.telegram.text import typed_markup
from innkeep.adapters.telegram.webhook import Webhook, listen
from innkeep.background import Background

THUMBS_DOWN, SWIPE = "👎", "swipe"
HEAD_START_SECONDS = 1
SPINNER_SECONDS = 2
SHUT_OUT = ("bot was kicked", "bot is not a member", "chat was deleted", "chat not found")
VOICE_NAMES = {"audio/mpeg": "voice.mp3", "audio/mp4": "voice.m4a"}

Work = Coroutine[Any, Any, None]


class TelegramAdapter(Adapter):
    platform = "telegram"
    _api: Api

    def __init__(self, host: Host, token: str, api_url: str | None, webhook: Webhook | None = None) -> None:
        self._host, self._token, self._api_url, self._webhook = host, token, api_url, webhook
        self._typed, self._background = SharedInput(host), Background()
        self._chats: LRUCache[int, Chat] = LRUCache(50_000)
        self._failing = asyncio.Event()

    async def run(self) -> None:
        sharers = functools.partial(self._host.serving, self.platform)
        async with connect(self._token, self._api_url, sharers) as self._api, self._background:
            with delivering():
                if not self._webhook:
                    await self._api.bot.delete_webhook()
                await self._api.bot.set_my_commands(self._menu(self._host.menu))
                for language, menu in (await self._host.translated_menus()).items():
                    await self._api.bot.set_my_commands(self._menu(menu), language_code=language)
            await self._host.connected(self, f"@{self._api.me.username}")
            if self._webhook:
                await listen(self._api.bot, self._webhook, lambda update: self._take([update]))
            else:
                await poll(self._api.bot, self._take, self._failing)

    def is_listening(self) -> bool:
        return not self._failing.is_set()

    def room(self, key: str) -> TelegramRoom:
        _, chat_id, topic = key.split(":")
        return self._room(int(chat_id), int(topic))

    async def roles_of(self, person: str, space: str) -> frozenset[str] | None:
        chat_id, user_id = int(space.rpartition(":")[2]), int(person.rpartition(":")[2])
        with delivering():
            try:
                member = await self._api.bot.get_chat_member(chat_id, user_id)
            except TelegramBadRequest:  # Its word for someone whom the group has never seen.
                return None
        return frozenset() if _belongs(member) else None

    async def is_in(self, space: str) -> bool | None:
        if not hasattr(self, "_api"):  # It has yet to connect.
            return None
        with delivering():
            try:
                async with paced(Priority.URGENT, self._api.overall):
                    return _belongs(await self._api.bot.get_chat_member(int(space.rpartition(":")[2]), self._api.me.id))
            except (TelegramForbiddenError, TelegramBadRequest) as error:
                return False if any(sign in error.message for sign in SHUT_OUT) else None

    def _menu(self, menu: Menu) -> list[BotCommand]:
        """Telegram has no subcommands, so a group is one entry, which offers its members as buttons."""
        firsts = {shape.name.split()[0]: shape.description for shape in menu.commands} | menu.groups
        secret = {shape.name: True for shape in menu.commands if shape.secret}
        return [
            BotCommand(command=name, description=text, is_ephemeral=secret.get(name)) for name, text in firsts.items()
        ]

    async def _take(self, updates: list[Update]) -> None:
        """One chat's updates. Speech is stored before this returns; commands go on by themselves."""
        # A short wait keeps "/chat start" and a first message in order. It is bounded, as all chats share the poll.
        deadline = time.monotonic() + HEAD_START_SECONDS
        for update in updates:
            if work := await self._read(update):
                task = self._background.spawn(work)
                if self._webhook or update is not updates[-1]:
                    await asyncio.wait([task], timeout=max(deadline - time.monotonic(), 0))

    async def _read(self, update: Update) -> Work | None:
        if update.message:
            return await self._message(update.message)
        if (edited := update.edited_message) and (user := _human(edited)) and (text := _text(edited)):
            await self._host.handle(Edited(self._room_of(edited), person(user), str(edited.message_id), text))
        elif update.callback_query:
            return self._pressed(update.callback_query)
        elif update.message_reaction:
            return self._reacted(update.message_reaction, f"telegram:update:{update.update_id}")
        elif update.stopped_message_generation:
            return self._stopped(update.stopped_message_generation)
        elif update.my_chat_member:
            return self._admitted(update.my_chat_member)
        return None

    async def _message(self, message: Message) -> Work | None:
        room = self._room_of(message)
        if message.migrate_to_chat_id:
            await self._host.handle(Moved(room, self._room(message.migrate_to_chat_id, 0)))
        text, enclosed = _text(message), self._enclosed(message)
        documents = documents_among(filter(None, [self._attachment(message)]))
        if not (user := _human(message)) or not (text or enclosed or documents):
            return None
        if (typed := self._typed.split(text)) and typed[1].lower() not in ("", (self._api.me.username or "").lower()):
            return None  # For another bot.
        target = str(replied.message_id) if (replied := _replied_to(message)) else None
        # An ephemeral command has no id, and its number may be used again.
        source = str(message.message_id) if message.message_id else None
        post_id = source or f"{user.id}:{message.ephemeral_message_id}:{message.date.timestamp():.0f}"
        responder = MessageResponder(self._typed, room, user, source)
        asking = self._typed.is_asking(room, responder.person)
        event = self._typed.read(responder, post_id, text, target)
        if asking:
            await self._typed.answered(responder)
        if isinstance(event, Said):
            said = replace(event, calls_bot=self._calls_bot(message), enclosed=enclosed, documents=documents)
            await self._host.handle(said)
            return None
        return self._host.handle(self._with_context(event, message)) if isinstance(event, Command) else event

    def _calls_bot(self, message: Message) -> bool:
        text, name = message.text or message.caption or "", f"@{self._api.me.username}".lower()
        mentions = (each for each in message.entities or message.caption_entities or [] if each.type == "mention")
        return any(each.extract_from(text).lower() == name for each in mentions)

    def _admitted(self, change: ChatMemberUpdated) -> Work | None:
        room, status = self._room(change.chat.id, 0), change.new_chat_member.status
        room.chat.note_status(status)
        in_group = change.chat.type in (ChatType.GROUP, ChatType.SUPERGROUP)
        return self._host.handle(Admitted(room)) if in_group and status == ChatMemberStatus.MEMBER else None

    def _with_context(self, command: Command, message: Message) -> Command:
        replied = _replied_to(message)
        author = _human(replied) if replied else None
        return replace(
            command,
            attachment=self._attachment(message) or (self._attachment(replied) if replied else None),
            target_author=Mention(f"telegram:{author.id}", author.full_name) if author else None,
        )

    def _attachment(self, message: Message) -> Attachment | None:
        file = message.document or (message.photo[-1] if message.photo else None)
        return self._file(file, getattr(file, "file_name", None) or "photo.jpg") if file else None

    def _enclosed(self, message: Message) -> Enclosures:
        if voice := message.voice:
            return Enclosures(recording=self._file(voice, VOICE_NAMES.get(voice.mime_type or "", "voice.ogg")))
        # Telegram turns a GIF into a video, and leaves its old name on it.
        return Enclosures(
            pictures_among([file] if (file := self._attachment(message)) and not message.animation else [])
        )

    def _file(self, file: Document | PhotoSize | Voice, name: str) -> Attachment:
        async def read() -> bytes:
            with delivering():
                download = await self._api.bot.download(file.file_id, timeout=120)
            assert download
            return download.read()

        return Attachment(name, file.file_size or 0, read)

    async def _pressed(self, query: CallbackQuery) -> None:
        if not (source := query.message):
            return
        room = self._room_of(source) if isinstance(source, Message) else self._room(source.chat.id, 0)
        responder = ButtonResponder(self._typed, room, query)
        name, values = unpack_action(query.data or "")
        if name != POSITION:
            target = str(source.message_id) if name in (PREVIOUS, NEXT) else None
            command = Command(room, responder.person, name, responder, values, target=target, id=f"telegram:{query.id}")
            await asyncio.wait([self._background.spawn(self._host.handle(command))], timeout=SPINNER_SECONDS)
        await responder.acknowledge()

    async def _reacted(self, reaction: MessageReactionUpdated, event_id: str) -> None:
        def thumbs(reactions: list[Any]) -> bool:
            return any(getattr(each, "emoji", None) == THUMBS_DOWN for each in reactions)

        if reaction.user and thumbs(reaction.new_reaction) and not thumbs(reaction.old_reaction):
            # The update does not say in which topic the message is.
            post_id = str(reaction.message_id)
            if key := await self._host.room_showing(f"telegram:{reaction.chat.id}:", post_id):
                responder = ReactionResponder(self._typed, self.room(key), reaction.user)
                await self._host.handle(
                    Command(responder.room, responder.person, SWIPE, responder, target=post_id, id=event_id)
                )

    async def _stopped(self, stop: MessageGenerationStopped) -> None:
        """The stop button of a draft. Drafts are private, so the chat is the person."""
        user = User(id=stop.chat.id, is_bot=False, first_name=stop.chat.first_name or "")
        responder = ReactionResponder(self._typed, self._room(stop.chat.id, stop.message_thread_id or 0), user)
        await self._host.handle(Command(responder.room, responder.person, STOP, responder))

    def _room_of(self, message: Message) -> TelegramRoom:
        # Plain reply chains have a thread id too.
        room = self._room(message.chat.id, (message.is_topic_message and message.message_thread_id) or 0)
        room.chat.forum = bool(message.chat.is_forum)
        return room

    def _room(self, chat_id: int, topic: int) -> TelegramRoom:
        if chat_id not in self._chats:
            self._chats[chat_id] = Chat(self._api, chat_id)
        return self._chats[chat_id].room(topic)


def _belongs(member: ChatMemberUnion) -> bool:
    return member.status not in (ChatMemberStatus.LEFT, ChatMemberStatus.KICKED) and getattr(member, "is_member", True)


def _human(message: Message) -> User | None:
    """Channels and anonymous admins write through a stand-in user, which tells nothing about who they are."""
    user = message.from_user
    return user if user and not user.is_bot and not message.sender_chat else None


def _replied_to(message: Message) -> Message | None:
    """In a topic, what replies to nothing replies to its opening."""
    replied = message.reply_to_message
    return None if replied and replied.forum_topic_created else replied


def _text(message: Message) -> str:
    return typed_markup(
        message.text or message.caption or "", message.entities or message.caption_entities or []
    ).strip()
