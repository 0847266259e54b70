"""Discord's users as people."""

import discord

from innkeep.adapters.events import Person


def person(user: discord.User | discord.Member, locale: str = "") -> Person:
    roles = user.roles if isinstance(user, discord.Member) else []
    return Person(
        f"discord:{user.id}", user.display_name, frozenset(f"discord:role:{role.id}" for role in roles), locale
    )
