"""FakeDiscord: building a server, and acting in it as a user. What a real client could not do raises ValueError."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from aiohttp import web

from tests.rig.base import File, Json, User
from tests.rig.fake_discord import hooks, rest, router  # noqa: F401  (importing registers the routes)
from tests.rig.fake_discord.model import (
    BOT_EXTRA,
    EVERYONE,
    Channel,
    Guild,
    Interaction,
    Message,
    Perm,
    Role,
    Webhook,
    user_json,
    walk,
)
from tests.rig.fake_discord.world import World

OPTION_TYPES: dict[int, Any] = {3: str, 4: int, 5: bool, 6: User, 7: Channel, 8: Role, 9: User | Role, 10: int | float}


class FakeDiscord(World):
    @property
    def api_url(self) -> str:
        return f"{self.url}/api/v10"

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if request.path.rstrip("/") == "/gateway":
            return await self.gateway.serve(request)
        if request.path.startswith("/attachments/"):
            file = self.cdn.get(request.path.split("/")[2])
            return web.Response(body=file.data, content_type=file.mime) if file else web.Response(status=404)
        return await router.serve(self, request)

    def user(self, name: str) -> User:
        user = User(self.snowflake(), name)
        return self.users.setdefault(user.id, user)

    def guild(self, name: str, owner: User, bot_permissions: int = BOT_EXTRA, shard: int = 0) -> Guild:
        """A guild where the bot has a typical @everyone's permissions plus `bot_permissions`."""
        while ((key := self.snowflake()) >> 22) % self.gateway.shard_count != shard % self.gateway.shard_count:
            pass
        own = Role(self.snowflake(), self.bot.name, bot_permissions)
        roles = {key: Role(key, "@everyone", EVERYONE), own.id: own}
        guild = self.guilds[key] = Guild(key, name, owner, roles, {owner: [], self.bot: [own]})
        self.gateway.dispatch("GUILD_CREATE", guild.json([self.bot]) | {"unavailable": None}, guild)
        return guild

    def role(self, guild: Guild, name: str, permissions: int = 0, mentionable: bool = False) -> Role:
        role = Role(self.snowflake(), name, permissions, mentionable)
        self.gateway.dispatch("GUILD_ROLE_CREATE", {"guild_id": str(guild.id), "role": role.json()}, guild)
        return guild.roles.setdefault(role.id, role)

    def join(self, guild: Guild, user: User, *roles: Role) -> User:
        """Add a member, or replace a member's roles."""
        name = "GUILD_MEMBER_UPDATE" if user in guild.members else "GUILD_MEMBER_ADD"
        guild.members[user] = list(roles)
        self.gateway.dispatch(name, guild.member_json(user) | {"guild_id": str(guild.id)}, guild)
        return user

    def channel(self, guild: Guild, name: str, nsfw: bool = False) -> Channel:
        return self.add_channel(name=name, guild=guild, nsfw=nsfw)

    def thread(self, parent: Channel, name: str, creator: User) -> Channel:
        return self.add_channel(name=name, type=11, guild=parent.guild, parent=parent, user=creator)

    def overwrite(self, channel: Channel, target: User | Role, allow: int = 0, deny: int = 0) -> None:
        channel.overwrites[target.id] = (int(allow), int(deny))
        self.gateway.dispatch("CHANNEL_UPDATE", channel.json(), channel.guild)

    async def wait_ready(self, timeout: float = 60) -> None:
        """Wait until every shard is connected and commands have been synced."""
        await self.wait_for(lambda: self.gateway.ready and any(self.commands.values()), timeout)

    async def say(
        self, user: User, channel: Channel, text: str = "", files: Sequence[File] = (), reply_to: Message | None = None
    ) -> Message:
        if not channel.permissions(user) & (Perm.SEND_MESSAGES_IN_THREADS if channel.parent else Perm.SEND_MESSAGES):
            raise ValueError(f"{user.name} cannot write in {channel.name}")
        return self.post(channel, user, {"content": text}, files, reply_to=reply_to)

    async def speak(self, user: User, channel: Channel, recording: bytes) -> Message:
        """Send a voice message, which is flagged as one and has no text."""
        return self.post(channel, user, {"flags": 1 << 13}, [File("voice-message.ogg", recording)])

    async def relay(
        self, application: User, channel: Channel, name: str, text: str, files: Sequence[File] = ()
    ) -> Message:
        """Another application posts through its own webhook, as PluralKit and Tupperbox do."""
        parent = channel.parent or channel
        hook = next((h for h in self.webhooks.values() if (h.creator, h.channel) == (application, parent)), None)
        hook = hook or Webhook(self.snowflake(), secrets.token_urlsafe(51), application.name, parent, application)
        self.webhooks[hook.id] = hook
        return self.post(channel, User(hook.id, name, True), {"content": text}, files, webhook=hook)

    async def type(self, user: User, channel: Channel) -> None:
        """Begin to type. A real client says so again every ten seconds or so, and never says that it has stopped."""
        self.emit("TYPING_START", channel, {"user_id": str(user.id), "timestamp": int(time.time())}, user)

    async def edit(self, message: Message, text: str) -> None:
        self.revise(message, {"content": text})

    async def delete(self, message: Message) -> None:
        self.deleted_by_people.add(message.id)
        self.remove(message)

    async def react(self, user: User, message: Message, emoji: str, remove: bool = False) -> None:
        self.set_reaction(message, user, emoji, not remove)

    async def redeliver(self, message: Message) -> None:
        self.announce("MESSAGE_CREATE", message)

    async def slash(self, user: User, channel: Channel, command: str, /, **options: object) -> Interaction:
        """Run "name [group] [subcommand]"; returns once the bot acknowledges or misses the deadline."""
        return await self._interact(2, user, channel, self._invocation(user, channel, command, options))

    async def autocomplete(self, user: User, channel: Channel, command: str, /, **options: object) -> list[Json]:
        """The choices offered while typing in the last option given."""
        data = self._invocation(user, channel, command, options, focus=list(options)[-1])
        return (await self._interact(4, user, channel, data)).choices or []

    async def context_menu(self, user: User, message: Message, name: str) -> Interaction:
        data = self._command(user, message.channel, name, 3)[0]
        data.update(target_id=str(message.id), resolved={"messages": {str(message.id): message.json(self.bot)}})
        return await self._interact(2, user, message.channel, data)

    async def click(self, user: User, message: Message, target: str, *values: object) -> Interaction:
        """Press a button or pick `values` in a select, found by custom id, label, emoji or placeholder."""
        for item in [] if message.deleted else walk(message.body["components"]):
            names = [*map(item.get, ("custom_id", "label", "placeholder")), (item.get("emoji") or {}).get("name")]
            if target in names and "custom_id" in item and not item.get("disabled"):
                data = dict(custom_id=item["custom_id"], component_type=item["type"])
                if item["type"] == 3 and not set(values) <= {option["value"] for option in item["options"]}:
                    raise ValueError(f"{values} are not all on offer")
                if item["type"] != 2:
                    data["values"] = [self._resolve(value, message.channel, data) for value in values]
                return await self._interact(3, user, message.channel, data, message)
        raise ValueError(f"no enabled component {target!r} in {message.body['components']}")

    async def submit_modal(self, opened: Interaction, values: dict[str, Any]) -> Interaction:
        """Fill in the modal that `opened` brought up, by custom id or label; other inputs keep their defaults."""
        if not opened.modal:
            raise ValueError("the bot opened no modal")
        data, left = {"custom_id": opened.modal["custom_id"], "components": []}, dict(values)
        for row in opened.modal["components"]:
            for item in walk(row.get("components", []) + ([row["component"]] if "component" in row else [])):
                label = item.get("label") or row.get("label")
                value = left.pop(item["custom_id"], left.pop(label, item.get("value")))
                filled = {"type": item["type"], "custom_id": item["custom_id"]}
                if item["type"] == 4:
                    least = max(item.get("min_length") or 0, 1) if value or item.get("required", True) else 0
                    if not least <= len(value or "") <= (item.get("max_length") or 4000):
                        raise ValueError(f"{label!r} does not accept {len(value or '')} characters")
                    filled["value"] = value or ""
                elif item["type"] in (21, 23):
                    filled["value"] = value
                else:
                    filled["values"] = [self._resolve(v, opened.channel, data) for v in value or []]
                inner = {"components": [filled]} if row["type"] == 1 else {"component": filled}
                data["components"].append({"type": row["type"], **inner})
        if left:
            raise ValueError(f"the modal has no inputs named {list(left)}")
        return await self._interact(5, opened.user, opened.channel, data, opened.source)

    def _command(self, user: User, channel: Channel, name: str, kind: int) -> tuple[Json, Json]:
        local = self.commands.get(channel.guild.id, []) if channel.guild else []
        for item in local + self.commands.get(None, []):
            needs = item.get("default_member_permissions")
            needs = 0 if needs is None or not channel.guild else int(needs) or int(Perm.ADMINISTRATOR)
            here = (0 if channel.guild else 1) in (item.get("contexts") or [0, 1])
            if (item["name"], item["type"]) == (name, kind) and here and channel.permissions(user) & needs == needs:
                return {key: item[key] for key in ("id", "name", "type", "guild_id") if item[key]}, item
        raise ValueError(f"{user.name} sees no command {name!r} in {channel.name}")

    def _invocation(self, user: User, channel: Channel, command: str, given: Json, focus: str = "") -> Json:
        name, *path = command.lstrip("/").split()
        data, spec = self._command(user, channel, name, 1)
        node = data
        for step in path:
            if not (spec := next((o for o in spec.get("options", []) if o["name"] == step and o["type"] <= 2), {})):
                raise ValueError(f"no subcommand {command!r}")
            node["options"] = [{"name": step, "type": spec["type"]}]
            node = node["options"][0]
        specs = {option["name"]: option for option in spec.get("options", [])}
        needed = {key for key, o in specs.items() if o["type"] <= 2 or (o.get("required") and not focus)}
        if not needed <= given.keys() <= specs.keys() or (focus and not specs[focus].get("autocomplete")):
            raise ValueError(f"/{command} takes {list(specs.values())}, got {list(given)}")
        node["options"] = []
        for key, value in given.items():
            kind, offered = specs[key]["type"], [choice["value"] for choice in specs[key].get("choices") or []]
            if key != focus and (
                not isinstance(value, OPTION_TYPES.get(kind, File)) or value not in (offered or [value])
            ):
                raise ValueError(f"option {key} does not accept {value!r}")
            option = {"name": key, "type": kind, "value": self._resolve(value, channel, data)}
            node["options"].append(option | ({"focused": True} if key == focus else {}))
        return data

    def _resolve(self, value: object, channel: Channel, data: Json) -> object:
        """The wire form of an option value; objects go by id and are described in data["resolved"]."""
        if isinstance(value, File):
            parts = {"attachments": self.upload(value)}
        elif isinstance(value, Role | Channel):
            parts = {"roles" if isinstance(value, Role) else "channels": {"permissions": "0"} | value.json()}
        elif isinstance(value, User):
            parts = {"users": user_json(value)}
            if channel.guild and value in channel.guild.members:
                parts["members"] = {k: v for k, v in channel.guild.member_json(value).items() if k != "user"}
        else:
            return value
        key = next(iter(parts.values()))["id"]
        for kind, part in parts.items():
            data.setdefault("resolved", {}).setdefault(kind, {})[key] = part
        return key

    async def _interact(
        self, kind: int, user: User, channel: Channel, data: Json, source: Message | None = None
    ) -> Interaction:
        if not channel.permissions(user):
            raise ValueError(f"{user.name} cannot see {channel.name}")
        interaction = Interaction(self.snowflake(), secrets.token_urlsafe(96), kind, user, channel, source)
        self.interactions[interaction.token] = interaction
        event: Json = dict(id=str(interaction.id), application_id=str(self.bot.id), type=kind, token=interaction.token)
        event.update(channel.where(), data=data, version=1, channel=channel.json(), entitlements=[])
        event.update(locale=user.locale or "en-US")
        event.update(app_permissions=str(int(channel.permissions(self.bot))), context=0 if channel.guild else 1)
        event.update(attachment_size_limit=self.limits.upload_bytes)
        event["authorizing_integration_owners"] = {"0": event.get("guild_id", "0")}
        if channel.guild:
            event["member"] = channel.guild.member_json(user) | {"permissions": str(int(channel.permissions(user)))}
        else:
            event["user"] = user_json(user)
        if source:
            event["message"] = source.json(self.bot)
        self.gateway.dispatch("INTERACTION_CREATE", event, channel.guild)
        try:
            await self.wait_for(lambda: interaction.ack_seconds is not None, self.limits.ack_seconds)
        except TimeoutError:
            self.flag("ack_deadline", "not acknowledged in time", str(data.get("name") or data.get("custom_id")))
        return interaction
