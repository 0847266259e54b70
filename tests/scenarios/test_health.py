"""What /health says of a platform that is lost after it has connected."""

import asyncio

import httpx
from discord.gateway import DiscordWebSocket

from innkeep.bot.control.monitoring import monitoring
from tests.ports import reserved_port
from tests.scenarios.conftest import on


@on("discord-dm", "telegram-dm")
async def test_health_follows_a_platform_that_drops_and_returns(table, monkeypatch):
    monkeypatch.setattr("innkeep.adapters.telegram.polling.POLL_SECONDS", 1)
    back, connect = asyncio.Event(), DiscordWebSocket.from_client

    async def connect_later(*arguments, **options):
        await back.wait()
        return await connect(*arguments, **options)

    async with monitoring(table.inn, "127.0.0.1", port := reserved_port()), httpx.AsyncClient(trust_env=False) as web:

        async def status():
            return (await web.get(f"http://127.0.0.1:{port}/health")).status_code

        assert await status() == 200
        if table.platform == "discord":
            monkeypatch.setattr(DiscordWebSocket, "from_client", connect_later)
            await table.fake.gateway.drop()
        else:
            table.fake.fail_next(2, 502, "getUpdates")
            await table.say("Hello", wait=False)  # It ends the poll that is under way.
        await table.until(lambda: not table.inn.is_connected(table.platform))
        assert await status() == 503
        back.set()
        await table.until(lambda: table.inn.is_connected(table.platform))
        assert await status() == 200
