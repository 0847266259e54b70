import pytest

from innkeep.bot.config import load_config
from tests.process.conftest import run
from tests.rig import FakeDiscord, FakeTelegram
from tests.rig.model_servers import FakeAnthropic, FakeGemini, FakeKoboldCpp, FakeOllama


async def test_init_checks_asks_again_and_adds_a_second_platform(llm, tmp_path, monkeypatch):
    llm.key = "right"
    async with FakeDiscord() as discord, FakeTelegram() as telegram:
        monkeypatch.setenv("INNKEEP_DISCORD__API_URL", discord.api_url)
        monkeypatch.setenv("INNKEEP_TELEGRAM__API_URL", telegram.api_url)
        answers = ["wrong.token", discord.token, llm.api_url, "wrong", llm.api_url, "right", "", "16384"]
        status, output = await run(tmp_path, "init", typed="\n".join(answers) + "\n")
        assert status == 0 and "Discord refused the token" in output and "refused the API key" in output
        assert "discord.token" not in output and "connections." not in output
        assert f"client_id={discord.bot.id}" in output and len(llm.requests) == 1

        status, output = await run(tmp_path, "init", typed=telegram.token + "\n")
        assert status == 0 and "https://t.me/rigbot" in output

    config = load_config(tmp_path / "innkeep.toml")
    assert config.secrets[:3] == [discord.token, telegram.token, "right"]  # On PostgreSQL, its URL follows.
    assert (config.connections["default"].model, config.connections["default"].context) == (llm.model, 16384)


@pytest.mark.parametrize(
    ("fake", "named"), [(FakeKoboldCpp, ""), (FakeOllama, ""), (FakeAnthropic, "anthropic "), (FakeGemini, "gemini ")]
)
async def test_init_writes_a_native_kind_that_then_plays(tmp_path, monkeypatch, fake, named):
    async with FakeTelegram() as telegram, fake() as server:
        monkeypatch.setenv("INNKEEP_TELEGRAM__API_URL", telegram.api_url)
        answers = [telegram.token, named + server.url.removeprefix("http://"), server.key, "", ""]
        status, output = await run(tmp_path, "init", typed="\n".join(answers) + "\n")
        assert status == 0 and "[4096]" in output
        monkeypatch.delenv("INNKEEP_TELEGRAM__API_URL")
        connection = load_config(tmp_path / "innkeep.toml").connections["default"]
        assert (connection.kind, connection.model, connection.context) == (fake.kind, fake.model, None)

        server.script("The fire is lit.")
        status, output = await run(tmp_path, "chat", typed="Hello\n")
        assert status == 0 and "The fire is lit." in output
        server.assert_clean()


async def test_an_unfinished_init_writes_nothing(tmp_path):
    status, output = await run(tmp_path, "init")
    assert status == 1 and "nothing was written" in output and list(tmp_path.iterdir()) == []
