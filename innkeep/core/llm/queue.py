"""Whose turn it is at a busy model."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

REPLY = "reply"


@dataclass(frozen=True)
class Ticket:
    """On whose behalf a model call is made, and why."""

    space: str
    chat_id: int | None = None
    person: str | None = None
    purpose: str = REPLY


class FairQueue:
    """Admits so many calls at once: replies before background tasks, and the waiting spaces in rotation."""

    def __init__(self, concurrency: int) -> None:
        self._free = concurrency
        self._lanes: tuple[dict[str, deque[asyncio.Future[None]]], ...] = ({}, {})

    @asynccontextmanager
    async def place(self, ticket: Ticket) -> AsyncIterator[None]:
        admitted = asyncio.get_running_loop().create_future()
        self._lanes[ticket.purpose != REPLY].setdefault(ticket.space, deque()).append(admitted)
        self._admit()
        try:
            await admitted
            yield
        finally:
            if not admitted.cancelled():
                self._free += 1
                self._admit()

    def _admit(self) -> None:
        for lane in self._lanes:
            while lane and self._free:
                space = next(iter(lane))
                waiting = lane.pop(space)
                if not (first := waiting.popleft()).cancelled():
                    self._free -= 1
                    first.set_result(None)
                if waiting:
                    lane[space] = waiting  # To the back of the rotation.
