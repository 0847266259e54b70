"""REST routes that take the bot's token: identity, commands, messages, reactions, pins and threads."""

import base64
import re

from tests.rig.base import Json, now, require
from tests.rig.fake_discord import checks
from tests.rig.fake_discord.model import EPHEMERAL, LOADING, Message, Perm, stamp, user_json
from tests.rig.fake_discord.router import Call, known, route
from tests.rig.fake_discord.world import World

MESSAGE = "/channels/{channel}/messages/{message}"


@route("GET /gateway(/bot)?")
def gateway(w: World, c: Call) -> Json:
    starts = dict(total=1000, remaining=1000 - w.gateway.identifies, reset_after=86_400_000, max_concurrency=1)
    return dict(url=w.gateway.url, shards=w.gateway.shard_count, session_start_limit=starts)


@route("GET (/oauth2)?/applications/@me")
def application(w: World, c: Call) -> Json:
    owner = next((user for user in w.users.values() if not user.bot), w.bot)
    data: Json = dict(id=str(w.bot.id), name=w.bot.name, description="", icon=None, owner=user_json(owner))
    flags = sum(1 << flag for intent, flag in ((8, 13), (1, 15), (15, 19)) if w.gateway.privileged >> intent & 1)
    return data | dict(bot_public=False, bot_require_code_grant=False, verify_key="0" * 64, flags=flags)


@route("GET /users/(@me|{user})")
def get_user(w: World, c: Call) -> Json:
    return user_json(known(w.users.get(int(c.args.get("user", w.bot.id))), "User"))


@route("GET /users/@me/guilds")
def own_guilds(w: World, c: Call) -> list[Json]:
    require(1 <= (limit := int(c.query.get("limit", 200))) <= 200, "malformed", "limit is from 1 to 200")
    later = sorted(key for key in w.guilds if key > int(c.query.get("after", 0)))
    return [dict(id=str(key), name=w.guilds[key].name, icon=None, owner=False, features=[]) for key in later[:limit]]


@route("POST /users/@me/channels")
def open_dm(w: World, c: Call) -> Json:
    return w.dm(known(w.users.get(int(c.body["recipient_id"])), "User")).json()


@route("GET /guilds/{guild}/members/{user}")
def get_member(w: World, c: Call) -> Json:
    guild = known(w.guilds.get(int(c.args["guild"])), "Guild")
    return guild.member_json(known(next((u for u in guild.members if str(u.id) == c.args["user"]), None), "Member"))


@route("(GET|(?P<put>PUT)) /applications/{app}(/guilds/{guild})?/commands")
def commands(w: World, c: Call) -> list[Json]:
    require(c.args["app"] == str(w.bot.id), "permissions", "Missing Access", 403, 50001)
    scope = known(w.guilds.get(int(c.args["guild"])), "Guild").id if "guild" in c.args else None
    if "put" in c.args:
        checks.commands(c.body)
        common = dict(type=1, description="", application_id=c.args["app"], version="1", guild_id=c.args.get("guild"))
        w.commands[scope] = [common | item | {"id": str(w.snowflake())} for item in c.body]
    return w.commands.get(scope, [])


@route("(GET|(?P<post>POST)) /applications/{app}/emojis")
def emojis(w: World, c: Call) -> Json:
    if "post" not in c.args:
        return {"items": list(w.emojis.values())}
    name, image = c.body["name"], base64.b64decode(c.body["image"].partition(",")[2])
    taken = any(emoji["name"] == name for emoji in w.emojis.values())
    require(re.fullmatch(r"\w{2,32}", name, re.ASCII) and not taken, "emoji_name", "Invalid or duplicate name")
    require(len(image) <= 256 << 10, "emoji_size", "File cannot be larger than 256.0 kb", code=50045)
    require(len(w.emojis) < 2000, "emojis", "Maximum number of emojis reached", code=30008)
    key = str(w.snowflake())
    w.emojis[key] = dict(id=key, name=name, roles=[], user=user_json(w.bot), require_colons=True, animated=False)
    return w.emojis[key]


@route("DELETE /applications/{app}/emojis/{emoji}")
def delete_emoji(w: World, c: Call) -> None:
    require(w.emojis.pop(c.args["emoji"], None), "unknown_emoji", "Unknown Emoji", 404, 10014)


@route("GET /channels/{channel}")
def get_channel(w: World, c: Call) -> Json:
    return c.channel().json()


@route("POST /channels/{channel}(/messages/{message})?/threads")
def start_thread(w: World, c: Call) -> Json:
    kind = 11 if "message" in c.args else c.body.get("type", 12)
    parent = c.channel(Perm.CREATE_PUBLIC_THREADS if kind == 11 else Perm.CREATE_PRIVATE_THREADS)
    require(parent.type == 0, "channel_type", "Cannot execute action on this channel type", code=50024)
    checks.length("thread_name", "name", c.body["name"], 100, 1)
    key = c.message().id if "message" in c.args else w.snowflake()
    require(key not in w.channels, "thread_exists", "This message already has a thread", code=160004)
    return w.add_channel(id=key, name=c.body["name"], type=kind, guild=parent.guild, parent=parent, user=w.bot).json()


@route("PUT /channels/{channel}/thread-members/@me")
def join_thread(w: World, c: Call) -> None:
    c.channel()


