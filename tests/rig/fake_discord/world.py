"""Discord's state, and the changes to it that the bot and the users both make."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from tests.rig.base import File, Json, Server, User, now, require
from tests.rig.fake_discord import checks
from tests.rig.fake_discord.gateway import Gateway
from tests.rig.fake_discord.model import (
    EPHEMERAL,
    EPOCH_MS,
    LOADING,
    Channel,
    Guild,
    Interaction,
    Message,
    Perm,
    Webhook,
    stamp,
    walk,
)
from tests.rig.limits import Limiter, Rate


@dataclass
class DiscordLimits:
    send: Rate = (5, 5)
    edit: Rate = (5, 5)
    delete: Rate = (5, 1)
    typing: Rate = (5, 5)
    reaction: Rate = (1, 0.25)
    webhook: Rate = (5, 2)
    overall: Rate = (50, 1)
    ack_seconds: float = 3
    token_seconds: float = 900
    upload_bytes: int = 10 << 20


class World(Server):
    def __init__(self, limits: DiscordLimits | None = None, shards: int = 1) -> None:
        super().__init__()
        self.limits, self.limiter, self.gateway = limits or DiscordLimits(), Limiter(), Gateway(self, shards)
        self._tick = 0
        self.token = "rig.not-a-real.token"
        self.bot = User(self.snowflake(), "RigBot", bot=True)
        self.users = {self.bot.id: self.bot}
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.webhooks: dict[int, Webhook] = {}
        self.interactions: dict[str, Interaction] = {}
        self.commands: dict[int | None, list[Json]] = {}  # by guild id; None holds the global ones
        self.deleted_by_people: set[int] = set()
        self.cdn: dict[str, File] = {}
        self.emojis: dict[str, Json] = {}  # the application's own, by id

    def snowflake(self) -> int:
        self._tick = max(self._tick + 1, int(time.time() * 1000) - EPOCH_MS)
        return self._tick << 22

    def upload(self, file: File) -> Json:
        key = str(self.snowflake())
        self.cdn[key], url = file, f"{self.url}/attachments/{key}/{quote(file.name)}"
        mime = file.mime + ("; charset=utf-8" if file.mime.startswith(("text/", "application/json")) else "")
        return dict(id=key, filename=file.name, size=len(file.data), url=url, proxy_url=url, content_type=mime)

    def add_channel(self, **fields: Any) -> Channel:
        channel = Channel(id=fields.pop("id", None) or self.snowflake(), **fields)
        self.channels[channel.id] = channel
        if channel.guild:
            channel.guild.channels.append(channel)
            name = "THREAD_CREATE" if channel.parent else "CHANNEL_CREATE"
            self.gateway.dispatch(name, channel.json() | {"newly_created": True}, channel.guild)
        return channel

    def dm(self, user: User) -> Channel:
        known = (c for c in self.channels.values() if c.type == 1 and c.user == user)
        return next(known, None) or self.add_channel(name=user.name, type=1, user=user)

    def emit(self, name: str, channel: Channel, data: Json, actor: User | None = None) -> None:
        if actor and channel.guild and actor in channel.guild.members:
            data = data | {"member": channel.guild.member_json(actor)}
        if channel.permissions(self.bot):
            self.gateway.dispatch(name, data | channel.where(), channel.guild)

    def announce(self, name: str, message: Message) -> None:
        if not message.ephemeral:
            data = message.json(self.bot) | {"channel_type": message.channel.type}
            self.emit(name, message.channel, data, message.author)

    def post(self, channel: Channel, author: User, body: Json, files: Sequence[File] = (), **fields: Any) -> Message:
        message = Message(id=self.snowflake(), channel=channel, author=author, **fields)
        self._write(message, body, files)
        if not message.ephemeral:
            channel.messages[message.id] = message
            if channel.archived:
                channel.archived = False
                self.gateway.dispatch("THREAD_UPDATE", channel.json(), channel.guild)
        self.announce("MESSAGE_CREATE", message)
        return message

    def revise(self, message: Message, body: Json, files: Sequence[File] = ()) -> Message:
        require(not message.channel.archived, "archived_thread", "Thread is archived", code=50083)
        flags = body.get("flags") or message.body["flags"]
        self._write(
            message, body | {"flags": flags & ~(EPHEMERAL | LOADING) | message.body["flags"] & EPHEMERAL}, files
        )
        message.extra["edited_timestamp"] = stamp(self.snowflake())
        self.announce("MESSAGE_UPDATE", message)
        return message

    def remove(self, message: Message) -> None:
        message.deleted = True
        if message.channel.messages.pop(message.id, None):
            self.emit("MESSAGE_DELETE", message.channel, {"id": str(message.id)})

    def set_reaction(self, message: Message, user: User, emoji: str, on: bool) -> None:
        users = message.reactions.get(emoji, [])
        if (user in users) == on:
            return
        require(users or len(message.reactions) < 20, "reactions", "Maximum number of reactions reached", code=30010)
        message.reactions[emoji] = [*users, user] if on else [u for u in users if u != user]
        message.reactions = {name: who for name, who in message.reactions.items() if who}
        data = dict(user_id=str(user.id), message_id=str(message.id), emoji={"id": None, "name": emoji})
        data |= {"message_author_id": str(message.author.id)} if on else {}
        name = "MESSAGE_REACTION_ADD" if on else "MESSAGE_REACTION_REMOVE"
        self.emit(name, message.channel, data | dict(burst=False, type=0), user if on else None)

    def delete_webhook(self, webhook: Webhook) -> None:
        del self.webhooks[webhook.id]
        self.emit("WEBHOOKS_UPDATE", webhook.channel, {})

    def _write(self, message: Message, changes: Json, files: Sequence[File]) -> None:
        """Validate the message as it would be after `changes`, then apply them."""
        body = {key: changes.get(key, old) or type(old)() for key, old in message.body.items()}
        body["content"] = body["content"].strip()
        kept = message.attachments
        if "attachments" in changes:
            kept = [pair for pair in kept if pair[0]["id"] in {str(a["id"]) for a in changes["attachments"] or []}]
        if message.author.bot and not body["flags"] & LOADING:
            checks.message(body, len(kept) + len(files))
            checks.allowed_mentions(changes.get("allowed_mentions") or {})
            fits = all(len(file.data) <= self.limits.upload_bytes for file in files)
            require(fits, "upload_size", "Request entity too large", 413, 40005)
        message.body, message.attachments = body, kept + [(self.upload(file), file) for file in files]
        spoken = [body["content"], *(c["content"] for c in walk(body["components"]) if c["type"] == 10)]
        if changes.get("content") is not None or len(spoken) > 1 or not message.history:
            self._ping(message, "\n".join(spoken), changes.get("allowed_mentions"))
        for embed in body["embeds"]:
            spoken += [embed.get("title"), embed.get("description")]
            spoken += [f.get(key) for f in embed.get("fields") or [] for key in ("name", "value")]
        message.history.append((now(), "\n".join(filter(None, spoken))))

    def _ping(self, message: Message, text: str, allowed: Json | None) -> None:
        guild, hooked = message.channel.guild, bool(message.webhook or "webhook_id" in message.extra)
        if allowed is None:
            allowed = {"parse": ["users"] if hooked else ["users", "roles", "everyone"], "replied_user": True}
        parse, before = allowed.get("parse") or [], message.pings
        loud = guild and (message.webhook or message.channel.permissions(message.author) & Perm.MENTION_EVERYONE)
        message.pings = (
            {"everyone": None} if loud and "everyone" in parse and re.search("@(everyone|here)", text) else {}
        )
        for sigil, digits in re.findall(r"<@([!&]?)(\d+)>", text):
            kind = "role" if sigil == "&" else "user"
            if f"{kind}s" in parse or digits in map(str, allowed.get(f"{kind}s") or []):
                if kind == "user" and (user := self.users.get(int(digits))):
                    message.pings[f"user:{digits}"] = user
                elif kind == "role" and guild and (role := guild.roles.get(int(digits))) and (loud or role.mentionable):
                    message.pings[f"role:{digits}"] = role
        if message.author.bot:
            for target in message.pings.keys() - before.keys():
                how = "highlighted by an edit" if message.history else "notified"
                self.flag("ping_" + target.split(":")[0], f"{target} {how}", f"message {message.id}")
        if message.reply_to and allowed.get("replied_user") and not message.reply_to.webhook:
            message.pings[f"user:{message.reply_to.author.id}"] = message.reply_to.author
