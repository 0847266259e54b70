"""Messages, webhooks, permissions and limits, through real discord.py."""

import asyncio
import io

import aiohttp
import discord
import pytest
from discord.http import Route

from tests.rig import DiscordLimits, File, Perm
from tests.rig.selftest.conftest import all_at_once, refused


def event(d, name, check=None):
    return asyncio.ensure_future(d.client.wait_for(name, check=check, timeout=60))


async def test_user_actions_arrive(d):
    seen = event(d, "message")
    said = await d.fake.say(d.alice, d.room, f"hi <@{d.fake.bot.id}>", [File("a b.png", b"png")])
    message = await seen
    assert message.mentions == [d.client.user] and isinstance(message.author, discord.Member)
    assert await message.attachments[0].read() == b"png"
    events = [event(d, name) for name in ("message_edit", "reaction_add", "raw_reaction_remove", "message_delete")]
    await d.fake.edit(said, "changed")
    await d.fake.react(d.alice, said, "▶️")
    await d.fake.react(d.alice, said, "▶️", remove=True)
    await d.fake.delete(said)
    edited, added, removed, deleted = await asyncio.gather(*events)
    assert (edited[1].content, added[0].emoji, removed.user_id, deleted.id) == ("changed", "▶️", d.alice.id, said.id)


async def test_bot_actions_show(d):
    said = await d.fake.say(d.alice, d.room, "hello")
    async with d.channel.typing():
        original = await d.channel.fetch_message(said.id)
        sent = await original.reply("one", file=discord.File(io.BytesIO(b"x"), "x.txt"))
    await sent.edit(content="two ")
    await sent.add_reaction("◀️")
    await sent.pin()
    shown = await d.fake.wait_reply(d.room, "two")
    await d.fake.react(d.alice, shown, "◀️")
    await sent.remove_reaction("◀️", discord.Object(d.alice.id))
    assert [text for _, text in shown.history] == ["one", "two"] and shown.files == [File("x.txt", b"x")]
    assert shown.reactions == {"◀️": [d.fake.bot]} and shown.reply_to is said and d.room.typing
    assert [m.id async for m in d.channel.pins()] == [sent.id]
    assert [m.id async for m in d.channel.history()] == [sent.id, said.id]
    assert [m.id async for m in d.channel.history(after=original)] == [sent.id]
    await sent.clear_reactions()
    await (await sent.create_thread(name="aside")).send("inside")
    await sent.delete()
    assert shown.deleted and not shown.reactions and d.fake.channels[sent.id].replies()[0].text == "inside"
    d.fake.assert_clean()
    with refused(d.fake, "unknown_message", code=10008):
        await sent.edit(content="gone")


async def test_dm_nsfw_and_roles(d):
    role = d.fake.role(d.guild, "players")
    d.fake.join(d.guild, d.alice, role)
    seen = event(d, "message")
    await d.fake.say(d.alice, d.fake.thread(d.fake.channel(d.guild, "late", nsfw=True), "t", d.alice), "x")
    message = await seen
    assert message.channel.is_nsfw() and message.author.get_role(role.id)
    seen = event(d, "message")
    await d.fake.say(d.alice, d.fake.dm(d.alice), "psst")
    sent = await (await seen).channel.send("yes")
    await d.fake.react(d.alice, await d.fake.wait_reply(d.fake.dm(d.alice), "yes"), "▶️")
    with refused(d.fake, "permissions", status=403, code=50003):
        await sent.remove_reaction("▶️", discord.Object(d.alice.id))


def row(*items):
    return {"type": 1, "components": list(items)}


def button(custom_id="a", label="b"):
    return {"type": 2, "style": 1, "custom_id": custom_id, "label": label}


def select(count):
    return {"type": 3, "custom_id": "s", "options": [{"label": "l", "value": str(i)} for i in range(count)]}


PAYLOADS = [  # rule, the most that passes, one step beyond
    ("content_length", {"content": "😀" * 2000}, {"content": "x" * 2001}),
    ("empty_message", {"content": "."}, {"content": " \n"}),
    ("embed", {"embeds": [{"title": "x" * 256}]}, {"embeds": [{"title": "x" * 257}]}),
    ("embed", {"embeds": [{"description": "x" * 4096}]}, {"embeds": [{"description": "x" * 4097}]}),
    ("embed", {"embeds": [{"description": "x" * 3000}] * 2}, {"embeds": [{"description": "x" * 3001}] * 2}),
    ("embed", {"embeds": [{"title": "x"}] * 10}, {"embeds": [{"title": "x"}] * 11}),
    ("embed", *({"embeds": [{"fields": [{"name": "n", "value": "v"}] * n}]} for n in (25, 26))),
    ("component", *({"components": [row(*(button(str(i)) for i in range(n)))]} for n in (5, 6))),
    ("component", *({"components": [row(button(str(i))) for i in range(n)]} for n in (5, 6))),
    ("component", *({"components": [row(button("x" * n))]} for n in (100, 101))),
    ("component", *({"components": [row(button(label="x" * n))]} for n in (80, 81))),
    ("component", *({"components": [row(button("a"), button(other))]} for other in "ba")),
    ("component", *({"components": [row(select(n))]} for n in (25, 26))),
    ("component", *({"flags": 1 << 15, "components": [{"type": 10, "content": "x" * n}]} for n in (4000, 4001))),
    ("allowed_mentions", *({"content": "x", "allowed_mentions": {"parse": ["users"], "users": u}} for u in ([], [1]))),
]


