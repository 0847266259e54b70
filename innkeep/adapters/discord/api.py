"""The client, its address, and what its failures mean."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import aiohttp
import discord
from yarl import URL

from innkeep.adapters.room import DeliveryError, PostGoneError
from innkeep.errors import UserError

SEND_MEGABYTES = 10  # More on a boosted server.
UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, NOT_THE_AUTHOR = 10008, 10015, 50005
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    create_private_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    add_reactions=True,
    manage_messages=True,
    manage_webhooks=True,
)


def point_at(api_url: str) -> None:
    """Send discord.py's calls, its gateway and its images to another host, such as a proxy."""
    root = URL(api_url).origin()
    discord.http.Route.BASE, discord.Asset.BASE = api_url.rstrip("/"), str(root)
    gateway = root.with_scheme("wss" if root.scheme == "https" else "ws") / "gateway"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = gateway


class Shards(NamedTuple):
    total: int
    mine: list[int]

    def include(self, guild_id: int) -> bool:
        """DMs, whose guild is 0, come to the first shard."""
        return (guild_id >> 22) % self.total in self.mine


def new_client(api_url: str | None, shards: Shards | None = None) -> discord.Client:
    if api_url and URL(api_url).host != "discord.com":
        point_at(api_url)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    sharded = (
        functools.partial(discord.AutoShardedClient, shard_count=shards.total, shard_ids=shards.mine)
        if shards
        else None
    )
    return (sharded or discord.Client)(
        intents=discord.Intents(guilds=True, messages=True, reactions=True, typing=True, message_content=True),
        allowed_mentions=discord.AllowedMentions.none(),
        member_cache_flags=discord.MemberCacheFlags.none(),  # Roles come with each event, so they are never stale.
        max_messages=None,
        guild_ready_timeout=1,
    )


async def log_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise UserError("platform-discord-token") from None
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise UserError("platform-unreachable", platform="Discord") from None
    flags = client.application_flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise UserError("platform-discord-intent")


async def invite_link(token: str, api_url: str | None) -> str:
    """Check the token and the intent, and return the link that adds the bot to a server."""
    async with new_client(api_url) as client:
        await log_in(client, token)
        assert client.application_id
        return discord.utils.oauth_url(client.application_id, permissions=PERMISSIONS)


@contextmanager
def delivering() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.code in (UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, NOT_THE_AUTHOR):
            raise PostGoneError from None
        if error.status == 403:
            raise DeliveryError("platform-discord-permissions") from None
        if error.status == 413:
            raise DeliveryError("platform-cannot-send", platform="Discord", limit=SEND_MEGABYTES) from None
        raise DeliveryError("platform-failed", reason=f"HTTP {error.status}, code {error.code}") from None
    except (aiohttp.ClientError, OSError) as error:
        raise DeliveryError("platform-failed", reason=type(error).__name__) from None