@route("PUT /channels/{channel}/thread-members/{user}")
def add_to_thread(w: World, c: Call) -> None:
    thread = c.channel(Perm.SEND_MESSAGES_IN_THREADS)
    require(thread.parent, "channel_type", "Cannot execute action on this channel type", code=50024)
    require(not thread.archived, "archived_thread", "Thread is archived", code=50083)
    thread.members.append(known(next((u for u in thread.guild.members if str(u.id) == c.args["user"]), None), "Member"))


@route("POST /channels/{channel}/typing", "typing")
def typing(w: World, c: Call) -> None:
    c.channel(Perm.SEND_MESSAGES_IN_THREADS if c.channel().parent else Perm.SEND_MESSAGES).typing.append(now())


@route("GET /channels/{channel}/messages")
def history(w: World, c: Call) -> list[Json]:
    channel, limit = c.channel(), int(c.query.get("limit", 50))
    require(1 <= limit <= 100, "malformed", "limit must be 1 to 100")
    require("around" not in c.query, "unmodelled", "The rig does not model `around`")
    low, high = int(c.query.get("after", 0)), int(c.query.get("before", 1 << 64))
    found = [m for m in channel.messages.values() if low < m.id < high]
    page = found[:limit] if "after" in c.query else found[-limit:]
    return [m.json(w.bot) for m in reversed(page)] if channel.permissions(w.bot) & Perm.READ_MESSAGE_HISTORY else []


@route(f"GET {MESSAGE}")
def get_message(w: World, c: Call) -> Message:
    return c.message(Perm.READ_MESSAGE_HISTORY)


@route("POST /channels/{channel}/messages", "send")
def send(w: World, c: Call) -> Message:
    needs = Perm.SEND_MESSAGES_IN_THREADS if c.channel().parent else Perm.SEND_MESSAGES
    reference, nonce, parent = c.body.get("message_reference"), c.body.get("nonce"), None
    extras = {Perm.EMBED_LINKS: c.body.get("embeds"), Perm.ATTACH_FILES: c.files, Perm.READ_MESSAGE_HISTORY: reference}
    channel = c.channel(needs | sum(perm for perm, used in extras.items() if used))
    if nonce and c.body.get("enforce_nonce"):
        for earlier in list(channel.messages.values())[-50:]:
            if earlier.extra.get("nonce") == nonce:
                return earlier
    if reference:
        parent = channel.messages.get(int(reference["message_id"]))
        require(parent or not reference.get("fail_if_not_exists", True), "unknown_message", "Unknown reply target")
    body = c.body | {"flags": (c.body.get("flags") or 0) & ~(EPHEMERAL | LOADING)}
    return w.post(channel, w.bot, body, c.files, reply_to=parent, extra={"nonce": nonce} if nonce else {})


@route(f"PATCH {MESSAGE}", "edit")
def edit(w: World, c: Call) -> Message:
    require(c.message().author == w.bot, "not_author", "Cannot edit a message authored by another user", 403, 50005)
    return w.revise(c.message(), c.body, c.files)


@route(f"DELETE {MESSAGE}", "delete")
def delete(w: World, c: Call) -> None:
    w.remove(c.message(0 if c.message().author == w.bot else Perm.MANAGE_MESSAGES))


@route(f"PUT {MESSAGE}/reactions/<emoji>/@me", "reaction")
def react(w: World, c: Call) -> None:
    emoji = c.args["emoji"]
    message = c.message(Perm.READ_MESSAGE_HISTORY | (0 if emoji in c.message().reactions else Perm.ADD_REACTIONS))
    require(not emoji.isascii(), "unknown_emoji", "Unknown Emoji", code=10014)
    w.set_reaction(message, w.bot, emoji, True)


@route(f"DELETE {MESSAGE}/reactions/<emoji>/(@me|{{user}})", "reaction")
def unreact(w: World, c: Call) -> None:
    user = known(w.users.get(int(c.args.get("user", w.bot.id))), "User")
    w.set_reaction(c.message(0 if user == w.bot else Perm.MANAGE_MESSAGES), user, c.args["emoji"], False)


@route(f"DELETE {MESSAGE}/reactions(/<emoji>)?", "reaction")
def clear_reactions(w: World, c: Call) -> None:
    message, emoji = c.message(Perm.MANAGE_MESSAGES), c.args.get("emoji")
    message.reactions = {name: users for name, users in message.reactions.items() if emoji and name != emoji}
    data: Json = {"message_id": str(message.id), **({"emoji": {"id": None, "name": emoji}} if emoji else {})}
    w.emit("MESSAGE_REACTION_REMOVE_" + ("EMOJI" if emoji else "ALL"), message.channel, data)


@route("(DELETE|(?P<put>PUT)) /channels/{channel}/messages/pins/{message}")
def pin(w: World, c: Call) -> None:
    message, on = c.message(Perm.PIN_MESSAGES), "put" in c.args
    room = sum(m.pinned for m in message.channel.messages.values()) < 250
    require(room or not on, "pins", "Maximum number of pins reached (250)", code=30003)
    message.pinned = on
    w.announce("MESSAGE_UPDATE", message)


@route("GET /channels/{channel}/messages/pins")
def pins(w: World, c: Call) -> Json:
    pinned = [m for m in reversed(c.channel().messages.values()) if m.pinned]
    return {"items": [{"pinned_at": stamp(m.id), "message": m.json(w.bot)} for m in pinned], "has_more": False}
