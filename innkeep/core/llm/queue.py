"""Whose turn it is at a busy model."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import chain, zip_longest

REPLY = "reply"


@dataclass(frozen=True)
class Ticket:
    """On whose behalf a model call is made, and why. The person's rights and quotas apply to it."""

    space: str
    chat_id: int | None = None
    person: str | None = None
    purpose: str = REPLY
    waiting: bool = False  # A player is waiting for this task, so it queues with the replies.

    @property
    def urgent(self) -> bool:
        return self.waiting or self.purpose == REPLY


class _Lane:
    """Spaces take turns, and so do the chats of a space: a turn with many calls gets no more than its share."""

    def __init__(self) -> None:
        self._spaces: dict[str, dict[int | None, deque[asyncio.Event]]] = {}
        self.waiting = self.running = 0

    def join(self, ticket: Ticket, admitted: asyncio.Event) -> None:
        self._spaces.setdefault(ticket.space, {}).setdefault(ticket.chat_id, deque()).append(admitted)
        self.waiting += 1

    def leave(self, ticket: Ticket, admitted: asyncio.Event) -> None:
        chats = self._spaces[ticket.space]
        chats[ticket.chat_id].remove(admitted)
        if not chats[ticket.chat_id]:
            del chats[ticket.chat_id]
        if not chats:
            del self._spaces[ticket.space]
        self.waiting -= 1

    def admit_next(self) -> None:
        chats = self._spaces.pop(space := next(iter(self._spaces)))
        calls = chats.pop(chat_id := next(iter(chats)))
        calls.popleft().set()
        if calls:
            chats[chat_id] = calls  # To the back of the rotation.
        if chats:
            self._spaces[space] = chats
        self.waiting, self.running = self.waiting - 1, self.running + 1

    def chats(self) -> Iterator[int | None]:
        """Each waiting chat once, in the order in which they will be served if no other comes."""
        rounds = zip_longest(*([[chat_id] for chat_id in chats] for chats in self._spaces.values()), fillvalue=())
        return chain.from_iterable(chain.from_iterable(rounds))


class FairQueue:
    """Admits so many calls at once. What a player waits for goes first, and background work leaves it a place."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._urgent, self._background = _Lane(), _Lane()

    @property
    def running(self) -> int:
        return self._urgent.running + self._background.running

    @property
    def waiting(self) -> int:
        return self._urgent.waiting + self._background.waiting

    def resize(self, concurrency: int) -> None:
        """Calls that are running go on, even if there are now too many."""
        self._concurrency = concurrency
        self._admit()

    def position(self, chat_id: int) -> int | None:
        """Where that chat's turn stands among those that wait: 1 is next."""
        return next((number for number, each in enumerate(self._urgent.chats(), 1) if each == chat_id), None)

    @asynccontextmanager
    async def place(self, ticket: Ticket) -> AsyncIterator[None]:
        lane, admitted = self._urgent if ticket.urgent else self._background, asyncio.Event()
        lane.join(ticket, admitted)
        self._admit()
        try:
            await admitted.wait()
            yield
        finally:
            if admitted.is_set():
                lane.running -= 1
                self._admit()
            else:
                lane.leave(ticket, admitted)

    def _admit(self) -> None:
        while self.running < self._concurrency:
            if self._urgent.waiting:
                self._urgent.admit_next()
            elif self._background.waiting and self._background.running < max(self._concurrency - 1, 1):
                self._background.admit_next()
            else:
                return
