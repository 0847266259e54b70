"""Deleting from a document's history."""

import json

from tests.samples import card
from tests.scenarios.conftest import on


async def edited(table, *texts):
    await table.command("card import", file=card())
    for text in texts:
        await table.command("card edit", card="Mira", field="description", text=text)


async def description(table):
    answer = await table.command("card export", card="Mira", format="json")
    return json.loads(answer.files[0].data)["data"]["description"]


async def press_twice(table, answer, label):
    return await table.click(await table.click(answer, label), label)


async def test_a_deleted_record_is_folded_into_its_neighbour(table):
    await edited(table, "One.", "Secret.", "Three.")
    await press_twice(table, await table.command("card diff", card="Mira", revision=2), "Delete this record")
    assert await description(table) == "Three."
    folded = await table.command("card diff", card="Mira", revision=3)
    assert "One." in folded.text and "Secret" not in folded.text
    assert "has been deleted" in (await table.command("card rollback", card="Mira", revision=2)).text
    await table.command("card rollback", card="Mira")
    assert await description(table) == "One."


@on("terminal")
async def test_the_latest_record_is_folded_into_the_one_before(table):
    await edited(table, "One.", "Two.")
    await press_twice(table, await table.command("card diff", card="Mira"), "Delete this record")
    assert "(1)" in (await table.command("card history", card="Mira")).text
    await table.command("card rollback", card="Mira")
    assert await description(table) == "Mira keeps an inn."


@on("terminal")
async def test_a_cleared_history_begins_again_from_the_present(table):
    await edited(table, "One.", "Two.")
    await press_twice(table, await table.command("card history", card="Mira"), "Clear the history")
    assert "is empty" in (await table.command("card history", card="Mira")).text
    await table.command("card edit", card="Mira", field="description", text="Three.")
    assert "has been deleted" in (await table.command("card rollback", card="Mira", revision=0)).text
    await table.command("card rollback", card="Mira")
    assert await description(table) == "Two."