async def test_payload_limits(d):
    route = Route("POST", "/channels/{channel_id}/messages", channel_id=d.room.id)
    for rule, good, bad in PAYLOADS:
        await d.client.http.request(route, json=good)
        with refused(d.fake, rule, status=400):
            await d.client.http.request(route, json=bad)
    assert len(d.room.messages) == len(PAYLOADS)


async def test_other_refusals(d):
    sent = await d.channel.send("x")
    d.fake.limits.upload_bytes = 3
    with refused(d.fake, "upload_size", status=413):
        await d.channel.send(file=discord.File(io.BytesIO(b"1234"), "x"))
    with refused(d.fake, "content_length", code=50035):
        await sent.edit(content="x" * 2001)
    with refused(d.fake, "unknown_emoji", code=10014):
        await sent.add_reaction("left")
    for index in range(20):
        await sent.add_reaction(chr(0x1F600 + index))
    with refused(d.fake, "reactions", code=30010):
        await sent.add_reaction("▶️")
    with refused(d.fake, "unmodelled", status=404):
        await d.channel.create_invite()


async def test_webhooks(d):
    hook, thread = await d.channel.create_webhook(name="Inn"), d.fake.thread(d.room, "side", d.alice)
    where = discord.Object(thread.id)
    sent = await hook.send("a", username="Mira", avatar_url=f"{d.fake.url}/a.png", thread=where, wait=True)
    await sent.edit(content="b")
    shown = await d.fake.wait_reply(thread, "b")
    assert (shown.author.name, shown.avatar_url) == ("Mira", f"{d.fake.url}/a.png")
    with refused(d.fake, "unknown_message"):
        await hook.edit_message(sent.id, content="forgot the thread")
    with refused(d.fake, "not_author", code=50005):
        await d.client.http.request(Route("PATCH", f"/channels/{thread.id}/messages/{sent.id}"), json={"content": "c"})
    thread.archived = True
    with refused(d.fake, "archived_thread", code=50083):
        await sent.edit(content="c")
    await sent.delete()
    assert shown.deleted and await hook.send("no wait", username="x" * 80) is None
    for name in ("Clyde", "my DISCORD pal", "x" * 81, " ", "everyone"):
        with refused(d.fake, "webhook_name"):
            await hook.send("a", username=name)
    with refused(d.fake, "avatar_url"):
        await hook.send("a", avatar_url="data:image/png;base64,AA")
    for _ in range(14):
        await d.channel.create_webhook(name="Inn")
    with refused(d.fake, "webhook_count", code=30007):
        await d.channel.create_webhook(name="Inn")
    await (await d.channel.webhooks())[1].delete()
    d.fake.delete_webhook(d.fake.webhooks[hook.id])
    assert len(await d.channel.webhooks()) == 13
    with refused(d.fake, "unknown_webhook", code=10015):
        await hook.send("a")


async def test_permissions(d):
    mine, theirs = await d.channel.send("x"), await d.fake.say(d.alice, d.room, "y")
    attempts = {
        Perm.SEND_MESSAGES: lambda: d.channel.send("x"),
        Perm.EMBED_LINKS: lambda: d.channel.send(embed=discord.Embed(title="x")),
        Perm.ATTACH_FILES: lambda: d.channel.send(file=discord.File(io.BytesIO(b"x"), "x")),
        Perm.MANAGE_WEBHOOKS: d.channel.webhooks,
        Perm.ADD_REACTIONS: lambda: mine.add_reaction("▶️"),
        Perm.MANAGE_MESSAGES: d.channel.get_partial_message(theirs.id).delete,
        Perm.PIN_MESSAGES: mine.pin,
        Perm.VIEW_CHANNEL: lambda: d.channel.send("x"),
    }
    for perm, attempt in attempts.items():
        d.fake.overwrite(d.room, d.fake.bot, deny=perm)
        with refused(d.fake, "permissions", discord.Forbidden, code=50001 if perm == Perm.VIEW_CHANNEL else 50013):
            await attempt()
        await d.fake.wait_for(lambda p=perm: not d.channel.permissions_for(d.channel.guild.me).value & p)


async def test_pings(d):
    role, hook = d.fake.role(d.guild, "all"), await d.channel.create_webhook(name="Inn")
    text, user = f"@everyone <@&{role.id}> <@{d.alice.id}>", f"user:{d.alice.id}"

    def pings(sent):
        return set(d.room.messages[sent.id].pings)

    quiet = await d.channel.send(text, allowed_mentions=discord.AllowedMentions.none())
    assert not pings(quiet) and not d.fake.violations
    assert pings(await d.channel.send(text)) == {"everyone", f"role:{role.id}", user}
    assert {v.rule for v in d.fake.violations} == {"ping_everyone", "ping_role", "ping_user"}
    assert pings(await hook.send(text, wait=True)) == {user}
    assert "everyone" in pings(await hook.send(text, wait=True, allowed_mentions=discord.AllowedMentions.all()))
    assert "everyone" in pings(await quiet.edit(content=text))
    d.fake.overwrite(d.room, d.fake.bot, deny=Perm.MENTION_EVERYONE)
    assert pings(await d.channel.send(text)) == {user}


