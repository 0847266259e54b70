"""The gateway, through real discord.py."""

import asyncio

import aiohttp
import discord
import pytest

from tests.rig import FakeDiscord
from tests.rig.selftest.conftest import connected


def heard(client):
    return [message.content for message in client.cached_messages]


async def test_shards_split_the_guilds():
    async with FakeDiscord(shards=2) as fake:
        owner = fake.user("owner")
        rooms = [fake.channel(fake.guild("g", owner, shard=index), "c") for index in (0, 1)]
        async with connected(fake, members=True) as client:
            for room in [*rooms, fake.dm(owner)]:
                await fake.say(owner, room, "x")
            await fake.wait_for(lambda: len(heard(client)) == 3)
            assert [client.get_guild(room.guild.id).shard_id for room in rooms] == [0, 1]
            assert fake.gateway.identifies == 2 and all(guild.chunked for guild in client.guilds)


async def test_plain_client_heartbeats_and_intents():
    async with FakeDiscord() as fake:
        fake.gateway.heartbeat, owner = 3, fake.user("owner")
        room = fake.channel(fake.guild("g", owner), "c")
        async with connected(fake, discord.Client, message_content=False, guild_reactions=False) as client:
            await fake.react(owner, await fake.say(owner, room, "hidden"), "▶️")
            await fake.say(owner, room, mention := f"<@{fake.bot.id}>")
            await fake.wait_for(lambda: fake.gateway.heartbeats >= 2 and len(heard(client)) == 2)
            assert heard(client) == ["", mention] and not client.cached_messages[0].reactions
        fake.gateway.privileged = 0
        with pytest.raises(discord.PrivilegedIntentsRequired):
            async with connected(fake, discord.Client):
                pass


async def test_silent_client_is_closed():
    async with FakeDiscord() as fake, aiohttp.ClientSession() as http:
        fake.gateway.heartbeat = 0.05
        async with http.ws_connect(fake.gateway.url) as socket:
            assert (await socket.receive_json())["op"] == 10 and (await socket.receive()).data == 4009


@pytest.mark.parametrize("code", [4000, None])
async def test_resume_replays_what_was_missed(d, code):
    await d.fake.gateway.drop(code)
    await d.fake.say(d.alice, d.room, "while away")
    await d.fake.wait_for(lambda: heard(d.client) == ["while away"])
    assert (d.fake.gateway.identifies, d.fake.gateway.resumes) == (1, 1)


async def test_unresumable_drop_loses_events(d):
    await d.fake.gateway.drop(resumable=False)
    await d.fake.say(d.alice, d.room, "while away")
    await d.fake.wait_for(lambda: d.fake.gateway.identifies == 2)
    await asyncio.sleep(0.1)
    await d.fake.say(d.alice, d.room, "back")
    await d.fake.wait_for(lambda: heard(d.client) == ["back"])


async def test_redelivery(d):
    await d.fake.redeliver(await d.fake.say(d.alice, d.room, "x"))
    d.fake.gateway.redeliver("MESSAGE_CREATE")
    await d.fake.wait_for(lambda: heard(d.client) == ["x"] * 3)


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        ([{"op": 2, "d": {"token": "stale", "intents": 1}}], 4004),
        ([{"op": 3, "d": {}}], 4003),
        ([{"op": 1, "d": "x" * 4096}], 4002),
        ([{"op": 1, "d": None}] * 121, 4008),
    ],
)
async def test_protocol_errors_close_the_socket(frames, code):
    async with FakeDiscord() as fake, aiohttp.ClientSession() as http, http.ws_connect(fake.gateway.url) as socket:
        for frame in frames:
            await socket.send_json(frame)
        async for _ in socket:
            pass
        assert socket.close_code == code and len(fake.violations) == 1
