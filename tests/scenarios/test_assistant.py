"""The assistant at work on cards."""

import json

import pytest

from innkeep.bot.access import Level
from innkeep.core.search.service import Search
from tests.documents import WORLD, json_file
from tests.fake_web import FakeWeb
from tests.rig import Reply
from tests.rig.fake_discord.model import Perm
from tests.rig.search_engines import FakeDuckDuckGo
from tests.samples import card
from tests.scenarios.assisting import MIRA, at_once, calling, contents, enter, exported, fields, results, tell
from tests.scenarios.conftest import SHARED, on

RESERVED = calling("update_field", field="personality", text="Quiet and watchful.")
MAGIC = calling("add_entry", title="Magic", keys=["magic", "spell"], content="A spell costs a memory.")


@pytest.fixture
async def desk(table):
    await table.start(MIRA)
    await enter(table)
    return table


async def test_the_three_examples_from_request_to_revision(desk):
    before = await exported(desk)
    offer = await tell(desk, "make her more reserved", calling("read_card"), RESERVED, "I have toned her down.")
    assert "Loud and nosy." in results(desk)[0]
    assert all(text in offer.text for text in ("toned her down", "Personality", "Loud", "Quiet"))
    assert await exported(desk) == before
    assert "Done" in (await desk.click(offer, "Approve")).text

    offer = await tell(desk, "add an entry on the magic system, keyed on magic and spell", MAGIC, "Added.")
    assert "magic, spell" in offer.text and "A spell costs a memory." in offer.text
    await desk.click(offer, "Approve")
    assert "approved: personality" in desk.prompt

    found = await tell(desk, "is there anything on dragons?", calling("query_entries", text="dragon"), "Yes: Wyrm.")
    assert [each["title"] for each in json.loads(results(desk)[-1])["entries"]] == ["Wyrm"]
    assert "Yes: Wyrm." in found.text and "Approve" not in found.buttons

    now = await fields(desk)
    assert now["personality"] == "Quiet and watchful."
    assert now["character_book"]["entries"][-1]["keys"] == ["magic", "spell"]
    assert "(2)" in (await desk.command("card history", card="Mira")).text

    await desk.command("assistant close")
    desk.room = getattr(desk, "hall", desk.room) if desk.shared else desk.room
    await desk.exchange("I cast a spell", "She flinches")
    assert "A spell costs a memory." in desk.prompt and "reserved" not in desk.prompt
    assert await desk.stored() == ["Welcome in", "I cast a spell", "She flinches"]


async def test_a_proposal_outlives_a_restart_and_a_rejected_one_changes_no_byte(desk):
    before = await exported(desk)
    await tell(desk, "quieter, and some magic", at_once(RESERVED, MAGIC), "Two changes.")
    await desk.restart()
    assert "Rejected" in (await desk.click(await desk.command("assistant review"), "Reject all")).text
    assert await exported(desk) == before
    assert "No proposal" in (await desk.command("assistant review")).text


async def test_a_models_mistakes_are_told_and_change_nothing(desk):
    before = await exported(desk)
    said = await tell(desk, "one", calling("update_field", field="mood", txt=3), "All done!")
    assert "“update_field” failed and changed nothing" in said.text.replace("\\", "")
    said = await tell(desk, "two", calling("delete_entry", id=99), "Deleted!")
    assert "no entry with the id 99" in said.text
    said = await tell(desk, "same", calling("update_field", field="personality", text="Loud and nosy."), "Changed!")
    assert "would change nothing" in said.text
    desk.llm.responder = lambda _: MAGIC
    assert "still not done" in (await tell(desk, "three")).text
    assert "No proposal" in (await desk.command("assistant review")).text
    assert await exported(desk) == before


@on("terminal")
async def test_proposals_are_decided_singly_in_any_order(desk):
    steps = (calling("delete_entry", id=0), calling("update_entry", id=2, content="sweet", replaces="sour"), RESERVED)
    offer = await tell(desk, "tidy up", at_once(*steps), "Three changes.")
    rest = await desk.click(offer, "Approve 1")  # The ale is now second in the list.
    rest = await desk.click(rest, "Reject 2")
    await desk.click(rest, "Approve")
    assert await contents(desk) == ["The last dragon sleeps under the mill.", "The ale is sweet."]
    assert (await fields(desk))["personality"] == "Loud and nosy."


