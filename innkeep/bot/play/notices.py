"""Telling a room of trouble, without flooding it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import parse
from innkeep.adapters.room import DeliveryError, Post, Room
from innkeep.bot.control.quotas import OverQuota
from innkeep.bot.locales import words
from innkeep.bot.wording import explain, noticed, say
from innkeep.core.text.notices import Notice

MOST_WARNINGS = 4  # In one post.
REFUSAL_SECONDS = 20
RESEND_SECONDS = (1, 3, 15, 60, 300)

T = TypeVar("T")


@dataclass
class Told:
    """What a chat's room has heard."""

    notice: tuple[Room, str] | None = None  # The last trouble reported, to be taken down when play goes on.
    owed: Post | None = None  # That notice, which may have yet to arrive.
    awaiting: bool = False  # That notice names whom a round waits for.
    refused_at: float = 0  # When it was last told of a quota.
    warned: set[str] = field(default_factory=set)  # About its cards, books, scripts and steps.


class Notices:
    def __init__(self, room: Room, told: Told, aside: Callable[[Coroutine[Any, Any, None]], None]) -> None:
        self._room, self._told, self._aside = room, told, aside

    async def post(self, text: str, *buttons: Button, insist: bool = False) -> None:
        """In place of the last, if the room can be told. `insist` where the chat would otherwise fall silent."""
        self.take_down()
        notice = self._told.owed = Post(parse(f"⚠️ {text}"), buttons=buttons)
        if not await self._tell(notice) and insist:
            self._aside(self._tell_later(notice))

    async def awaiting(self, text: str) -> str | None:
        """Say what the story waits for, unless that is up already. Returns the post that says it."""
        notice = Post(parse(f"⏳ {text}"))
        if notice != self._told.owed:
            self.take_down()
            self._told.owed, self._told.awaiting = notice, True
            await self._tell(notice)
        return self._told.notice[1] if self._told.notice else None

    def inherit(self, post_id: str) -> None:
        """Such a post that an earlier process has left up."""
        if not self._told.notice:
            self._told.notice, self._told.awaiting = (self._room, post_id), True

    def stop_awaiting(self) -> None:
        if self._told.awaiting:
            self.take_down()

    def take_down(self) -> None:
        self._told.owed, self._told.awaiting = None, False
        if self._told.notice:
            (room, post_id), self._told.notice = self._told.notice, None
            self._aside(quietly(room.delete(post_id, voiced=False)))

    async def defer(self, over: OverQuota) -> None:
        """Say when what waits will be answered. A flood of messages gets no flood of notices."""
        if not self._told.notice or time.monotonic() > self._told.refused_at + REFUSAL_SECONDS:
            self._told.refused_at = time.monotonic()
            await self.post(f"{explain(over)} {say('quota-kept')}", Button(words("story-retry-button"), "resend"))

    async def warn(self, notices: Sequence[Notice]) -> None:
        """A faulty script or macro is met on every turn, and told of once."""
        lines = dict.fromkeys(map(noticed, notices))
        if new := [line for line in lines if line not in self._told.warned][:MOST_WARNINGS]:
            self._told.warned.update(new)
            await quietly(self._room.post(Post(parse("⚠️ " + "\n".join(new)))))

    async def _tell(self, notice: Post) -> bool:
        if not (post_id := await quietly(self._room.post(notice))):
            return False
        if self._told.owed is notice:
            self._told.notice = self._room, post_id
        else:  # Play went on while it was on its way.
            await quietly(self._room.delete(post_id, voiced=False))
        return True

    async def _tell_later(self, notice: Post) -> None:
        for seconds in RESEND_SECONDS:
            await asyncio.sleep(seconds)
            if self._told.owed is not notice or await self._tell(notice):
                return


async def quietly(call: Awaitable[T]) -> T | None:
    """For what a story can go on without. None if the platform did not take it."""
    with suppress(DeliveryError):
        return await call
    return None
