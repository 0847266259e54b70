"""What players write, change and delete on their platform. Each of these is one transaction, in order of arrival."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import delete, select, true, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.asides import in_character
from innkeep.core.chats.chats import current_chat
from innkeep.core.chats.players import Author, seat
from innkeep.core.chats.settings import group_of
from innkeep.core.chats.shown import SHOWN
from innkeep.core.chats.speech import Speech, proxied, spoken
from innkeep.core.chats.squashes import squash_over
from innkeep.core.chats.tree import Tree
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Derived, Json, Message, Player, Post, Poster, Role, Status
from innkeep.core.store.tables.squashes import Squash
from innkeep.core.text.digests import digest
from innkeep.errors import StorageError


@dataclass(frozen=True)
class Arrival:
    """A player's post."""

    post_id: str
    author: Author
    text: str = field(repr=False)
    target: str | None = None  # The post that it replies to.
    calls_bot: bool = False
    replaceable: bool = False  # A copy of its text could take its place.
    proxiable: bool = False  # It is held if the chat has met a proxy.
    held: bool = False  # It is held in any case.


class Receipt(NamedTuple):
    chat: Chat
    message: Message | None = None  # None if it was out of character, or had been stored before.


class Change(NamedTuple):
    message: Message
    dropped: Squash | None  # The summary that covered it, and has gone with the change.
    withdrawn: bool  # It left the inbox unanswered.


@dataclass
class _Line:
    """The transactions that are waiting for one room."""

    failure: StorageError | None = None  # The latest.


class Inbox:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lines: WeakValueDictionary[str, _Line] = WeakValueDictionary()

    async def receive(self, space: str, room: str, arrival: Arrival) -> Receipt | None:
        """Store a message for the room's chat. None means that the room has no chat."""
        async with self._in_room(room) as session:
            chat = await current_chat(session, space, room)
            return Receipt(chat, await _store(session, chat, room, arrival)) if chat else None

    async def replace(self, space: str, room: str, original_id: str, copy: Arrival, name: str) -> Receipt | None:
        """Store a proxy's copy, said by `name`, instead of the original."""
        async with self._in_room(room) as session:
            if not (chat := await current_chat(session, space, room)):
                return None
            chat.proxied = True
            if original := await session.get(Post, (original_id, room)):
                await erase(session, await session.get_one(Message, original.slot))
            return Receipt(chat, await _store(session, chat, room, copy, name))

    async def narrate(self, chat_id: int, author: Author, name: str, text: str, extra: Json) -> None:
        """Store something that no persona says, for the bot to post."""
        message = Message(chat_id=chat_id, role=Role.NARRATOR, status=Status.INBOX, unsettled=True, unposted=True)
        message.person, message.name, message.text, message.extra = author.person, name, text, extra
        async with self._db.write(chat_id) as session:
            session.add(message)

    async def release(self, chat_id: int, up_to: int | None = None) -> None:
        """Let the held messages be answered."""
        held = update(Message).where(Message.unsettled == true()).filter_by(chat_id=chat_id, status=Status.HELD)
        async with self._db.write(chat_id) as session:
            await session.execute(held.where(Message.id <= up_to if up_to else true()).values(status=Status.INBOX))

    async def reread(self, room: str, post_id: str, author: Author | None, text: str) -> tuple[Message, Speech] | None:
        """The message behind an edited post, and what it should say now. Without `author`, its speaker stays.

        Platforms also report edits that leave the text alone. Those must not undo what /edit has changed since.
        """
        async with self._db.write(room) as session:  # As a writer, it comes after the storing of the message itself.
            post = await session.get(Post, (post_id, room))
            if not post or post.poster is Poster.BOT or post.digest == digest(text):
                return None
            message = await session.get_one(Message, post.slot)
            story = in_character(text, group_of(await session.get_one(Chat, message.chat_id)).ooc_marks)
            speech = Speech(message.name, message.persona_id, story, message.voiced)
            if author and (player := await session.get(Player, (message.chat_id, author.person))):
                anew = await spoken(session, player, author, story)
                if anew.voiced or message.voiced:  # A persona put on since then takes over no old message.
                    speech = anew
            return message, speech

    async def edited(self, room: str, post_id: str, text: str, speech: Speech) -> Change | None:
        """`speech` is what `reread` made of `text`. If that is nothing, the message leaves the story."""
        async with self._in_room(room, post_id) as session:
            if not (post := await session.get(Post, (post_id, room))):
                return None
            message = await session.get_one(Message, post.slot)
            summary, was = await squash_over(session, message), message.status
            if not speech.text:
                await erase(session, message)
            elif message.status is not Status.REMOVED:
                post.digest = digest(text)
                if (message.name, message.text) != (speech.name, speech.text):
                    message.name, message.persona_id = speech.name, speech.persona_id
                    message.voiced = speech.voiced
                    (await _tree(session, message)).rewrite(message, speech.text)
            return await _changed(session, message, summary, was)

    async def deleted(self, room: str, post_id: str) -> Change | None:
        """A player's message leaves the story, and is returned. Any other stays: only its post is forgotten."""
        async with self._in_room(room, post_id) as session:
            post = await session.get(Post, (post_id, room))
            if not post or post.poster is Poster.REPLACED:
                return None
            message = await session.get_one(Message, post.slot)
            if post.poster is not Poster.PLAYER:
                await session.delete(post)
            if message.role is not Role.PLAYER or post.part or post.poster is Poster.EXTRA:
                return None
            summary, was = await squash_over(session, message), message.status
            await erase(session, message)
            return await _changed(session, message, summary, was)

    @asynccontextmanager
    async def _in_room(self, room: str, post_id: str = "") -> AsyncIterator[AsyncSession]:
        """A transaction for the chat that a post belongs to, or else for the room's current one."""
        posted_in = select(Message.chat_id).join(Post).where(Post.room == room, Post.id == post_id)
        line = self._lines.setdefault(room, _Line())
        earlier = line.failure
        try:
            async with self._db.write(room) as session:
                if line.failure and line.failure is not earlier:  # Or it would pass one that has to try again.
                    raise line.failure
                await self._db.take_chat(session, posted_in if post_id else select(Chat.id).filter_by(room=room))
                yield session
        except StorageError as error:
            line.failure = error
            raise


