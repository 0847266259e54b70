"""What /health says of a platform that is lost after it has connected."""

import asyncio

import httpx
from discord.gateway import DiscordWebSocket

from innkeep.bot.control.monitoring import monitoring
from tests.ports import reserved_port
from tests.rig.base import respond
from tests.scenarios.conftest import on
from tests.scenarios.table import PATIENCE


@on("discord-dm", "telegram-dm")
async def test_health_follows_a_platform_that_drops_and_returns(table, monkeypatch):
    monkeypatch.setattr("innkeep.adapters.telegram.polling.POLL_SECONDS", 1)
    back, connect, handle = asyncio.Event(), DiscordWebSocket.from_client, table.fake.handle

    async def connect_later(*arguments, **options):
        await back.wait()
        return await connect(*arguments, **options)

    async def down_until_back(request):
        return await handle(request) if back.is_set() else respond({"ok": False, "description": "Down"}, 502)

    async with (
        monitoring(table.inn, "127.0.0.1", port := reserved_port()),
        httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as web,
    ):

        async def status():
            return (await web.get(f"http://127.0.0.1:{port}/health")).status_code

        assert await status() == 200
        if table.platform == "discord":
            monkeypatch.setattr(DiscordWebSocket, "from_client", connect_later)
            await table.fake.gateway.drop()
        else:
            monkeypatch.setattr(table.fake, "handle", down_until_back)
            await table.fake.say(table.player, table.room, "Hello")  # It ends the poll that is under way.
        await table.until(lambda: not table.inn.is_connected(table.platform))
        assert await status() == 503
        back.set()
        await table.until(lambda: table.inn.is_connected(table.platform))
        assert await status() == 200
