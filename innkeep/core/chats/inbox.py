"""What players write, change and delete on their platform. Each of these is one transaction, in order of arrival."""

import hashlib

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.chats import current_chat
from innkeep.core.chats.players import Author, persona_of, seat
from innkeep.core.chats.tree import Tree
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Post, Role, Status


class Inbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def receive(self, space: str, room: str, post_id: str, author: Author, text: str) -> Chat | None:
        """Store a message for the room's chat, unless it is stored already. None means that the room has no chat."""
        async with self._db.write() as session:
            chat = await current_chat(session, space, room)
            if chat and not await session.get(Post, (post_id, room)):
                persona = await persona_of(session, await seat(session, chat, author))
                message = Message(chat_id=chat.id, role=Role.PLAYER, status=Status.INBOX, unsettled=True)
                message.person, message.name, message.text = author.person, persona.name, text
                session.add(message)
                await session.flush()
                session.add(Post(room=room, id=post_id, slot=message.id, digest=_digest(text)))
            return chat

    async def edited(self, room: str, post_id: str, text: str) -> None:
        """Platforms also report edits that leave the text alone. Those must not undo what /edit has changed since."""
        async with self._db.write() as session:
            post = await session.get(Post, (post_id, room))
            if not post or post.digest == _digest(text):
                return
            message = await session.get_one(Message, post.slot)
            if message.role is Role.PLAYER and message.status is not Status.REMOVED:
                post.digest = _digest(text)
                if message.text != text:
                    (await _tree(session, message)).rewrite(message, text)

    async def deleted(self, room: str, post_id: str) -> None:
        """A player's message leaves the story and is erased. A character's stays: only its post is forgotten."""
        async with self._db.write() as session:
            message = await _behind(session, room, post_id)
            if message and message.role is Role.PLAYER:
                message.text = (await session.get_one(Post, (post_id, room))).digest = ""
                await (await _tree(session, message)).remove(message)
            elif message:
                await session.delete(await session.get_one(Post, (post_id, room)))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


async def _behind(session: AsyncSession, room: str, post_id: str) -> Message | None:
    return await session.scalar(select(Message).join(Post).where(Post.room == room, Post.id == post_id))


async def _tree(session: AsyncSession, message: Message) -> Tree:
    return Tree(session, await session.get_one(Chat, message.chat_id))
