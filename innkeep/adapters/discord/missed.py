"""Catching up. Discord replays events only to a session that is resumed, so a new one reads the rooms' history."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import discord
from cachetools import LRUCache

from innkeep.adapters.adapter import Host
from innkeep.adapters.discord.room import DiscordRoom, Shared
from innkeep.adapters.pacing import Priority
from innkeep.adapters.room import STOP, DeliveryError

PAGE = 100  # The most that Discord gives at once.
MOST_PAGES = 10
ROOMS_AT_ONCE = 8
RETRY_SECONDS = (1, 3, 10, 30)

log = logging.getLogger(__name__)


@dataclass
class _Reading:
    """The posts of one room that are being dealt with."""

    unfinished: int = 0
    newest: int = 0
    line: asyncio.Lock = field(default_factory=asyncio.Lock)


class Missed:
    """A room's missed messages are heard before anything that happens there afterwards."""

    def __init__(self, shared: Shared, host: Host, hear: Callable[[discord.Message], Awaitable[None]]) -> None:
        self._shared, self._host, self._hear = shared, host, hear
        self._behind: dict[int, dict[int, int]] = defaultdict(dict)  # By guild and channel: the last post read.
        self._listing = asyncio.Lock()
        self._readings: LRUCache[str, _Reading] = LRUCache(50_000)
        self._readers = asyncio.Semaphore(ROOMS_AT_ONCE)

    async def fall_behind(self, key_prefix: str, serves: Callable[[str], bool]) -> None:
        """Events from these rooms may have been lost."""
        async with self._listing:
            for key, mark in (await self._host.bookmarks(key_prefix)).items():
                if serves(key):
                    guild_id, channel_id = map(int, key.split(":")[1:])
                    self._behind[guild_id].setdefault(channel_id, _snowflake(mark))

    async def catch_up(self, guild_id: int) -> None:
        """On a whole server, or with 0 on the DMs. A room in which something happens meanwhile jumps the queue."""

        async def one(channel_id: int) -> None:
            async with self._readers:
                await self.caught_up(guild_id, channel_id)

        async with self._listing:
            channels = list(self._behind.get(guild_id, ()))
        await asyncio.gather(*map(one, channels))

    async def caught_up(self, guild_id: int | None, channel_id: int) -> DiscordRoom:
        """Callers go on in the order in which they came."""
        room = self._shared.room(guild_id, channel_id)
        reading = self._readings.setdefault(room.key, _Reading())
        async with reading.line:
            async with self._listing:
                after = self._behind.get(guild_id or 0, {}).pop(channel_id, None)
            if after:
                reading.newest = max(reading.newest, after)
                await self._read(
                    room, self._shared.client.get_partial_messageable(channel_id, guild_id=guild_id), after
                )
        return room

    @asynccontextmanager
    async def reading(self, room: DiscordRoom, post_id: int) -> AsyncIterator[None]:
        """Around dealing with a post. The bookmark passes none that has yet to be stored, and never moves back."""
        reading = self._readings.setdefault(room.key, _Reading())
        reading.unfinished += 1
        try:
            yield
        except Exception:  # It would fail again, and must not hold up those after it.
            log.exception("A message in %s could not be handled", room.key)
        reading.unfinished, reading.newest = reading.unfinished - 1, max(reading.newest, post_id)
        if not reading.unfinished:
            self._host.move_bookmark(room.key, str(reading.newest))

    async def _read(self, room: DiscordRoom, channel: discord.PartialMessageable, after: int) -> None:
        newest = getattr(self._shared.client.get_channel(channel.id), "last_message_id", None)
        if newest and newest <= after:
            return
        for _ in range(MOST_PAGES):
            page, speech = await self._patiently(room, channel, after)
            for message in page:
                async with self.reading(room, after := message.id):
                    if message in speech:
                        await self._hear(message)
                    elif self._is_preview(message) and not await self._host.room_showing(room.key, str(message.id)):
                        with suppress(DeliveryError):  # A crash kept it from being recorded, so nothing would end it.
                            await room.delete(str(message.id), voiced=bool(message.webhook_id))
            if len(page) < PAGE:
                return
        log.warning("Only the first %d posts that were missed in %s have been read", PAGE * MOST_PAGES, room.key)

    def _is_preview(self, message: discord.Message) -> bool:
        client = self._shared.client
        ours = message.author == client.user or message.application_id == client.application_id
        items = (item for row in message.components if isinstance(row, discord.ActionRow) for item in row.children)
        return ours and any(item.custom_id == STOP for item in items)

    async def _patiently(
        self, room: DiscordRoom, channel: discord.PartialMessageable, after: int
    ) -> tuple[list[discord.Message], list[discord.Message]]:
        for pause in (0, *RETRY_SECONDS):
            await asyncio.sleep(pause)
            try:
                page = await _history(room, channel, after)
                return page, await _by_members(room, page)
            except DeliveryError as error:
                log.warning("What was missed in %s could not be read (%s)", room.key, error.key)
        return [], []


async def _history(room: DiscordRoom, channel: discord.PartialMessageable, after: int) -> list[discord.Message]:
    """Oldest first. A channel that is gone or closed to the bot has none."""
    async with room.calling(priority=Priority.TRIMMING):
        try:
            return [message async for message in channel.history(limit=PAGE, after=discord.Object(after))]
        except (discord.NotFound, discord.Forbidden):
            return []


async def _by_members(room: DiscordRoom, page: list[discord.Message]) -> list[discord.Message]:
    """What people wrote. History tells no roles, so each writer is looked up, and one who has left is not heard."""
    spoken = [message for message in page if not message.author.bot]
    if not (spoken and (guild := spoken[0].guild)):
        return spoken
    members = {}
    for user_id in {message.author.id for message in spoken}:
        async with room.calling(priority=Priority.TRIMMING):
            try:
                members[user_id] = await guild.fetch_member(user_id)
            except discord.NotFound:
                spoken = [message for message in spoken if message.author.id != user_id]
    for message in spoken:
        message.author = members[message.author.id]
    return spoken


def _snowflake(mark: str | float) -> int:
    return int(mark) if isinstance(mark, str) else discord.utils.time_snowflake(datetime.fromtimestamp(mark, UTC))
