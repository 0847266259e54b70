"""The assistant at work on workflows, presets and memory schemas."""

import json

from tests.documents import PRESET, json_file
from tests.scenarios.assisting import calling, enter, results, tell
from tests.scenarios.conftest import on


def patching(*steps):
    return calling(
        "patch_document", operations=[dict(zip(("op", "path", "value"), step, strict=False)) for step in steps]
    )


def notes(*texts):
    return [json.dumps({"text": text}) for text in texts]


def design(*stages):
    agents = [{"agents": [{"name": name, "instructions": f"Be the {name}."} for name in each]} for each in stages]
    return json.dumps({"name": "Noir", "stages": agents})


async def test_a_workflow_is_built_refined_tried_and_played(table):
    await table.start()
    table.llm.script(design(["sleuth", "sleuth"], ["editor"]), design(["sleuth"], ["editor"]))
    offer = await table.command("agents build", goal="slow mysteries")
    assert "slow mysteries" in table.prompt and "Mira keeps an inn." in table.prompt
    assert "Be the sleuth." in offer.text
    await table.click(offer, "Approve")

    story = table.room
    await enter(table, "agents studio")
    change = patching(("replace", "/profile/presets/sleuth/systemPrompt", "Plant a clue."))
    trial = calling("simulate_turn", line="I search the cellar")
    offer = await tell(
        table, "more clues, and try it", change, trial, *notes("A torn glove.", "Show the glove."), "It works."
    )
    assert "Plant a clue." in table.llm.requests[-3].prompt and "Show the glove." in results(table)[-1]
    await table.click(offer, "Approve")
    await table.command("assistant close")

    table.room = story
    await table.command("agents on")
    table.llm.script(*notes("A clue.", "Guide."))
    await table.exchange("Hello", "Evening")
    assert "Plant a clue." in table.llm.requests[-3].prompt
    assert await table.stored() == ["Welcome in", "Hello", "Evening"]


@on("terminal")
async def test_the_built_in_workflow_becomes_the_cards_own_and_cannot_be_broken(table):
    await table.start()
    await enter(table, "agents studio")
    said = await tell(table, "no planner", patching(("remove", "/profile/presets/planner")), "Gone.")
    assert "failed and changed nothing" in said.text and "Approve" not in said.buttons
    offer = await tell(
        table, "terser", patching(("replace", "/profile/presets/planner/systemPrompt", "One beat.")), "Ok"
    )
    await table.click(offer, "Approve")
    assert "Mira's workflow" in (await table.command("agents show")).text


@on("terminal")
async def test_a_preset_is_edited_in_parts_and_its_connection_is_out_of_reach(table):
    await table.start()
    await table.command("preset import", file=json_file("Terse", PRESET | {"custom_model": "private-model"}))
    await table.command("preset use", preset="Terse")
    await enter(table, "assistant preset", preset="Terse")
    bad = patching(("add", "/reverse_proxy", "elsewhere")), patching(("replace", "/temperature", "hot"))
    bad += patching(("add", "/temperture", 1)), patching(("add", "/prompts/-", "Be brief."))
    good = patching(("replace", "/temperature", 1)), patching(("replace", "/prompts/0/content", "Write in verse."))
    offer = await tell(table, "hotter, in verse", calling("read_document"), *bad, *good, "Two changes.")
    assert "private-model" not in table.prompt and [each[:5] for each in results(table)[1:5]] == ["Error"] * 4
    assert "prompts › main › content" in offer.text
    await table.click(await table.click(offer, "Approve 2"), "Reject")
    await table.command("assistant close")
    await table.exchange("Hello", "Evening")
    assert "Write in verse." in table.prompt and table.llm.requests[-1].body["temperature"] == 0.7


@on("terminal")
async def test_a_memory_schema_gains_a_type(table):
    await table.start()
    await enter(table, "assistant memory")
    debt = {"id": "debt", "label": "Debt", "tableName": "debt_table", "tableColumns": ["title", "amount"]}
    offer = await tell(table, "remember debts", patching(("add", "/schema/-", debt)), "Added.")
    assert "title, amount" in offer.text
    await table.click(offer, "Approve")
    assert "Mira's memory" in (await table.command("assistant memory")).text
    await tell(table, "and now?", calling("read_document", path="/schema"), "Debts too.")
    assert "debt_table" in results(table)[-1]
