"""Swipes, continue, stop, undo and edit."""

from tests.rig import File, Reply
from tests.samples import GREETING, card
from tests.scenarios.conftest import EVERY_ROOM, SHARED, on


@on(*EVERY_ROOM)
async def test_the_model_gets_the_swipe_that_is_shown(table):
    await table.start()
    await table.exchange("A cloak?", "The cloak is blue")
    table.llm.script("The cloak is yellow")
    await table.press("▶️")
    assert (table.story, table.latest.position) == ([GREETING, "The cloak is yellow"], "2/2")
    assert "blue" not in table.prompt

    await table.press("◀️")
    assert (table.latest.text, table.latest.position, len(table.llm.requests)) == ("The cloak is blue", "1/2", 2)
    await table.exchange("I take it", "She nods")
    assert "blue" in table.prompt and "yellow" not in table.prompt


async def test_alternate_greetings_are_swipes_and_cost_nothing(table):
    await table.start(card(alternate_greetings=["We are closed", "Wipe your boots"]))
    assert table.latest.position == "1/3"
    await table.press("▶️")
    assert (table.story, table.latest.position, table.llm.requests) == (["We are closed"], "2/3", [])


async def test_swipes_survive_a_restart(table):
    await table.start()
    await table.exchange("Hello", "One")
    table.llm.script("Two")
    await table.command("swipe", hint="be colder")
    assert "be colder" in table.prompt

    await table.until(lambda: table.has_arrows(table.latest))
    await table.restart()
    await table.press("◀️")
    assert (table.latest.text, table.latest.position) == ("One", "1/2")
    await table.exchange("Go on", "Three")
    assert "be colder" not in table.prompt


async def test_a_swipe_replaces_every_part_of_a_long_reply(table):
    await table.start()
    long = "\n\n".join(" ".join(f"w{p}x{n}" for n in range(100)) for p in range(8))
    await table.exchange("Everything, please", long)
    table.llm.script("Nothing.")
    await table.press("▶️")
    assert table.story == [GREETING, "Nothing."]
    await table.press("◀️")
    assert "\n\n".join(table.story[1:]) == long


@on(*SHARED, "discord-dm")
async def test_only_the_latest_reply_has_arrows(table):
    await table.start()
    await table.until(lambda: table.has_arrows(table.latest))
    await table.exchange("Hello", "Evening")
    greeting, reply = table.posts()
    await table.until(lambda: table.has_arrows(reply) and not table.has_arrows(greeting))

    await table.command("undo")
    await table.until(lambda: table.has_arrows(greeting))
    assert table.story == [GREETING]


async def test_stop_keeps_what_was_written_and_continue_goes_on(table):
    await table.start()
    table.llm.script(Reply("Once upon a time", stall_after=2), "a midnight dreary")
    await table.say("A tale", wait=False)
    await table.until(lambda: any("Once upon" in text for text in table.previews()))
    assert "being written" in (await table.command("swipe", wait=False)).text

    await table.command("stop")
    assert table.story[-1] == "Once upon"
    await table.until(lambda: table.llm.requests[0].disconnected)

    await table.command("continue")
    assert table.story == [GREETING, "Once upon a midnight dreary"]
    assert "Once upon" in table.prompt


async def test_undo_takes_back_the_last_exchange(table):
    await table.start()
    await table.exchange("I sit", "She nods")
    await table.exchange("I steal a spoon", "She saw")
    assert "I steal a spoon" in (await table.command("undo")).text
    assert table.story == [GREETING, "She nods"]

    await table.exchange("I pay", "She smiles")
    assert "spoon" not in table.prompt and "She saw" not in table.prompt
    assert (await table.export())[-1]["swipes"] == ["She smiles"]


async def test_the_greeting_cannot_be_undone(table):
    await table.start()
    assert "nothing to undo" in (await table.command("undo")).text
    assert table.story == [GREETING]


async def test_edit_opens_the_last_reply_in_a_form(table):
    await table.start()
    await table.exchange("Hello", "*She frowns.*")
    assert "*She frowns.*" in (await table.command("edit")).text
    await table.fill("She beams.")
    assert table.story == [GREETING, "She beams."]

    await table.exchange("Thanks", "Welcome")
    assert "She beams." in table.prompt and "frowns" not in table.prompt


async def test_any_earlier_message_can_be_edited_by_its_number(table):
    await table.start()
    await table.exchange("I order cider", "She pours")
    await table.command("edit", message="#1", text='"Go away," she says.')
    await table.command("edit", message="#2", text="I order mead")
    assert "no message" in (await table.command("edit", message="#9", text="Lost")).text

    assert table.story == ['"Go away," she says.', "She pours"]
    assert await table.stored() == ['"Go away," she says.', "I order mead", "She pours"]


@on("discord-channel", "telegram-topic")
async def test_a_message_is_edited_by_replying_to_it(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    await table.reply_with(table.posts()[0].source, "/edit We are full")
    assert table.story == ["We are full", "Evening"]


@on("discord-channel")
async def test_a_text_too_long_for_a_form_is_edited_by_file(table):
    await table.start(card(first_mes="word " * 1000))
    assert "as a file" in (await table.command("edit")).text
    await table.command("edit", file=File("new.txt", b"\xef\xbb\xbfShort\r\nnow"))
    assert table.story == ["Short\nnow"]


@on(*SHARED)
async def test_editing_ones_own_message_changes_the_story(table):
    await table.start()
    said = await table.exchange("I order cider", "She pours")
    async with table.event():
        await table.fake.edit(said, "I order mead")
    assert await table.stored() == [GREETING, "I order mead", "She pours"]


@on("discord-channel", "discord-dm")
async def test_deleting_ones_own_message_takes_it_out_of_the_story(table):
    await table.start()
    said = await table.exchange("I regret this", "She blinks")
    async with table.event():
        await table.fake.delete(said)
    assert await table.stored() == [GREETING, "She blinks"]
