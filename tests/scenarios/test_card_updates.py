"""Importing a newer version of a card."""

import json

from tests.documents import json_file
from tests.rig import File, Reply
from tests.samples import book, card, card_json, png
from tests.scenarios.assisting import LORE, MIRA, contents, exported, fields
from tests.scenarios.conftest import on

MERGE, REPLACE, KEEP = "Update, merging lore", "Update, replacing lore", "Update, keeping my lore"
FERRY, WYRM, ALE = LORE["entries"]
MILL = {"comment": "Mill", "keys": ["mill"], "content": "The mill is haunted."}


def version(*entries, **changed):
    """The author renumbers every time."""
    numbered = [entry | {"id": number} for number, entry in enumerate(entries)]
    return card(**{"personality": "Loud and nosy.", "character_book": book(*numbered)} | changed)


def deciding(*decisions):
    return json.dumps({"decisions": [{"item": number} | each for number, each in enumerate(decisions, 1)]})


async def rewrite(table, entry, text):
    await table.command("lore edit", book="Mira", entry=entry, field="content", text=text)


async def offered(table, file, way):
    return await table.click(await table.command("card import", file=file), way)


async def test_a_merge_keeps_edits_and_chats_and_asks_no_model(table):
    await table.start(MIRA)
    await rewrite(table, "Ale", "The ale is free.")
    await table.command("card edit", card="Mira", field="personality", text="Quiet.")
    newer = version(MILL, ALE, FERRY | {"content": "The ferry leaves at dusk."}, scenario="A storm.")
    offer = await offered(table, newer, MERGE)
    assert "1 added, 1 changed, 1 deleted" in offer.text and not table.llm.requests
    await table.click(offer, "Approve")
    assert await contents(table) == ["The ferry leaves at dusk.", "The ale is free.", "The mill is haunted."]
    assert "Mira (2)" not in (await table.command("card list")).text
    await table.exchange("To the mill", "Careful")
    assert all(text in table.prompt for text in ("Quiet.", "A storm.", "The mill is haunted.", "Welcome in"))


@on("terminal")
async def test_doing_nothing_or_rejecting_leaves_both_cards(table):
    assert (await table.command("card import", file=MIRA)).buttons == ["Start a chat with Mira"]
    before = await exported(table)
    await table.click(await offered(table, version(MILL), REPLACE), "Reject")
    assert await exported(table) == before
    assert len((await fields(table, "Mira (2)"))["character_book"]["entries"]) == 1


@on("terminal")
async def test_replace_and_keep_and_the_updates_after_them(table):
    await table.start(MIRA)
    await rewrite(table, "Ale", "The ale is free.")
    await table.click(await offered(table, version(ALE, MILL, scenario="A storm."), KEEP), "Approve")
    assert (await fields(table))["scenario"] == "A storm." and len(await contents(table)) == 3
    await table.click(await offered(table, version(ALE, MILL, scenario="A calm."), MERGE), "Approve")
    assert await contents(table) == ["The ale is free.", "The mill is haunted."]
    await table.click(await offered(table, version(ALE, scenario="A calm."), REPLACE), "Approve")
    assert await contents(table) == ["The ale is sour."]
    assert (await fields(table))["scenario"] == "A calm." and not table.llm.requests


@on("terminal")
async def test_an_update_is_one_revision_that_rolls_back_and_can_be_made_again(table):
    await table.start(MIRA)
    before = await fields(table)
    newer = File("new.png", png(chara=card_json(personality="Shy.", character_book=book(MILL))))
    offer = await offered(table, newer, MERGE)
    assert "picture: replaced" in offer.text
    await table.click(offer, "Approve")
    assert "Shy." in (await table.command("card diff", card="Mira")).text
    await table.command("card rollback", card="Mira")
    assert await fields(table) == before
    await table.click(await table.command("card update", file=newer, card="Mira", lorebook="merge"), "Approve")
    assert await contents(table) == ["The mill is haunted."]


async def test_the_model_settles_only_the_real_conflict(table):
    await table.start(MIRA)
    await rewrite(table, "Ale", "The ale is free.")
    table.llm.script(deciding({"take": "blend", "text": "The ale is free and warm.", "why": "Both can hold."}))
    offer = await offered(table, version(FERRY, WYRM, ALE | {"content": "The ale is warm."}, MILL), MERGE)
    assert "The ale is sour." in table.prompt and "haunted" not in table.prompt and "Both can hold." in offer.text
    await table.click(offer, "Approve")
    assert (await contents(table))[2:] == ["The ale is free and warm.", "The mill is haunted."]