@on("terminal")
async def test_a_stale_proposal_is_refused_and_one_for_another_part_is_not(desk):
    await tell(desk, "quieter, and some magic", at_once(RESERVED, MAGIC), "Two changes.")
    await desk.command("card edit", card="Mira", field="personality", text="Grumpy.")
    done = await desk.click(await desk.command("assistant review"), "Approve all")
    assert "Not done" in done.text and "Done. Mira: add the entry" in done.text
    assert (await fields(desk))["personality"] == "Grumpy." and len(await contents(desk)) == 4


@on("telegram-dm")
async def test_a_second_thought_replaces_the_first_and_its_button(desk):
    first = await tell(desk, "add magic", MAGIC, "Added.")
    second = await tell(desk, "cheaper", calling("update_entry", id=3, content="A spell costs a coin."), "Changed.")
    assert "not waiting" in (await desk.click(first, "Approve")).text
    await desk.click(second, "Approve")
    assert (await contents(desk))[3:] == ["A spell costs a coin."]


@on("terminal")
async def test_lore_is_read_and_tried_as_the_proposals_would_leave_it(desk):
    line = calling("test_line", line="A spell on the ferryman")
    await tell(desk, "would it fire?", MAGIC, line, calling("fetch_entry", id=1), "It would.")
    tried, fetched = map(json.loads, results(desk)[1:])
    assert [(each["title"], each["key"]) for each in tried["fired"]] == [("Magic", "spell")]
    assert [*tried["nearly fired"].values()] == ["part-of-word ferry"]
    assert fetched["content"] == "The last dragon sleeps under the mill."


@on("terminal")
async def test_a_primary_lorebook_takes_the_entries_and_the_place_of_the_cards_own(desk):
    await desk.command("lore import", file=json_file("Harbour", WORLD))
    offer = await tell(desk, "use Harbour", calling("set_primary_lorebook", name="harbour"), MAGIC, "Done.")
    assert "Harbour: add the entry" in offer.text
    await desk.click(offer, "Approve all")
    await desk.command("assistant close")
    await desk.exchange("A spell, and some ale", "Hm")
    assert "A spell costs a memory." in desk.prompt and "The ale is sour." not in desk.prompt

    assert "primary lorebook: replaced" in (await desk.command("card diff", card="Mira")).text
    for bound in (False, True):  # A rollback takes the binding back, and can be rolled back in turn.
        await desk.command("card rollback", card="Mira")
        await desk.exchange("A spell, and some ale", "Hm")
        assert ("A spell costs a memory." in desk.prompt, "The ale is sour." in desk.prompt) == (bound, not bound)


async def test_a_new_card_is_made_from_a_description(table):
    await enter(table, "assistant create")
    made = calling("create_card", name="Bram", description="A smith.", greeting="Mind the sparks.")
    await tell(table, "a gruff smith", made, MAGIC, "Here he is.")
    offer = await tell(table, "quieter", RESERVED, "Quieter now.")
    assert all(text in offer.text for text in ("New card: Bram", "A smith.", "Quiet and", "A spell costs"))
    await table.click(offer, "Approve")
    await table.click(
        await tell(table, "a dwarf", calling("update_field", field="description", text="A dwarf."), "Ok"), "Approve"
    )
    bram = await fields(table, "Bram")
    assert (bram["description"], bram["personality"], bram["first_mes"]) == (
        "A dwarf.",
        "Quiet and watchful.",
        "Mind the sparks.",
    )
    assert len(bram["character_book"]["entries"]) == 1


@on("terminal")
async def test_a_built_in_card_is_copied_only_at_approval(table):
    await table.command("chat start", card="Odile")
    await enter(table)
    offer = await tell(table, "quieter, and some magic", at_once(RESERVED, MAGIC), "Two changes.")
    rest = await table.click(await table.click(offer, "Approve 1"), "Copy it here")
    await table.click(rest, "Approve")
    await table.command("assistant close")
    await table.exchange("Any magic?", "Hm")
    assert "Quiet and watchful." in table.prompt and "A spell costs a memory." in table.prompt


@on("telegram-dm")
async def test_a_long_change_is_attached_whole(desk):
    text = " ".join(f"word{number}" for number in range(700))
    await tell(desk, "longer", calling("update_field", field="scenario", text=text), "Here.")
    assert text in desk.room.replies()[-1].files[0].data.decode()


@on("terminal")
@pytest.mark.parametrize("command", ["chat start Mira", "chat resume 1"])
async def test_opening_a_story_ends_the_conversation(desk, command):
    await desk.command(command)
    await desk.exchange("Hello", "Evening")
    assert await desk.stored() == ["Welcome in", "Hello", "Evening"]