async def erase(session: AsyncSession, message: Message) -> None:
    """Take a message out of the story, and keep nothing of its text, its translation or its pictures."""
    await session.execute(delete(Derived).filter_by(message_id=message.id))
    message.text, message.unposted = "", False
    message.extra = {key: value for key, value in message.extra.items() if key not in SHOWN}
    await session.execute(update(Post).filter_by(slot=message.slot).values(digest=""))
    await (await _tree(session, message)).remove(message)


async def _store(session: AsyncSession, chat: Chat, room: str, arrival: Arrival, proxy: str = "") -> Message | None:
    group, author = group_of(chat), arrival.author
    text = in_character(arrival.text, group.ooc_marks)
    if not text or await session.get(Post, (arrival.post_id, room)) is not None:
        return None
    player = await seat(session, chat, author)
    player.away = False
    speech = await (proxied(session, author, proxy, text) if proxy else spoken(session, player, author, text))
    status = Status.HELD if arrival.held or (arrival.proxiable and chat.proxied) else Status.INBOX
    message = Message(chat_id=chat.id, role=Role.PLAYER, status=status, unsettled=True, **speech._asdict())
    message.person, message.calls_bot = author.person, arrival.calls_bot
    # Asides are not stored, so a copy would lose them.
    message.unposted = group.repost and arrival.replaceable and bool(speech.persona_id) and text == arrival.text
    if arrival.target:
        card = select(Message.card_id).join(Post).where(Post.room == room, Post.id == arrival.target)
        message.replies_to = await session.scalar(card)
    session.add(message)
    await session.flush()
    session.add(Post(room=room, id=arrival.post_id, slot=message.id, poster=Poster.PLAYER, digest=digest(arrival.text)))
    return message


async def _changed(session: AsyncSession, message: Message, summary: Squash | None, was: Status) -> Change:
    dropped = summary if summary and not await squash_over(session, message) else None
    return Change(message, dropped, was is Status.INBOX and message.status is Status.REMOVED)


async def _tree(session: AsyncSession, message: Message) -> Tree:
    return Tree(session, await session.get_one(Chat, message.chat_id))
