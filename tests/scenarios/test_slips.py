"""A slip of the finger costs one press, and tells the story nothing."""

from tests.rig import File
from tests.samples import GREETING, card, png, png_card
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.senses import send


def offers(table):
    if table.platform == "terminal":
        return [table._seen(block) for block in table.room.blocks.values() if "can import" in block.plain]
    return [each for each in table.notices() if "can import" in each.text]


@on(*SHARED)
async def test_a_mistyped_whisper_is_taken_down_and_enters_no_story(table):
    await table.say("/sigh what a day")
    assert not table.notices()

    await table.start()
    typed = await table.say("/wisper Mira I hid the key")
    assert typed.deleted and "/whisper" in table.notices()[-1].text
    assert not any("hid the key" in each.text for each in table.notices() if not each.private)
    await table.say("/tell Mira I hid the key")
    assert await table.stored() == [GREETING] and not table.llm.requests


async def test_a_misspelled_name_is_put_right_by_a_button_that_keeps_the_rest(table):
    await table.command("card import", file=card("Seraphina"))
    await table.click(await table.command("chat start", card="Serafina"), "Seraphina")
    assert table.story == [GREETING]

    refusal = await table.command("whisper", card="Seraphna", text="I hid the key")
    assert not table.llm.requests
    await table.click(refusal, "Seraphina")
    assert "I hid the key" in table.prompt and "Seraphna" not in table.prompt


@on("terminal")
async def test_what_was_meant_is_named(table):
    await table.start()
    assert "Did you mean /chat start?" in (await table.command("chat strat")).text.replace("`", "")
    for typed, meant in {
        "chat new": "/chat start",
        "retry": "/swipe",
        "cancel": "/stop",
        "chat Mira": "no command",
    }.items():
        assert meant in (await table.command(typed)).text
    assert "NAME [| DESCRIPTION]" in (await table.command("help", topic="persona")).text
    assert not (await table.command("chat start", card="Zebulon")).buttons

    await table.exchange("Hello", "Evening")
    await table.say("/7")
    await table.say("/помощь")
    assert "no message #0" in (await table.command("edit", text="#0 Oh")).text
    assert "2d1" in str((await table.command("roll", dice="2д1"), await table.stored()))
    await table.command("hide", message="2")
    await table.exchange("/тяжело вздохнул/ Well?", "Yes")
    assert "вздохнул" in table.prompt
    assert "Hello" not in table.prompt and "/7" not in table.prompt and "помощь" not in table.prompt


@on("terminal")
async def test_a_character_goes_by_the_name_before_the_comma_and_a_bare_persona_is_described_by_button(table):
    await table.start(name="Gloria, PA")
    await table.click(await table.command("persona new", name="Lyra"), "Describe")
    await table.fill("A wandering bard")
    await table.command("whisper", card="Gloria", text="I hid the key")
    assert "I hid the key" in table.prompt and "A wandering bard" in table.prompt


@on("discord-dm", "telegram-dm", "terminal")
async def test_a_file_without_its_command_is_imported_by_button_and_enters_no_story(table):
    await send(table, "", png_card("Mira"), kind="document")
    await table.click(offers(table)[-1], "Import card.png")
    await table.command("chat start", card="Mira")
    for name, file in {"Tobin": card("Tobin"), "Nott": png_card("Nott")}.items():
        await send(table, "", file, kind="document")
        assert name in (await table.click(offers(table)[-1], f"Import {file.name}")).text
    assert await table.stored() == [GREETING] and not table.llm.requests


@on("discord-channel")
async def test_a_shared_room_is_offered_an_import_once_and_only_for_a_game_master(table):
    await table.start()
    for sender in (table.stranger, table.player):
        await send(table, "", card("Tobin"), by=sender)
    await send(table, "", File("view.png", png()), by=table.host)
    assert not offers(table) and len(table.llm.requests) == 1
    for _ in range(2):
        await send(table, "", card("Tobin"), by=table.host)
    assert len(offers(table)) == 1 and len(table.llm.requests) == 1


async def test_a_number_without_its_mark_edits_nothing_until_they_say_which_message(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    await table.click(await table.command("edit", text="1 Come in"), "Message #1")
    await table.click(await table.command("edit", text="2 guards look up"), "The last message")
    assert await table.stored() == ["Come in", "Hello", "2 guards look up"]


async def test_a_description_that_ran_into_a_personas_name_is_split_off_by_button(table):
    await table.start()
    assert len((await table.command("persona new", name="Ash Grey")).buttons) == 2
    await table.click(await table.command("persona new", name="Lyra Vale a bard"), "Only “Lyra Vale” is the name")
    await table.exchange("Hello", "Evening", by=table.host)
    assert (await table.export())[1]["name"] == "Lyra Vale" and "a bard" in table.prompt


@on("terminal")
async def test_a_misspelled_row_of_memory_is_guessed(table):
    await table.start()
    await table.command("memory add", type="character", name="Tobin")
    await table.click(await table.command("memory forget", row="Tobn"), "Tobin")
    assert "Tobin" not in (await table.command("memory list")).text


@on("terminal")
async def test_a_word_that_reads_as_a_command_becomes_part_of_a_note_only_when_they_say_so(table):
    await table.start()
    await table.click(await table.command("system set Be brief."), "Leave out “set”")
    await table.click(await table.command("note add more rain"), "All of it is the text")
    assert "/note depth" in (await table.command("note dpeth 2")).text
    await table.exchange("Hello", "Evening")
    assert "Be brief." in table.prompt and "set Be" not in table.prompt and "add more rain" in table.prompt
    assert "Set in winter" in (await table.command("note Set in winter")).text
