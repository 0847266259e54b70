"""Who is talking to the assistant where, and what has been said."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.prompt.scene import ChatMessage
from innkeep.core.store.database import Database
from innkeep.core.store.tables.assistant import Conversation, Proposal, Verdict
from innkeep.core.tasks.conversation import dump_conversation
from innkeep.errors import UserError

TOPIC, CLOSED = "conversations", "conversation-closed"
REMEMBERED = 20  # Of the person's messages, each with its answer.


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._listening: set[tuple[str, str]] = set()
        self._working: dict[int, asyncio.Timeout] = {}
        db.peers.on_change(TOPIC, self.load)
        db.peers.on(CLOSED, self._interrupt)

    async def load(self) -> None:
        async with self._db.read() as session:
            rows = await session.execute(select(Conversation.room, Conversation.person).filter_by(listening=True))
            self._listening = {(room, person) for room, person in rows}

    async def listening(self, room: str, person: str) -> Conversation | None:
        """Every message asks this, so the usual no comes from memory."""
        talk = await self.find(room, person) if (room, person) in self._listening else None
        return talk if talk and talk.listening else None

    async def find(self, room: str, person: str) -> Conversation | None:
        async with self._db.read() as session:
            return await session.scalar(select(Conversation).filter_by(room=room, person=person))

    async def current(self, conversation_id: int) -> Conversation:
        async with self._db.read() as session:
            return await _still_open(session, conversation_id)

    @asynccontextmanager
    async def until_closed(self, conversation_id: int) -> AsyncIterator[None]:
        """Closing the conversation, in any process, cuts short what is done inside. One at a time may be there."""
        try:
            async with asyncio.timeout(None) as deadline:
                self._working[conversation_id] = deadline
                await self.current(conversation_id)
                yield
        except TimeoutError:
            if deadline.expired():
                raise UserError("assistant-closed-meanwhile") from None
            raise
        finally:
            self._working.pop(conversation_id, None)

    async def begin(self, conversation: Conversation) -> None:
        """It ends the one that the person had in that room."""
        theirs = (Conversation.room == conversation.room) & (Conversation.person == conversation.person)
        async with self._db.write() as session:
            ended = await _end(session, theirs)
            session.add(conversation)
        await self._closed(ended)
        if conversation.listening:
            self._listening.add((conversation.room, conversation.person))
            await self._db.peers.tell(TOPIC)

    async def end(self, conversation: Conversation) -> None:
        """What was said is deleted. Proposals go on waiting."""
        async with self._db.write() as session:
            ended = await _end(session, Conversation.id == conversation.id)
        self._listening.discard((conversation.room, conversation.person))
        await self._closed(ended)

    async def decided(self, conversation: Conversation) -> Sequence[Proposal]:
        """The proposals of whose fate the assistant has yet to hear."""
        query = select(Proposal).filter_by(conversation_id=conversation.id).where(Proposal.verdict != Verdict.WAITING)
        async with self._db.read() as session:
            return (await session.scalars(query.order_by(Proposal.id))).all()

    async def keep(
        self, conversation: Conversation, said: Sequence[ChatMessage], proposed: Sequence[Proposal], done_with: set[int]
    ) -> None:
        """All that one answer leaves behind, in one transaction."""
        asked = [index for index, message in enumerate(said) if message.role == "user"]
        lines = dump_conversation(said[asked[-REMEMBERED:][0] :])
        async with self._db.write() as session:
            await _still_open(session, conversation.id)
            await session.execute(update(Conversation).filter_by(id=conversation.id).values(lines=lines))
            await session.execute(delete(Proposal).where(Proposal.id.in_(done_with)))
            session.add_all(proposed)

    async def _closed(self, conversation_id: int | None) -> None:
        if conversation_id:
            await self._interrupt(conversation_id)
            await self._db.peers.tell(CLOSED, conversation_id)

    async def _interrupt(self, conversation_id: int) -> None:
        if deadline := self._working.pop(conversation_id, None):
            deadline.reschedule(0)


async def _still_open(session: AsyncSession, conversation_id: int) -> Conversation:
    if conversation := await session.get(Conversation, conversation_id):
        return conversation
    raise UserError("assistant-closed-meanwhile")


async def _end(session: AsyncSession, which: ColumnElement[bool]) -> int | None:
    """The id of the one that there was."""
    theirs = Proposal.conversation_id.in_(select(Conversation.id).where(which))
    await session.execute(delete(Proposal).where(theirs, Proposal.verdict != Verdict.WAITING))
    return await session.scalar(delete(Conversation).where(which).returning(Conversation.id))
