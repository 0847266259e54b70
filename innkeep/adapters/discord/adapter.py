"""The gateway's events, turned into the contract's."""

import logging
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any, cast

import discord
from discord import InteractionType, app_commands

from innkeep.adapters.adapter import Adapter, Host
from innkeep.adapters.commands import Attachment, Mention, unpack_action
from innkeep.adapters.discord import commands, proxies
from innkeep.adapters.discord.api import Shards, delivering, log_in, new_client
from innkeep.adapters.discord.arrows import Arrows
from innkeep.adapters.discord.missed import Missed
from innkeep.adapters.discord.people import fetch_roles, person
from innkeep.adapters.discord.responders import InteractionResponder, MessageResponder
from innkeep.adapters.discord.room import DiscordRoom, Shared
from innkeep.adapters.events import Command, Deleted, Edited, Person, Proxied, Said, Typing
from innkeep.adapters.media import Enclosures, documents_among, pictures_among
from innkeep.adapters.pacing import Priority, paced
from innkeep.adapters.typed import TypedInput
from innkeep.background import Background
from innkeep.errors import UserError

SPEECH = (discord.MessageType.default, discord.MessageType.reply)
TYPING_SECONDS = 10

log = logging.getLogger(__name__)


class DiscordAdapter(Adapter):
    platform = "discord"

    def __init__(self, host: Host, token: str, api_url: str | None, shards: Shards | None = None) -> None:
        self._host, self._token, self._shards = host, token, shards
        self._client, self._typed = new_client(api_url, shards), TypedInput(host)
        self._shared = Shared(self._client, Background(), lambda: host.serving(self.platform))
        self._arrows = Arrows(self._client, host, self._typed)
        self._missed = Missed(self._shared, host, self._hear_late)
        for name in dir(self):
            if name.startswith("on_"):
                self._client.event(getattr(self, name))

    async def run(self) -> None:
        async with self._client as client, self._shared.background as background:
            await log_in(client, self._token)
            assert client.application_id
            with delivering():
                declared = cast(Any, commands.declarations(self._host.menu, await self._host.translated_menus()))
                await client.http.bulk_upsert_global_commands(client.application_id, declared)
            background.spawn(self._announce())
            try:
                await client.connect()
            except discord.PrivilegedIntentsRequired:
                raise UserError("platform-discord-intent") from None
            except discord.ConnectionClosed as closed:
                key = "platform-discord-token" if closed.code == 4004 else "platform-discord-closed"
                raise UserError(key, code=str(closed.code)) from None

    def room(self, key: str) -> DiscordRoom:
        _, guild_id, channel_id = key.split(":")
        return self._shared.room(int(guild_id), int(channel_id))

    def is_listening(self) -> bool:
        if isinstance(client := self._client, discord.AutoShardedClient):
            return not any(shard.is_closed() for shard in client.shards.values())
        return bool(client.ws and client.ws.open)

    def serves(self, key: str) -> bool:
        return not self._shards or self._shards.include(int(key.split(":")[1]))

    async def roles_of(self, person: str, space: str) -> frozenset[str] | None:
        async with paced(Priority.URGENT, self._shared.signed):
            return await fetch_roles(self._client, int(space.rpartition(":")[2]), int(person.rpartition(":")[2]))

    async def is_in(self, space: str) -> bool | None:
        """The gateway lists a server even during its outage. It may not have heard of a return, so a no is checked."""
        guild_id = int(space.rpartition(":")[2])
        if not self._client.is_ready() or (self._shards and not self._shards.include(guild_id)):
            return None
        if self._client.get_guild(guild_id):
            return True
        with delivering():
            async with paced(Priority.URGENT, self._shared.signed):
                following = await self._client.http.get_guilds(1, after=guild_id - 1, with_counts=False)
        return any(int(guild["id"]) == guild_id for guild in following)

    async def on_connect(self) -> None:
        """A new session has begun. Each server follows as it becomes available."""
        await self._missed.fall_behind("discord:", self.serves)
        self._shared.background.spawn(self._missed.catch_up(0))

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._missed.fall_behind(f"discord:{guild.id}:", self.serves)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._shared.background.spawn(self._missed.catch_up(guild.id))

    async def on_message(self, message: discord.Message) -> None:
        room = await self._missed.caught_up(message.guild.id if message.guild else None, message.channel.id)
        async with self._missed.reading(room, message.id):
            await self._hear(message)

    async def _hear_late(self, message: discord.Message) -> None:
        """A command is not run late: what it was aimed at may have changed."""
        if not self._typed.split(message.clean_content.strip()):
            await self._hear(message)

    async def _hear(self, message: discord.Message) -> None:
        enclosed = self._enclosed(message)
        if proxies.is_copy(message) and ((text := proxies.copied_text(message)) or enclosed):
            room = self._room_of(message)
            await self._host.handle(Proxied(room, str(message.id), message.author.name, text, enclosed))
        if message.author.bot or message.type not in SPEECH:
            return
        text, documents = message.clean_content.strip(), documents_among(self._files(message))
        if not (text or enclosed or documents) or proxies.COMMAND.match(text):
            return
        event = self._read(message, text)
        if isinstance(event, Said):
            calls_bot = bool(self._client.user and self._client.user.id in message.raw_mentions)
            only_text = not (message.attachments or message.stickers or message.poll)
            event = replace(event, calls_bot=calls_bot, only_text=only_text, enclosed=enclosed, documents=documents)
        elif isinstance(event, Command):
            event = self._with_context(event, message)
        await (self._host.handle(event) if isinstance(event, Said | Command) else event)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        copied = proxies.is_copy(message)
        text = proxies.copied_text(message) if copied else message.clean_content.strip()
        if (copied or not message.author.bot) and message.edited_at and text:
            who = None if copied else person(message.author)
            room = await self._missed.caught_up(event.guild_id, event.channel_id)
            await self._host.handle(Edited(room, who, str(message.id), text))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        """A bulk deletion is a moderator tidying the channel, so that leaves the story alone."""
        room = await self._missed.caught_up(event.guild_id, event.channel_id)
        await self._host.handle(Deleted(room, str(event.message_id)))

    async def on_raw_typing(self, event: discord.RawTypingEvent) -> None:
        if not (event.user and event.user.bot):
            who = person(event.user) if event.user else Person(f"discord:{event.user_id}", "")
            await self._host.handle(Typing(self._shared.room(event.guild_id, event.channel_id), who, TYPING_SECONDS))

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        await self._arrows.reacted(event, self._shared.room(event.guild_id, event.channel_id))

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self.on_raw_reaction_add(event)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """The library's own task would outlive the client, and go on calling through it."""
        self._shared.background.spawn(self._interact(interaction))

    async def _interact(self, interaction: discord.Interaction) -> None:
        if not interaction.channel_id:
            return
        room, data = (
            self._shared.room(interaction.guild_id, interaction.channel_id),
            cast(commands.Json, interaction.data),
        )
        who = person(interaction.user, interaction.locale.value)
        if interaction.type is InteractionType.autocomplete:
            name, options = commands.invoked(data)
            focused = next(option for option in options if option.get("focused"))
            found = await self._host.suggest(room, who, name, focused["name"], str(focused["value"]))
            choices = [app_commands.Choice(name=choice.label[:100], value=choice.value) for choice in found[:25]]
            await interaction.response.autocomplete(choices)
            return
        responder = InteractionResponder(interaction, room)
        command = Command(room, who, "", responder, id=f"discord:{interaction.id}")
        async with responder.in_time():
            await self._host.handle(self._filled(command, interaction.type, data))

    async def on_error(self, event: str, *_: object, **__: object) -> None:
        log.exception("Discord's %s could not be handled", event)

    def _read(self, message: discord.Message, text: str) -> Said | Command | Coroutine[Any, Any, None]:
        """A slash command cannot reply to a message, so typed ones work too."""
        responder = MessageResponder(self._typed, self._room_of(message), person(message.author), str(message.id))
        return self._typed.read(responder, str(message.id), text, _target(message))

    def _filled(self, command: Command, kind: InteractionType, data: commands.Json) -> Command:
        if kind is not InteractionType.application_command:  # A button or a modal.
            name, values = unpack_action(data["custom_id"])
            return replace(command, name=name, values=values | dict(commands.entered(data.get("components", []))))
        if "target_id" in data:
            names = (shape.name for shape in self._host.menu.commands if shape.menu_label == data["name"])
            return replace(command, name=next(names, ""), target=data["target_id"])
        (name, options), resolved = commands.invoked(data), data.get("resolved", {})
        values = {option["name"]: commands.option_value(self._client, option, resolved) for option in options}
        return replace(command, name=name, values=values)

    def _with_context(self, command: Command, message: discord.Message) -> Command:
        command = replace(command, attachment=next(iter(self._files(message)), None))
        replied = message.reference and message.reference.resolved
        if isinstance(replied, discord.Message) and not (author := replied.author).bot:
            command = replace(command, target_author=Mention(f"discord:{author.id}", author.display_name))
        return command

    def _files(self, message: discord.Message) -> list[Attachment]:
        return [commands.attachment(self._client, file.filename, file.size, file.url) for file in message.attachments]

    def _enclosed(self, message: discord.Message) -> Enclosures:
        files = self._files(message)
        return Enclosures(pictures_among(files), files[0] if files and message.flags.voice else None)

    def _room_of(self, message: discord.Message) -> DiscordRoom:
        return self._shared.room(message.guild.id if message.guild else None, message.channel.id)

    async def _announce(self) -> None:
        await self._client.wait_until_ready()
        await self._host.connected(self, str(self._client.user))


def _target(message: discord.Message) -> str | None:
    return str(message.reference.message_id) if message.reference and message.reference.message_id else None
