"""REST routes for webhooks and interaction responses, which share their paths."""

import secrets

from tests.rig.base import Json, Refusal, User, now, require
from tests.rig.fake_discord import checks
from tests.rig.fake_discord.model import EPHEMERAL, LOADING, Channel, Interaction, Message, Perm, Webhook, user_json
from tests.rig.fake_discord.router import Call, known, route
from tests.rig.fake_discord.world import World

RESPONSES = {2: {4, 5, 9}, 3: {4, 5, 6, 7, 9}, 4: {8}, 5: {4, 5, 6, 7}}  # interaction type: its callback types


@route("(GET|(?P<post>POST)) /channels/{channel}/webhooks")
def channel_webhooks(w: World, c: Call) -> Json | list[Json]:
    channel = c.channel(Perm.MANAGE_WEBHOOKS)
    require(channel.type == 0, "channel_type", "Cannot execute action on this channel type", code=50024)
    existing = [hook for hook in w.webhooks.values() if hook.channel is channel]
    if "post" not in c.args:
        return [hook.json() for hook in existing]
    require(len(existing) < 15, "webhook_count", "Maximum number of webhooks reached (15)", code=30007)
    hook = Webhook(w.snowflake(), secrets.token_urlsafe(51), checks.webhook_name(c.body["name"]), channel, w.bot)
    w.webhooks[hook.id] = hook
    w.emit("WEBHOOKS_UPDATE", channel, {})
    return hook.json()


def find_webhook(w: World, c: Call) -> Webhook:
    hook = known(w.webhooks.get(int(c.args["hook"])), "Webhook")
    if "token" in c.args:
        require(c.args["token"] == hook.token, "auth", "Invalid Webhook Token", 401, 50027)
    else:
        c.args["channel"] = str(hook.channel.id)
        c.channel(Perm.MANAGE_WEBHOOKS)
    return hook


def find_interaction(w: World, c: Call) -> Interaction | None:
    if interaction := w.interactions.get(c.args["token"]):
        require(interaction.ack_seconds is not None, "not_acknowledged", "Unknown Webhook", 404, 10015)
        fresh = now() - interaction.created < w.limits.token_seconds
        require(fresh, "interaction_expired", "Invalid Webhook Token", 401, 50027)
    return interaction


def destination(w: World, c: Call, hook: Webhook) -> Channel:
    if "thread_id" not in c.query:
        return hook.channel
    thread = w.channels.get(int(c.query["thread_id"]))
    return known(thread if thread and thread.parent is hook.channel else None, "Channel")


def answer(w: World, c: Call, interaction: Interaction, body: Json) -> Message:
    origin = dict(id=str(interaction.id), type=interaction.type, user=user_json(interaction.user))
    extra = dict(webhook_id=str(w.bot.id), application_id=str(w.bot.id), interaction_metadata=origin)
    interaction.messages.append(w.post(interaction.channel, w.bot, body, c.files, extra=extra))
    return interaction.messages[-1]


@route("(?P<method>GET|PATCH|DELETE) /webhooks/{hook}(/<token>)?")
def webhook(w: World, c: Call) -> Json | None:
    hook = find_webhook(w, c)
    if c.args["method"] == "DELETE":
        w.delete_webhook(hook)
        return None
    require("channel_id" not in c.body, "unmodelled", "The rig does not model moving a webhook")
    hook.name = checks.webhook_name(c.body.get("name", hook.name))
    return hook.json()


@route("POST /webhooks/{hook}/<token>", "webhook")
def execute(w: World, c: Call) -> Message | None:
    if interaction := find_interaction(w, c):
        if (original := interaction.original) and original.body["flags"] & LOADING and not original.deleted:
            return w.revise(original, c.body, c.files)
        return answer(w, c, interaction, c.body)
    hook, avatar = find_webhook(w, c), c.body.get("avatar_url")
    name = hook.name if c.body.get("username") is None else checks.webhook_name(c.body["username"])
    checks.length("avatar_url", "avatar_url", avatar, 2048)
    require(not avatar or avatar.startswith(("http://", "https://")), "avatar_url", "avatar_url is not a web address")
    body = c.body | {"flags": (c.body.get("flags") or 0) & ~(EPHEMERAL | LOADING)}
    message = w.post(destination(w, c, hook), User(hook.id, name, True), body, c.files, webhook=hook, avatar_url=avatar)
    return message if c.query.get("wait", "").lower() in ("1", "true") else None


@route("(?P<method>GET|PATCH|DELETE) /webhooks/{hook}/<token>/messages/(@original|{message})", "webhook")
def webhook_message(w: World, c: Call) -> Message | None:
    key = int(c.args.get("message", 0))
    if interaction := find_interaction(w, c):
        mine = [m for m in (interaction.original, *interaction.messages) if m and m.id == key]
        found = next(iter(mine), None) if key else interaction.original
    else:
        hook = find_webhook(w, c)
        found = destination(w, c, hook).messages.get(key)
        found = found if found and found.webhook is hook else None
    message = known(found if found and not found.deleted else None, "Message")
    if c.args["method"] == "DELETE":
        w.remove(message)
        return None
    return w.revise(message, c.body, c.files) if c.args["method"] == "PATCH" else message


@route("POST /interactions/{interaction}/<token>/callback")
def callback(w: World, c: Call) -> Json | None:
    if not (interaction := w.interactions.get(c.args["token"])):
        raise Refusal("unknown_interaction", "Unknown interaction", 404, 10062)
    kind, data, elapsed = c.body["type"], c.body.get("data") or {}, now() - interaction.created
    require(interaction.ack_seconds is None, "double_ack", "Interaction has already been acknowledged", code=40060)
    require(elapsed <= w.limits.ack_seconds, "late_ack", "Unknown interaction", 404, 10062)
    fits = kind in RESPONSES[interaction.type] and (kind not in (6, 7) or interaction.source)
    require(fits, "callback_type", f"callback type {kind} does not fit this interaction")
    if kind in (4, 5):
        loading = {"flags": LOADING | (data.get("flags") or 0) & EPHEMERAL}
        interaction.original = answer(w, c, interaction, data if kind == 4 else loading)
    elif kind in (6, 7):
        source = known(None if interaction.source and interaction.source.deleted else interaction.source, "Message")
        interaction.original = w.revise(source, data, c.files) if kind == 7 else source
    elif kind == 8:
        checks.choices("autocomplete", data["choices"])
        interaction.choices = data["choices"]
    else:
        checks.modal(data)
        interaction.modal = data
    interaction.ack_seconds = elapsed
    result: Json = {"interaction": {"id": str(interaction.id), "type": interaction.type}, "resource": {"type": kind}}
    if (message := interaction.original) and kind != 6:
        result["interaction"].update(response_message_id=str(message.id), response_message_loading=kind == 5)
        result["interaction"]["response_message_ephemeral"] = message.ephemeral
        result["resource"]["message"] = message.json(w.bot)
    return result if c.query.get("with_response", "").lower() in ("1", "true") else None
