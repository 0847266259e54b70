"""/model"""

import pytest

from tests.rig import FakeLLM
from tests.scenarios.conftest import on

KEY = "sk-very-secret"


@pytest.fixture
async def spare(table):
    """A second connection, whose server has another model than the config names."""
    async with FakeLLM(tokens_per_second=2000, model="/home/ann/models/Big-70B.gguf") as llm:
        table.settings["connections"]["spare"] = {"url": llm.api_url, "model": "small", "key": KEY, "context": 4096}
        await table.restart()
        await table.start()
        yield llm
        llm.assert_clean()


async def asked_of(llm, table):
    llm.script("Hi")
    await table.say("Hello")
    return llm.requests[-1].body


async def test_a_chat_moves_between_connections_and_keeps_its_preset(table, spare):
    await table.command("preset set", sampler="temperature", value="0.6")
    await table.click(await table.command("model show"), "spare")
    body = await asked_of(spare, table)
    assert (body["model"], body["temperature"]) == ("small", 0.6)

    await table.command("model use", model="70b")
    await table.command("preset use", preset="Innkeep")
    assert (await asked_of(spare, table))["model"] == spare.model

    await table.command("model reset")
    assert (await asked_of(table.llm, table))["model"] == table.llm.model


async def test_no_address_key_or_folder_is_shown(table, spare):
    listed = await table.command("model list")
    answers = [listed, await table.click(listed, "Big-70B.gguf"), await table.command("model show")]
    for answer in answers:
        assert "Big-70B" in answer.text
        assert not any(secret in answer.text for secret in ("127.0.0.1", "http", KEY, "/home"))


@on("discord-channel")
async def test_connections_and_models_are_suggested(table, spare):
    assert await table.suggestions("model use", connection="sp") == ["spare"]
    assert await table.suggestions("model use", model="") == ["rig-model · default", "Big-70B.gguf · spare"]
    assert await table.suggestions("model use", by=table.player, model="") == []


@on("terminal")
async def test_only_a_listed_model_can_be_chosen(table, spare):
    assert "No model" in (await table.command("model use", connection="spare", model="rig-model")).text
    assert "No model" in (await table.command("model", line="../other")).text
    assert (await table.command("model", line="g")).buttons == ["rig-model · default", "Big-70B.gguf · spare"]
    assert "rig-model" in (await table.command("model")).text


@on("terminal")
async def test_a_connection_that_left_the_config_gives_way_to_the_default(table, spare):
    await table.command("model use", connection="spare", model="Big-70B.gguf")
    del table.settings["connections"]["spare"]
    await table.restart()
    assert "no longer in the config" in (await table.command("model show")).text
    assert (await asked_of(table.llm, table))["model"] == table.llm.model