@on("terminal")
async def test_without_a_model_the_keepers_side_of_a_conflict_stands(table):
    await table.start(MIRA)
    await table.command("card edit", card="Mira", field="personality", text="Quiet.")
    table.llm.script(Reply(status=401))
    offer = await offered(table, version(FERRY, WYRM, ALE, MILL, personality="Shy."), MERGE)
    assert "could not be asked" in offer.text
    await table.click(offer, "Approve")
    assert (await fields(table))["personality"] == "Quiet." and len(await contents(table)) == 4


@on("terminal")
async def test_a_book_from_sillytavern_is_analysed_whole_and_stays_bound(table):
    own = {"4": {"uid": 4, "comment": "Ale", "key": ["ale"], "content": "The ale is free."}}
    own["5"] = {"uid": 5, "comment": "Cat", "key": ["cat"], "content": "The cat bites."}
    await table.command("lore import", file=json_file("Inn", {"entries": own}))
    await table.start(card(personality="Loud and nosy.", character_book=LORE, extensions={"world": "Inn"}))
    table.llm.script(deciding({"take": "mine"}, {"take": "mine"}, {"take": "newer"}))
    offer = await offered(table, version(ALE, MILL, extensions={"world": "Inn v2"}), MERGE)
    assert all(text in table.prompt for text in ("The ale is free.", "The cat bites.", "The mill is haunted."))
    await table.click(offer, "Approve")
    await table.exchange("Ale for the cat at the mill", "Hm")
    assert all(text in table.prompt for text in ("The ale is free.", "The cat bites.", "The mill is haunted."))

    asked = len(table.llm.requests)  # From now on, what the author published is known.
    await table.click(await offered(table, version(ALE, MILL | {"content": "The mill burned."}), MERGE), "Approve")
    assert len(table.llm.requests) == asked
    await table.exchange("Ale at the mill", "Hm")
    assert "The mill burned." in table.prompt and "The ale is free." in table.prompt


async def test_on_request_the_model_weighs_everything_with_instructions(table):
    await table.start(MIRA)
    await offered(table, version(FERRY, ALE, MILL), "Let the assistant compare")
    table.llm.script(deciding({"take": "mine"}, {"take": "newer"}))
    offer = await table.fill("Never drop the dragon")
    assert "Never drop the dragon" in table.prompt
    await table.click(offer, "Approve")
    assert await contents(table) == [each["content"] for each in (FERRY, WYRM, ALE, MILL)]


@on("terminal")
async def test_an_update_that_an_edit_has_overtaken_changes_nothing(table):
    await table.start(MIRA)
    await offered(table, version(MILL, scenario="A storm."), REPLACE)
    await rewrite(table, "Ale", "The ale is free.")
    before = await exported(table)
    assert "Not done" in (await table.click(await table.command("assistant review"), "Approve")).text
    assert await exported(table) == before


@on("terminal")
async def test_the_history_names_every_entry_that_came_or_went(table):
    await table.start(MIRA)
    cat = {"comment": "Cat", "keys": ["cat"], "content": "The cat bites."}
    await table.click(await offered(table, version(ALE, MILL, cat), MERGE), "Approve")
    assert (
        "delete the entry “Ferry”, delete the entry “Wyrm”" in (await table.command("card history", card="Mira")).text
    )
    assert (await table.command("card diff", card="Mira")).text.splitlines()[1:5] == [
        "• delete the entry “Ferry”: [-The ferry leaves at dawn.-]",
        "• delete the entry “Wyrm”: [-The last dragon sleeps under the mill.-]",
        "• add the entry “Mill”: {+The mill is haunted.+}",
        "• add the entry “Cat”: {+The cat bites.+}",
    ]


async def test_an_update_that_was_asked_for_shows_its_changes_at_once(table):
    await table.start(MIRA)
    proposal = await table.command("card update", file=version(MILL, scenario="A storm."))
    assert "A storm." in proposal.text and {"Approve", REPLACE, KEEP} <= set(proposal.buttons)
    await table.click(await table.click(proposal, KEEP), "Approve")
    assert (await fields(table))["scenario"] == "A storm." and len(await contents(table)) == 3
