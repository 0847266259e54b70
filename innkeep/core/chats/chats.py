"""Starting, finding and opening chats."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from sqlalchemy import Select, bindparam, delete, func, select, true, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.players import Author, seat
from innkeep.core.chats.tree import Tree
from innkeep.core.library.documents import fold
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Chat, Document, Message, Role, Status
from innkeep.core.store.tables.bookmarks import Bookmark

_CHAT = select(Chat).filter_by(id=bindparam("chat"))
_CURRENT = select(Chat).filter_by(space=bindparam("space"), room=bindparam("room"))


async def current_chat(session: AsyncSession, space: str, room: str) -> Chat | None:
    """The space counts too, because a DM's changes when its person becomes an owner or stops being one."""
    return await session.scalar(_CURRENT, {"space": space, "room": room})


async def move_in(tree: Tree, room: str) -> None:
    """Make a chat the room's current one. It leaves the room where it was."""
    await _vacate(tree.session, room)
    tree.chat.room, tree.chat.played_at = room, time.time()
    await tree.session.execute(delete(Bookmark).filter_by(chat_id=tree.chat.id))  # What was said before is not for it.


class Chats:
    def __init__(self, db: Database) -> None:
        self._db, self.crowd = db, db.crowd

    @asynccontextmanager
    async def reading(self, chat_id: int) -> AsyncIterator[Tree]:
        async with self._db.read() as session:
            yield await _tree(session, chat_id)

    @asynccontextmanager
    async def writing(self, chat_id: int, *, ahead: bool = False) -> AsyncIterator[Tree]:
        async with self._db.write(chat_id, ahead=ahead) as session:
            yield await _tree(session, chat_id)

    async def current(self, space: str, room: str) -> Chat | None:
        async with self._db.read() as session:
            return await current_chat(session, space, room)

    async def start(
        self, space: str, room: str, card: Document, author: Author, name: str, greetings: Sequence[str]
    ) -> Chat:
        """Begin a chat as the room's current one. The greetings are the swipes of its first message, by `name`."""
        async with self._db.write() as session:
            await _vacate(session, room)
            chat = Chat(space=space, room=room, title=card.name)
            session.add(chat)
            await session.flush()
            session.add(CastMember(chat_id=chat.id, card_id=card.id))
            await seat(session, chat, author)
            tree, first = Tree(session, chat), None
            for text in greetings:
                greeting = Message(role=Role.CHARACTER, status=Status.DONE, card_id=card.id, name=name, text=text)
                greeting.person, greeting.unsettled = author.person, first is None
                if first:
                    await tree.add_swipe(greeting, first)
                else:
                    first = await tree.append(greeting)
            return chat

    async def end(self, room: str) -> None:
        async with self._db.write() as session:
            await _vacate(session, room)

    async def get(self, space: str, chat_id: int) -> Chat | None:
        async with self._db.read() as session:
            return await session.scalar(select(Chat).filter_by(space=space, id=chat_id))

    async def exists(self, chat_id: int) -> bool:
        async with self._db.read() as session:
            return await session.get(Chat, chat_id) is not None

    async def page(self, space: str, limit: int, offset: int = 0) -> Sequence[Chat]:
        async with self._db.read() as session:
            return (await session.scalars(_latest_first(space).limit(limit).offset(offset))).all()

    async def search(self, space: str, text: str, limit: int) -> Sequence[Chat]:
        """The latest chats whose titles contain `text`."""
        async with self._db.read() as session:
            titles = await session.scalars(select(Chat.title).filter_by(space=space).distinct())
            # Folded here because SQLite knows the case of ASCII letters only.
            matching = [title for title in titles if fold(text) in fold(title)] if text else None
            query = _latest_first(space).where(true() if matching is None else Chat.title.in_(matching[:10_000]))
            return (await session.scalars(query.limit(limit))).all()

    async def count(self, space: str) -> int:
        async with self._db.read() as session:
            return await session.scalar(select(func.count()).where(Chat.space == space)) or 0

    async def unsettled(self, platform: str) -> Sequence[Chat]:
        """The current chats of a platform's rooms that have something still to answer, finish or show."""
        pending = select(Message.chat_id).where(Message.unsettled == true())
        query = select(Chat).where(Chat.id.in_(pending) | Chat.due.is_not(None), Chat.room.startswith(f"{platform}:"))
        async with self._db.read() as session:
            return (await session.scalars(query)).all()


async def _tree(session: AsyncSession, chat_id: int) -> Tree:
    return Tree(session, (await session.scalars(_CHAT, {"chat": chat_id})).one())


def _latest_first(space: str) -> Select[Chat]:
    return select(Chat).filter_by(space=space).order_by(Chat.played_at.desc(), Chat.id.desc())


async def _vacate(session: AsyncSession, room: str) -> None:
    await session.execute(update(Chat).filter_by(room=room).values(room=None))
