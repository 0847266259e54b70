"""A chat's messages as a tree, inside one transaction.

The story is the path from a root to the head. Every operation costs the same however long the chat is, and leaves
these true: the messages flagged `on_path` are exactly the head and its ancestors, and the head is not a removed one.
"""

import time
from collections.abc import Sequence

from sqlalchemy import BindParameter, ColumnElement, Select, bindparam, select, true, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.anchors import cut_after
from innkeep.core.chats.witnesses import present
from innkeep.core.store.tables import Chat, Message, Role, Status, Whisper


def in_slot(slot: int | BindParameter[int]) -> ColumnElement[bool]:
    return (Message.id == slot) | (Message.first_swipe_id == slot)


# What every turn asks is built once: building a statement costs more than running it.
_IN_SLOT = select(Message).where(in_slot(bindparam("slot")), Message.status != Status.REMOVED).order_by(Message.id)
_SHOWN = _IN_SLOT.where(Message.on_path | (Message.status == Status.INBOX))
_UNSETTLED = select(Message).filter_by(chat_id=bindparam("chat"), unsettled=true()).order_by(Message.id)


class Tree:
    def __init__(self, session: AsyncSession, chat: Chat) -> None:
        self.session = session
        self.chat = chat

    async def head(self) -> Message | None:
        return await self.session.get(Message, self.chat.head_id) if self.chat.head_id else None

    def story(self) -> Select[Message]:
        """A query for the messages of the story, newest first."""
        query = select(Message).filter_by(chat_id=self.chat.id, on_path=True).where(Message.status != Status.REMOVED)
        return query.order_by(Message.depth.desc())

    async def latest(self, count: int) -> list[Message]:
        """The last messages of the story, oldest first."""
        return list(await self.session.scalars(self.story().limit(count)))[::-1]

    async def shown_in(self, slot: int) -> Message | None:
        """The swipe of that slot which is in the story, or the message that waits in the inbox."""
        found = await self.session.scalar(_SHOWN, {"slot": slot})
        return found if found and found.chat_id == self.chat.id else None

    async def swipes(self, message: Message) -> Sequence[Message]:
        """The message and its alternatives, oldest first."""
        return (await self.session.scalars(_IN_SLOT, {"slot": message.slot})).all()

    async def unsettled(self) -> list[Message]:
        """What still has to be answered, finished or shown, oldest first."""
        return list(await self.session.scalars(_UNSETTLED, {"chat": self.chat.id}))

    async def add_child(self, message: Message) -> Message:
        """Hang a message under the head. It is not in the story until `choose` is called."""
        head = await self.head()
        if message.witnesses is None:
            message.witnesses = await present(self.session, self.chat)
        return await self._place(message, self.chat.head_id, head.depth + 1 if head else 0)

    async def add_swipe(self, message: Message, beside: Message) -> Message:
        message.first_swipe_id, message.witnesses = beside.slot, beside.witnesses
        return await self._place(message, beside.parent_id, beside.depth)

    async def append(self, message: Message) -> Message:
        await self.choose(await self.add_child(message))
        return message

    async def choose(self, message: Message | None) -> None:
        """Make `message` the head, and so its ancestors the story."""
        joining, fork = [], message
        while fork and not fork.on_path and fork.parent_id != self.chat.head_id:
            joining.append(fork)
            fork = await self._parent(fork)
        if fork and not fork.on_path:  # It hangs under the head, so nothing leaves the story.
            joining.append(fork)
        elif (fork.id if fork else None) != self.chat.head_id:
            leaving, depth = update(Message).filter_by(chat_id=self.chat.id, on_path=True), fork.depth if fork else -1
            await self.session.execute(leaving.where(Message.depth > depth).values(on_path=False))
            await cut_after(self.session, self.chat.id, depth)
        for each in joining:
            each.on_path = True
        self.chat.head_id, self.chat.played_at = message.id if message else None, time.time()

    async def take_inbox(self) -> list[Message]:
        """Move the waiting messages into the story, in their order of arrival."""
        waiting = [message for message in await self.unsettled() if message.status is Status.INBOX]
        for message in waiting:
            message.status, message.unsettled = Status.DONE, message.unposted
            await self.append(message)
        return waiting

    def rewrite(self, message: Message, text: str) -> None:
        message.text, message.version = text, message.version + 1
        if message.status is Status.CUT:
            message.status = Status.DONE

    async def remove(self, message: Message) -> None:
        """Take a message and its swipes out of the story. What follows it stays."""
        for swipe in await self.swipes(message):
            swipe.status, swipe.unsettled, swipe.version = Status.REMOVED, False, swipe.version + 1
        if self.chat.head_id == message.id:
            await self.choose(head := await self.session.scalar(self.story().limit(1)))
            depth = head.depth if head else -1  # Whispers stay whispered, so they move up with the story's end.
            later = update(Whisper).where(Whisper.chat_id == self.chat.id, Whisper.depth > depth)
            await self.session.execute(later.values(depth=depth))

    async def last_exchange(self) -> list[Message]:
        """The latest reply with the players' messages that it answers, or the last unanswered message; newest first."""
        exchange: list[Message] = []
        while message := await self.session.scalar(self.story().offset(len(exchange)).limit(1)):
            if exchange and (exchange[0].role, message.role) != (Role.CHARACTER, Role.PLAYER):
                break
            exchange.append(message)
        return exchange

    async def _parent(self, message: Message) -> Message | None:
        return await self.session.get(Message, message.parent_id) if message.parent_id else None

    async def _place(self, message: Message, parent_id: int | None, depth: int) -> Message:
        message.chat_id, message.parent_id, message.depth = self.chat.id, parent_id, depth
        if message.id is None:
            self.session.add(message)
            await self.session.flush()
        return message
