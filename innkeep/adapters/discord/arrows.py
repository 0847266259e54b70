"""The ◀️ and ▶️ reactions, as buttons.

Where the bot may, it takes a player's reaction off again, ready for the next press. Where it may not, as in DMs, the
player has to take it off, so a removal that the bot did not make counts as a press too.
"""

import functools
from contextlib import suppress

import discord
from cachetools import TTLCache

from innkeep.adapters.adapter import Host
from innkeep.adapters.discord.people import person
from innkeep.adapters.discord.responders import ReactionResponder
from innkeep.adapters.discord.room import ARROWS, DiscordRoom
from innkeep.adapters.events import Command, Person
from innkeep.adapters.room import DeliveryError
from innkeep.adapters.typed import TypedInput

COMMANDS = {arrow[0]: command for command, arrow in ARROWS.items()}  # Clients may leave the variation selector off.


class Arrows:
    def __init__(self, client: discord.Client, host: Host, typed: TypedInput) -> None:
        self._client, self._host, self._typed = client, host, typed
        self._taken_off: TTLCache[tuple[int, int, str], bool] = TTLCache(10_000, 60)

    async def reacted(self, event: discord.RawReactionActionEvent, room: DiscordRoom) -> None:
        command, added = COMMANDS.get(event.emoji.name.rstrip("\ufe0f")), event.event_type == "REACTION_ADD"
        if not command or (self._client.user and event.user_id == self._client.user.id):
            return
        press = (event.message_id, event.user_id, command)
        by_us = self._taken_off.pop(press, False) and not added
        if by_us or not await self._host.room_showing(room.key, str(event.message_id)):
            return
        with suppress(DeliveryError):
            if who := await self._presser(event, room):
                responder = ReactionResponder(self._typed, room, who)
                await self._host.handle(Command(room, who, command, responder, target=str(event.message_id)))
            if added and await room.may_moderate():
                expect = functools.partial(self._taken_off.__setitem__, press, True)
                await room.take_off(str(event.message_id), event.emoji, event.user_id, expect)

    async def _presser(self, event: discord.RawReactionActionEvent, room: DiscordRoom) -> Person | None:
        if not (guild := self._client.get_guild(event.guild_id or 0)):
            return Person(f"discord:{event.user_id}", "")
        if not (member := event.member):  # A removal does not say which roles they have.
            async with room.calling():
                member = await guild.fetch_member(event.user_id)
        return None if member.bot else person(member)
