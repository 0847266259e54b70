"""Discord's users as people."""

import discord

from innkeep.adapters.discord.api import delivering
from innkeep.adapters.events import Person


def person(user: discord.User | discord.Member, locale: str = "") -> Person:
    roles = user.roles if isinstance(user, discord.Member) else []
    return Person(
        f"discord:{user.id}", user.display_name, frozenset(f"discord:role:{role.id}" for role in roles), locale
    )


async def fetch_roles(client: discord.Client, guild_id: int, user_id: int) -> frozenset[str] | None:
    """None for someone who is not in the server. It works for a server on another process's shard too."""
    with delivering():
        try:
            member = await client.http.get_member(guild_id, user_id)
        except discord.NotFound:
            return None
    return frozenset(f"discord:role:{role}" for role in (guild_id, *member["roles"]))  # The first is @everyone.
