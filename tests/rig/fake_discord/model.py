"""Discord's objects and their wire forms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntFlag

from tests.rig.base import File, Json, Post, Room, User, now

EPOCH_MS = 1_420_070_400_000
EPHEMERAL, LOADING, LAYOUT = 1 << 6, 1 << 7, 1 << 15


class Perm(IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_CHANNELS = 1 << 4
    MANAGE_GUILD = 1 << 5
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    MENTION_EVERYONE = 1 << 17
    MANAGE_WEBHOOKS = 1 << 29
    USE_APPLICATION_COMMANDS = 1 << 31
    CREATE_PUBLIC_THREADS = 1 << 35
    CREATE_PRIVATE_THREADS = 1 << 36
    SEND_MESSAGES_IN_THREADS = 1 << 38
    PIN_MESSAGES = 1 << 51


ALL = (1 << 53) - 1
BOT_EXTRA = Perm.MANAGE_MESSAGES | Perm.MANAGE_WEBHOOKS | Perm.PIN_MESSAGES
EVERYONE = Perm(sum(Perm)) & ~(BOT_EXTRA | Perm.ADMINISTRATOR | Perm.MANAGE_CHANNELS | Perm.MANAGE_GUILD)


def stamp(snowflake: int) -> str:
    return datetime.fromtimestamp(((snowflake >> 22) + EPOCH_MS) / 1000, UTC).isoformat()


def user_json(user: User) -> Json:
    return dict(id=str(user.id), username=user.name, global_name=None, discriminator="0", avatar=None, bot=user.bot)


def walk(components: list[Json]) -> Iterator[Json]:
    for item in components:
        yield item
        yield from walk(item.get("components", []) + [item[k] for k in ("component", "accessory") if k in item])


@dataclass(eq=False)
class Role:
    id: int
    name: str
    permissions: int = 0
    mentionable: bool = False

    def json(self) -> Json:
        looks = dict(color=0, colors={"primary_color": 0}, hoist=False, managed=False, position=0, flags=0)
        return looks | dict(vars(self), id=str(self.id), permissions=str(int(self.permissions)))


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    owner: User
    roles: dict[int, Role] = field(default_factory=dict, repr=False)
    members: dict[User, list[Role]] = field(default_factory=dict, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)

    def member_json(self, user: User) -> Json:
        roles = [str(role.id) for role in self.members[user]]
        return dict(user=user_json(user), roles=roles, joined_at=stamp(self.id), deaf=False, mute=False, flags=0)

    def json(self, members: list[User]) -> Json:
        data: Json = dict(id=str(self.id), name=self.name, owner_id=str(self.owner.id), unavailable=False)
        data.update(member_count=len(self.members), members=[self.member_json(user) for user in members])
        data.update(roles=[role.json() for role in self.roles.values()], preferred_locale="en-US")
        data.update(channels=[c.json() for c in self.channels if not c.parent], emojis=[], features=[])
        return data | dict(threads=[c.json() for c in self.channels if c.parent and not c.archived])


@dataclass(eq=False, kw_only=True)
class Channel(Room["Message"]):
    type: int = 0
    guild: Guild | None = field(default=None, repr=False)
    parent: Channel | None = field(default=None, repr=False)
    user: User | None = None  # a DM's recipient or a thread's creator
    nsfw: bool = False
    archived: bool = False
    members: list[User] = field(default_factory=list)  # those added to a thread
    overwrites: dict[int, tuple[int, int]] = field(default_factory=dict)

    def permissions(self, user: User) -> int:
        if not (guild := self.guild):
            return EVERYONE | Perm.PIN_MESSAGES
        if user not in guild.members:
            return 0
        bits = 0
        for role in [guild.roles[guild.id], *guild.members[user]]:
            bits |= int(role.permissions)
        if user == guild.owner or bits & Perm.ADMINISTRATOR:
            return ALL
        for layer in ([guild.id], [role.id for role in guild.members[user]], [user.id]):
            allow = deny = 0
            for granted, denied in ((self.parent or self).overwrites.get(target, (0, 0)) for target in layer):
                allow, deny = allow | granted, deny | denied
            bits = bits & ~deny | allow
        return bits if bits & Perm.VIEW_CHANNEL else 0

    def where(self) -> Json:
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.guild.id)} if self.guild else {})

    def json(self) -> Json:
        data: Json = dict(id=str(self.id), type=self.type, flags=0)
        if not self.guild:
            return data | dict(recipients=[user_json(self.user)] if self.user else [])
        data.update(guild_id=str(self.guild.id), name=self.name, parent_id=self.parent and str(self.parent.id))
        if self.parent and self.user:
            meta = dict(archived=self.archived, auto_archive_duration=1440, archive_timestamp=stamp(self.id))
            return data | dict(owner_id=str(self.user.id), message_count=0, member_count=1, thread_metadata=meta)
        overwrites = [
            dict(id=str(target), type=int(target not in self.guild.roles), allow=str(allow), deny=str(deny))
            for target, (allow, deny) in self.overwrites.items()
        ]
        return data | dict(position=0, nsfw=self.nsfw, permission_overwrites=overwrites)


@dataclass(eq=False)
class Webhook:
    id: int
    token: str
    name: str
    channel: Channel
    creator: User

    def json(self) -> Json:
        data: Json = dict(id=str(self.id), type=1, name=self.name, avatar=None, token=self.token)
        data.update(user=user_json(self.creator), application_id=str(self.creator.id) if self.creator.bot else None)
        return data | self.channel.where()


@dataclass(eq=False, kw_only=True)
class Message(Post):
    channel: Channel
    body: Json = field(default_factory=lambda: dict(content="", embeds=[], components=[], flags=0))
    attachments: list[tuple[Json, File]] = field(default_factory=list)
    reactions: dict[str, list[User]] = field(default_factory=dict)
    pings: dict[str, User | Role | None] = field(default_factory=dict)  # "everyone", "role:ID", "user:ID"
    webhook: Webhook | None = None
    avatar_url: str | None = None
    reply_to: Message | None = field(default=None, repr=False)
    pinned: bool = False
    extra: Json = field(default_factory=dict, repr=False)

    @property
    def ephemeral(self) -> bool:
        return bool(self.body["flags"] & EPHEMERAL)

    @property
    def files(self) -> list[File]:
        return [file for _, file in self.attachments]

    def json(self, bot: User, nested: bool = False) -> Json:
        data: Json = dict(id=str(self.id), type=0, author=user_json(self.author), timestamp=stamp(self.id), tts=False)
        data.update(edited_timestamp=None, pinned=self.pinned, attachments=[a for a, _ in self.attachments])
        data["mention_everyone"] = "everyone" in self.pings
        data["mentions"] = [user_json(p) for p in self.pings.values() if isinstance(p, User)]
        data["mention_roles"] = [str(p.id) for p in self.pings.values() if isinstance(p, Role)]
        data["reactions"] = [
            dict(emoji={"id": None, "name": emoji}, count=len(users), me=bot in users)
            for emoji, users in self.reactions.items()
        ]
        if self.webhook:
            data.update(webhook_id=str(self.webhook.id), application_id=self.webhook.json()["application_id"])
        if parent := self.reply_to:
            data.update(type=19, message_reference=dict(self.channel.where(), type=0, message_id=str(parent.id)))
            if not nested:
                data["referenced_message"] = None if parent.deleted else parent.json(bot, nested=True)
        return data | self.body | self.extra | {"channel_id": str(self.channel.id)}


@dataclass(eq=False)
class Interaction:
    id: int
    token: str = field(repr=False)
    type: int
    user: User
    channel: Channel
    source: Message | None
    created: float = field(default_factory=now)
    ack_seconds: float | None = None
    original: Message | None = None
    messages: list[Message] = field(default_factory=list)
    modal: Json | None = None
    choices: list[Json] | None = None

    @property
    def text(self) -> str:
        """Everything the bot has answered so far, followups included."""
        return "\n".join(m.text for m in self.messages if m.text and not m.deleted)
