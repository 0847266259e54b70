"""Checking the token, the intent, and the bot's permissions in each of its servers."""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterator

import discord

from innkeep.adapters.checkup import Finding, Verdict
from innkeep.adapters.discord.api import PERMISSIONS, Shards, log_in, new_client
from innkeep.errors import UserError

READY_SECONDS = 60
ESSENTIAL = discord.Permissions(view_channel=True, send_messages=True)


async def examine(
    token: str, api_url: str | None, shards: int | None, named: Collection[str], required: Collection[str]
) -> AsyncIterator[Finding]:
    """`named` are the servers, roles and channels that the config speaks of, and `required` those it insists on."""
    async with new_client(api_url, Shards(shards, [*range(shards)]) if shards else None) as client:
        await log_in(client, token)
        yield Finding(Verdict.FINE, "checkup-discord-account", {"account": str(client.user)})
        connecting = asyncio.create_task(client.connect(reconnect=False))
        ready = asyncio.create_task(client.wait_until_ready())
        try:
            await asyncio.wait([connecting, ready], timeout=READY_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not ready.done():
                raise UserError("checkup-discord-no-gateway")
            for finding in (*_servers(client), *_named(client, named, required)):
                yield finding
        finally:
            ready.cancel()
            await client.close()
            connecting.cancel()
            await asyncio.gather(connecting, ready, return_exceptions=True)


def _servers(client: discord.Client) -> Iterator[Finding]:
    if not client.guilds:
        link = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
        yield Finding(Verdict.DOUBTFUL, "checkup-discord-no-server", {"link": link})
    wanting = [each for guild in client.guilds for each in _lacks(guild.name, guild.me.guild_permissions)]
    yield from wanting
    if count := len(client.guilds) - len(wanting):
        yield Finding(Verdict.FINE, "checkup-discord-permitted", {"count": count})


def _named(client: discord.Client, named: Collection[str], required: Collection[str]) -> Iterator[Finding]:
    for subject in named:
        *_, kind, number = subject.split(":")
        if kind == "channel":
            found: object = client.get_channel(int(number))
        elif kind == "guild":
            found = client.get_guild(int(number))
        else:
            found = any(guild.get_role(int(number)) for guild in client.guilds)
        if isinstance(found, discord.abc.GuildChannel | discord.Thread):
            yield from _lacks(f"#{found.name}", found.permissions_for(found.guild.me), Verdict.BROKEN)
        elif not found:
            yield Finding(
                Verdict.BROKEN if subject in required else Verdict.DOUBTFUL, "checkup-unknown", {"id": subject}
            )


def _lacks(where: str, has: discord.Permissions, if_mute: Verdict = Verdict.DOUBTFUL) -> Iterator[Finding]:
    """A server may withhold a permission and still give it in the channels that matter."""
    if missing := [name.replace("_", " ") for name, lacking in PERMISSIONS & ~has if lacking]:
        verdict = Verdict.DOUBTFUL if has >= ESSENTIAL else if_mute
        yield Finding(verdict, "checkup-discord-lacks", {"where": where, "permissions": ", ".join(missing)})
