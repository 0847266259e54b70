"""A slip of the finger costs one press, and tells the story nothing."""

from tests.samples import GREETING, card
from tests.scenarios.conftest import SHARED, on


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
    assert "NAME [| DESCRIPTION]" in (await table.command("help", topic="persona")).text
    assert not (await table.command("chat start", card="Zebulon")).buttons

    await table.exchange("Hello", "Evening")
    await table.say("/7")
    await table.command("hide", message="2")
    await table.exchange("Well?", "Yes")
    assert "Hello" not in table.prompt and "/7" not in table.prompt


@on("terminal")
async def test_a_character_goes_by_the_name_before_the_comma_and_a_bare_persona_is_described_by_button(table):
    await table.start(name="Gloria, PA")
    await table.click(await table.command("persona new", name="Lyra"), "Describe")
    await table.fill("A wandering bard")
    await table.command("whisper", card="Gloria", text="I hid the key")
    assert "I hid the key" in table.prompt and "A wandering bard" in table.prompt
