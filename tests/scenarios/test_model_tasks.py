"""/model task, and what a preset gives a task. The search agent stands for any task."""

import json

import pytest

from tests.rig import FakeLLM, Reply
from tests.rig.base import File
from tests.scenarios.conftest import on

NOTHING = Reply(tool_calls=[("final_answer", {})])
PROMPTS = [
    {"identifier": "main", "name": "Main", "content": "Write lushly."},
    {"identifier": "charDescription", "marker": True, "system_prompt": True},
    {"identifier": "chatHistory", "marker": True, "system_prompt": True},
    {"identifier": "deep", "name": "Deep", "content": "Mind {{char}}.", "injection_position": 1},
    {"identifier": "rules", "name": "Rules", "content": "House rules."},
]
ORDER = [{"character_id": 100001, "order": [{"identifier": each["identifier"], "enabled": True} for each in PROMPTS]}]
PRESET = File("Lush.json", json.dumps({"temperature": 1.3, "prompts": PROMPTS, "prompt_order": ORDER}).encode())


@pytest.fixture
async def spare(table):
    async with FakeLLM(tokens_per_second=2000, model="small-model") as llm:
        llm.responder = lambda _: NOTHING
        table.settings["connections"]["spare"] = {"url": llm.api_url}
        await table.restart()
        await table.start()
        await table.command("search on")
        await table.command("preset import", file=PRESET)
        await table.command("preset use", preset="Lush")
        yield llm
        llm.assert_clean()


async def test_a_task_has_its_own_connection_and_preset_and_gets_no_prompt_of_the_writers(table, spare):
    await table.click(await table.click(await table.command("model task"), "search"), "spare")
    await table.exchange("Hello {{user}}", "Hi")
    lean = spare.requests[-1]
    assert lean.body["temperature"] == 0.4 and "lushly" not in lean.prompt

    assert "small-model" in (await table.command("model task", kind="search", preset="Lush")).text
    assert "writer only" in (await table.command("preset toggle", prompt="Main", state="writer-only")).text
    await table.exchange("Again", "Hi")
    own = spare.requests[-1]
    assert own.body["temperature"] == 1.3 and "lushly" not in own.prompt and "lushly" in table.prompt
    assert own.prompt.index("Mind Mira.") < own.prompt.index("fact-finder") < own.prompt.index("House rules.")

    await table.click(await table.command("model task", kind="search"), "Back to the chat's model")
    table.llm.script(NOTHING)
    await table.exchange("Once more", "Hi")
    assert len(spare.requests) == 2 and table.llm.requests[-2].body["temperature"] == 0.4


@on("terminal")
async def test_the_mark_is_exported_and_outlives_switching_the_prompt_off(table, spare):
    async def marked():
        preset = json.loads((await table.command("preset export", preset="Lush")).files[0].data)
        return preset["prompts"][0].get("plugin_extra")

    await table.command("preset toggle", line="Main writer-only")
    await table.command("preset toggle", prompt="Main", state="off")
    await table.click(await table.command("preset prompts"), "⬜ Main")
    assert await marked() is True
    await table.command("preset toggle", prompt="Main", state="on")
    assert await marked() is False


@on("terminal")
async def test_a_connection_or_a_preset_that_has_gone_gives_way_to_the_default(table, spare):
    assert "Lush" in (await table.command("model task", line="search spare Lush small")).text
    await table.click(await table.command("preset delete", preset="Lush"), "Delete")
    del table.settings["connections"]["spare"]
    await table.restart()
    assert "search: the chat's model, with the lean preset" in (await table.command("model task")).text
    table.llm.script(NOTHING)
    await table.exchange("Hello", "Hi")
    assert table.story[-1] == "Hi" and table.notice is None
