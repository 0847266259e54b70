"""The `table` fixture. A scenario runs on every adapter, unless `@on(...)` names its rooms."""

import logging
from contextlib import AsyncExitStack

import pytest

from tests.rig import FakeDiscord, FakeLLM, FakeTelegram
from tests.scenarios.discord_table import DiscordTable
from tests.scenarios.telegram_table import TelegramTable
from tests.scenarios.terminal_table import TerminalTable

EVERY_ADAPTER = ("discord-channel", "telegram-dm", "terminal")
EVERY_ROOM = (*EVERY_ADAPTER, "discord-thread", "discord-dm", "telegram-group", "telegram-topic")
SHARED = ("discord-channel", "telegram-group")
PLATFORMS = {"discord": (FakeDiscord, DiscordTable), "telegram": (FakeTelegram, TelegramTable)}


def on(*rooms):
    return pytest.mark.parametrize("table", rooms, indirect=True)


@pytest.fixture(params=EVERY_ADAPTER)
async def table(request, tmp_path, monkeypatch, caplog, databases):
    """Every scenario also asserts that no platform rule was broken and no fault was logged."""
    monkeypatch.chdir(tmp_path)
    platform, _, kind = request.param.partition("-")
    async with AsyncExitStack() as stack:
        llm = await stack.enter_async_context(FakeLLM(tokens_per_second=2000))
        if platform == "discord":  # "Thinking" changes no answer, and a busy machine needs it to be in time.
            monkeypatch.setattr("innkeep.bot.commands.dispatch.PROGRESS_SECONDS", 1)
        if platform in PLATFORMS:
            fake, make = PLATFORMS[platform]
            table = make(llm, tmp_path, await stack.enter_async_context(fake()), kind)
        else:
            table = TerminalTable(llm, tmp_path)
        table.databases = databases
        await table.open()
        stack.push_async_callback(table.close)
        yield table
        for server in filter(None, (llm, table.fake)):
            server.assert_clean()
    assert [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []
