"""/note, /system and /lore settings."""

from tests.samples import book, card
from tests.scenarios.conftest import on


async def messages(table, text="Hello"):
    await table.exchange(text, "Hi")
    return [(each["role"], each["content"]) for each in table.llm.requests[-1].body["messages"]]


async def test_a_note_goes_where_and_when_it_is_told(table):
    await table.start()
    await table.click(await table.command("note show"), "Edit")
    await table.fill("A storm is coming.")
    await table.command("note depth", depth=0)
    await table.command("note role", role="user")
    role, text = (await messages(table))[-1]
    assert role == "user" and text.endswith("A storm is coming.")

    await table.command("note position", position="before-main")
    await table.command("note role", role="system")
    await table.click(await table.command("note show"), "Interval")
    await table.fill("3")
    assert "storm" not in str(await messages(table))
    assert (await messages(table))[0][1].startswith("A storm is coming.")


async def test_the_default_note_serves_chats_that_have_none(table):
    await table.command("note default", text="It is winter.")
    await table.click(await table.command("note default", text="off"), "Undo")
    await table.start()
    assert "winter" in str(await messages(table))
    await table.command("note clear")
    assert "winter" not in str(await messages(table))
    assert "winter" in (await table.command("note reset")).text

    await table.command("note edit", text="It is spring.")
    await table.command("note depth", depth=1)
    await table.click(await table.command("note default"), "Use this chat's note")
    await table.command("chat start", card="Mira")
    shown = await table.command("note show")
    assert "spring" in shown.text and "depth 1" in shown.text
    await table.click(await table.command("note default"), "Remove")
    assert "spring" not in str(await messages(table))


@on("telegram-dm", "terminal")
async def test_the_bare_words_show_and_text_after_them_sets(table):
    await table.start()
    await table.command("note", line="Mira is tired.")
    await table.command("system", line="Answer in verse.")
    assert "Mira is tired." in (await table.command("note")).text
    assert "Reset" in (await table.command("system")).buttons
    assert "Samplers" in (await table.command("preset")).buttons
    await messages(table)
    assert "Mira is tired." in table.prompt and "Answer in verse." in table.prompt


async def test_a_chats_system_prompt_replaces_the_cards_until_it_is_reset(table):
    await table.start(card(system_prompt="Speak *softly*."))
    assert "card's" in (await table.command("system show")).text
    assert "Speak *softly*." in (await table.command("system edit")).text
    assert "chat's own" in (await table.fill("{{char}} shouts.")).text
    await messages(table)
    assert "Mira shouts." in table.prompt and "softly" not in table.prompt

    await table.command("system reset")
    await messages(table)
    assert "softly" in table.prompt and "shouts" not in table.prompt


@on("terminal")
async def test_a_system_prompt_that_the_preset_leaves_out_is_not_shown(table):
    await table.start(card(system_prompt="Speak softly."))
    await table.command("preset toggle", prompt="main", state="off")
    assert "no system prompt" in (await table.command("system show")).text
    assert "softly" not in str(await messages(table))


async def test_a_text_that_was_replaced_by_a_slip_can_be_brought_back(table):
    await table.start()
    for name, removal in (("note", "clear"), ("system", "reset")):
        kept = f"A long {name} that took some thought, and is too long for a button to hold."
        await table.command(f"{name} edit", text=kept)
        await table.click(await table.command(f"{name} edit", text="shwo"), "Undo")
        await table.click(await table.command(f"{name} {removal}"), "Undo")
        assert kept in str(await messages(table))


@on("discord-channel")
async def test_forms_do_not_overwrite_each_other(table):
    await table.start()
    for name in ("note", "system"):
        await table.command(f"{name} edit")
        form = table.interaction
        await table.command(f"{name} edit", text="First")
        table.interaction = form
        assert (await table.fill("Second")).files[0].data == b"Second"
        assert "First" in (await table.command(f"{name} show")).text


async def test_lore_settings_change_what_is_found(table):
    await table.start(card(character_book=book({"keys": ["well"], "content": "The well is dry."})))
    assert "is dry" not in str(await messages(table, "Farewell"))
    asked = await table.click(await table.command("lore settings"), "Whole words")
    await table.click(asked, "off")
    assert "is dry" in str(await messages(table, "Farewell"))
    assert "is dry" not in str(await messages(table))

    await table.click(await table.command("lore settings"), "Scan depth")
    await table.fill("10")
    assert "is dry" in str(await messages(table))
    assert "1 to 100" in (await table.command("lore settings", setting="budget", value="250")).text
    assert "Scan depth: 2" in (await table.command("lore settings", setting="scan-depth", value="default")).text
