import asyncio
import contextlib
from types import SimpleNamespace

import discord
import pytest

from innkeep.adapters.discord.api import point_at
from tests.rig import DiscordLimits, FakeDiscord
from tests.rig.base import now


class Client(discord.AutoShardedClient):
    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skip the five-second pause between shards."""


@contextlib.asynccontextmanager
async def connected(fake, kind=Client, **intents):
    point_at(fake.api_url)
    wanted = discord.Intents.default()
    for name, value in ({"message_content": True} | intents).items():
        setattr(wanted, name, value)
    async with kind(intents=wanted, guild_ready_timeout=0.05) as client:
        await client.login(fake.token)
        task = asyncio.create_task(client.connect())
        await fake.wait_for(lambda: client.is_ready() or task.done())
        if task.done():
            task.result()
        yield client
    await task


@pytest.fixture
async def d():
    """A guild with one channel and a connected discord.py client; rate limits are off until a test sets them."""
    limits = DiscordLimits(send=None, edit=None, delete=None, reaction=None, webhook=None, overall=None)
    async with FakeDiscord(limits) as fake:
        owner, alice = fake.user("owner"), fake.user("alice")
        guild = fake.guild("Inn", owner)
        fake.join(guild, alice)
        room = fake.channel(guild, "hall")
        async with connected(fake) as client:
            tree = discord.app_commands.CommandTree(client)
            channel = client.get_channel(room.id)
            yield SimpleNamespace(
                fake=fake, owner=owner, alice=alice, guild=guild, room=room, client=client, tree=tree, channel=channel
            )


def all_at_once(fake, monkeypatch):
    """For the rate limits, no time passes until a call has been refused."""
    began = now()
    monkeypatch.setattr("tests.rig.limits.now", lambda: now() if fake.violations else began)


@contextlib.contextmanager
def refused(fake, rule, error=discord.HTTPException, **fields):
    """The SDK raises `error` with these attributes, and the fake records exactly one violation of `rule`."""
    before = len(fake.violations)
    with pytest.raises(error) as caught:
        yield
    assert [v.rule for v in fake.violations[before:]] == [rule]
    assert {key: getattr(caught.value, key) for key in fields} == fields
