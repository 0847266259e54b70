"""Avatars without hosting: each is uploaded once as one of the application's emoji, whose addresses never expire."""

import asyncio
import logging

import discord

from innkeep.adapters.room import Avatar

PREFIX = "ik_"
MOST = 1900  # Of the 2,000 that an application may have.

log = logging.getLogger(__name__)


class Avatars:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._emoji: dict[str, discord.Emoji] | None = None  # The least recently used first.
        self._uploading = asyncio.Lock()

    async def url(self, avatar: Avatar | None) -> str | None:
        """None if there is no avatar or it cannot be uploaded just now; the post goes out without one."""
        if avatar is None:
            return None
        name = (PREFIX + avatar.key)[:32]
        try:
            if self._emoji is None or name not in self._emoji:
                await self._upload(name, avatar)
        except discord.HTTPException as error:
            log.warning("Discord refused an avatar (HTTP %d, code %d)", error.status, error.code)
            return None
        assert self._emoji
        self._emoji[name] = self._emoji.pop(name)
        return self._emoji[name].url

    async def _upload(self, name: str, avatar: Avatar) -> None:
        async with self._uploading:
            if self._emoji is None:
                known = await self._client.fetch_application_emojis()
                self._emoji = {emoji.name: emoji for emoji in known if emoji.name.startswith(PREFIX)}
            if name not in self._emoji:
                if len(self._emoji) >= MOST:
                    await self._emoji.pop(next(iter(self._emoji))).delete()
                self._emoji[name] = await self._client.create_application_emoji(name=name, image=await avatar.load())