@pytest.mark.parametrize(("bucket", "count"), [("send", 5), ("edit", 5), ("webhook", 5), ("reaction", 1), ("all", 50)])
async def test_default_rate_limits_answer_429(d, monkeypatch, bucket, count):
    hook, sent = await d.channel.create_webhook(name="Inn"), await d.channel.send("x")
    method, path = {
        "send": ("POST", f"/channels/{d.room.id}/messages"),
        "edit": ("PATCH", f"/channels/{d.room.id}/messages/{sent.id}"),
        "webhook": ("POST", f"/webhooks/{hook.id}/{hook.token}"),
        "reaction": ("PUT", f"/channels/{d.room.id}/messages/{sent.id}/reactions/▶️/@me"),
        "all": ("GET", "/users/@me"),
    }[bucket]
    d.fake.limits = DiscordLimits()
    all_at_once(d.fake, monkeypatch)
    async with aiohttp.ClientSession(headers={"Authorization": f"Bot {d.fake.token}"}) as http:
        for index in range(count + 1):
            async with http.request(method, d.fake.api_url + path, json={"content": "x"}) as response:
                assert (response.status == 429) == (index == count)
                assert bucket == "all" or int(response.headers["X-RateLimit-Remaining"]) == max(count - index - 1, 0)
                body = await response.json() if index == count else None
    assert body["retry_after"] > 0 and body["global"] == (bucket == "all") and response.headers["Retry-After"]
    assert [v.rule for v in d.fake.violations] == ["rate_limit_global" if bucket == "all" else "rate_limit"]


async def test_discord_py_paces_itself_by_the_headers_and_retries_global_429(d, monkeypatch):
    d.fake.limits.send = (2, 0.3)
    for _ in range(5):
        await d.channel.send("x")
    times = [message.history[0][0] for message in d.room.replies()]
    assert times[-1] - times[0] >= 0.59 and not d.fake.violations
    d.fake.limits.overall = (1, 0.3)
    all_at_once(d.fake, monkeypatch)
    await d.client.fetch_user(d.alice.id)
    await d.client.fetch_user(d.alice.id)
    assert [v.rule for v in d.fake.violations] == ["rate_limit_global"]


async def test_server_errors(d):
    hook = await d.channel.create_webhook(name="Inn")
    d.fake.fail_next(1, 503)
    with pytest.raises(discord.DiscordServerError):
        await d.channel.send("lost")
    d.fake.fail_next(2, 500, match="POST", applied=True)
    await asyncio.gather(d.channel.send("nonce protects this"), hook.send("doubled"))
    assert sorted(m.text for m in d.room.replies()) == ["doubled", "doubled", "nonce protects this"]


async def test_structural_refusals(d):
    sent = await d.channel.send("x")
    thread, hook = await sent.create_thread(name="t"), await d.channel.create_webhook(name="Inn")
    await thread.join()
    assert (await hook.edit(name="Renamed")).name == "Renamed"
    for _ in range(250):
        d.fake.post(d.room, d.alice, {"content": "x"}, pinned=True)
    form = [{"name": f"files[{i}]", "value": b"x", "filename": "x"} for i in range(11)]
    for rule, attempt in [
        ("thread_exists", lambda: sent.create_thread(name="t")),
        ("thread_name", lambda: d.channel.create_thread(name="x" * 101)),
        ("channel_type", lambda: d.client.http.request(Route("GET", f"/channels/{thread.id}/webhooks"))),
        ("attachments", lambda: d.client.http.request(Route("POST", f"/channels/{d.room.id}/messages"), form=form)),
        ("malformed", lambda: d.client.http.logs_from(d.room.id, 101)),
        ("unknown_channel", lambda: hook.send("x", thread=discord.Object(d.room.id))),
        ("auth", lambda: discord.Webhook.partial(hook.id, "stale", client=d.client).send("x")),
        ("unknown_interaction", lambda: d.client.http.request(Route("POST", "/interactions/1/stale/callback"))),
        ("pins", sent.pin),
    ]:
        with refused(d.fake, rule):
            await attempt()


async def test_application_emojis(d):
    image = b"\x89PNG\r\n\x1a\n" + bytes(64)
    emoji = await d.client.create_application_emoji(name="mira_1", image=image)
    assert [e.id for e in await d.client.fetch_application_emojis()] == [emoji.id]
    with refused(d.fake, "emoji_name"):
        await d.client.create_application_emoji(name="mira_1", image=image)
    with refused(d.fake, "emoji_size"):
        await d.client.create_application_emoji(name="big", image=image + bytes(256 << 10))
    await emoji.delete()
    assert not d.fake.emojis