@on("discord-channel")
async def test_the_thread_is_private_and_the_story_goes_on_beside_it(desk):
    assert (desk.room.type, desk.room.members) == (12, [desk.host])
    offer = await tell(desk, "quieter", RESERVED, "Done.")
    asked = len(desk.llm.requests)
    await desk.say("Me too", by=desk.player)
    assert len(desk.llm.requests) == asked
    assert "not waiting" in (await desk.click(offer, "Approve", by=desk.player)).text
    desk.room = desk.hall
    await desk.exchange("Hello", "Evening", by=desk.host)
    assert await desk.stored() == ["Welcome in", "Hello", "Evening"]


@on("discord-channel")
async def test_rights_are_checked_on_entry_and_again_at_approval(table):
    await table.start(MIRA)
    assert "game masters" in (await table.command("assistant start", by=table.player)).text
    table.inn.access.configured[f"discord:{table.player.id}"], table.host = Level.GAME_MASTER, table.player
    await enter(table)
    offer = await tell(table, "quieter", RESERVED, "Done.")
    table.inn.access.configured[f"discord:{table.player.id}"] = Level.PLAYER
    assert "game masters" in (await table.click(offer, "Approve")).text
    assert "no longer yours" in (await tell(table, "read it to me")).text
    table.host = table.owner
    assert (await fields(table))["personality"] == "Loud and nosy."


@on("discord-channel", "telegram-group")
async def test_without_a_private_thread_it_talks_by_command(table):
    if table.platform == "discord":
        table.fake.overwrite(table.hall, table.fake.bot, deny=Perm.CREATE_PRIVATE_THREADS)
    await table.start(MIRA)
    assert "/assistant ask" in (await table.command("assistant start")).text
    table.llm.script(RESERVED, "Done.")
    offer = await table.command("assistant ask", text="make her more reserved")
    assert offer.private
    await table.click(offer, "Approve")
    await table.exchange("Hello", "Evening", by=table.host)
    assert "Quiet and watchful." in table.prompt and "reserved" not in table.prompt


@on("terminal")
async def test_a_failing_model_leaves_nothing_behind(desk):
    assert "Approve" not in (await tell(desk, "quieter", RESERVED, Reply(status=401))).buttons
    assert "No proposal" in (await desk.command("assistant review")).text


@on("terminal")
async def test_an_adult_card_keeps_its_gate(table):
    await table.command("card import", file=card(tags=["nsfw"]))
    table.inn.config.access.__dict__["adult_in_private"] = False
    assert "adult" in (await table.command("assistant start", card="Mira")).text


@on("terminal")
async def test_it_can_search_the_web(table):
    async with FakeDuckDuckGo() as engine:
        engine.results = [("Bell Rock", "https://sea.example/bell-rock", "A lighthouse off Angus")]
        table.settings["search"] = engine.config
        await table.restart()
        await table.start(MIRA)
        await enter(table)
        await tell(table, "what is Bell Rock?", calling("web_search", query="Bell Rock"), "A lighthouse.")
        assert "A lighthouse off Angus" in results(table)[0]
        engine.assert_clean()

    web = FakeWeb({})
    table.inn.plugins[Search].web = web.web()
    visits = (calling("web_visit", url=f"https://sea.example/{path}") for path in ("bell-rock", "mine", "made-up"))
    await tell(table, "read that, and https://sea.example/mine", at_once(*visits), "Hm.")
    assert [request.url.path for request in web.requests] == ["/bell-rock", "/mine"]


@on("telegram-dm")
async def test_closing_stops_the_call_that_is_under_way(desk):
    desk.llm.script(RESERVED, Reply("Never sent", stall_after=1))
    await desk.say("quieter", by=desk.host, wait=False)
    await desk.until(lambda: len(desk.llm.requests) == 2)
    await desk.command("assistant close")
    await desk.until(lambda: any("closed before" in each.text for each in desk.room.replies()))
    assert "No proposal" in (await desk.command("assistant review")).text


@on("discord-dm", "telegram-dm")
async def test_it_goes_on_listening_after_a_restart_until_its_button_is_pressed(desk):
    await desk.restart()
    said = await tell(desk, "a private thought", "Noted.")
    await desk.click(said, "Leave the assistant")
    await desk.exchange("Hello", "Evening")
    assert await desk.stored() == ["Welcome in", "Hello", "Evening"]


@on(*SHARED)
async def test_closing_in_a_shared_room_is_private_and_ends_the_conversation(desk):
    closed = await desk.command("assistant close")
    assert closed.private and closed.text == "The conversation with the assistant is over."
    assert "not talking to the assistant" in (await desk.command("assistant close")).text
