"""Managing cards, lorebooks, personas and scripts from chat."""

import pytest
from sqlalchemy import select

from innkeep.core.library.documents import NewDocument
from innkeep.core.store.tables import Document, Kind
from tests.rig import File
from tests.samples import book, card, card_json, png
from tests.scenarios.conftest import on

LUKER = {
    "dedicated_personas": [{"avatar": "guest.png", "name": "Courier", "description": "Soaked to the bone."}],
    "chat_completion_preset": {
        "presets": [{"name": "Cosy", "preset": {"temperature": 0.35, "reverse_proxy": "http://proxy.invalid"}}],
        "defaultPresetName": "Cosy",
    },
}


async def stored(table, kind, name):
    library = table.inn.library
    return await library.whole(await library.named(await spaces_of(table), kind, name))


async def spaces_of(table):
    async with table.inn.db.read() as session:
        return [*await session.scalars(select(Document.space).distinct())]


async def test_a_card_is_made_edited_and_rolled_back(table):
    await table.command("card new", name="Wren")
    fields = await table.command("card edit", card="Wren")
    await table.click(fields, "Description")
    await table.fill("Wren mends nets")
    await table.command("card edit", card="Wren", field="description", text="Wren mends sails")
    await table.command("chat start", card="Wren")
    await table.exchange("Hello", "Hm")
    assert "Wren mends sails" in table.prompt

    diff = await table.click(await table.command("card history", card="Wren"), "Show change 2")
    assert "nets" in diff.text and "sails" in diff.text
    await table.click(diff, "Roll back to revision 1")
    await table.exchange("Hello again", "Hm")
    assert "Wren mends nets" in table.prompt


async def test_a_renamed_card_keeps_its_chat_and_a_copy_is_its_own(table):
    await table.start()
    await table.command("card copy", card="Mira")
    assert "taken" in (await table.command("card rename", card="Mira", name="Mira (2)")).text
    await table.command("card rename", card="Mira", name="Mara Vale")
    await table.exchange("Hello", "Evening")
    assert (await table.export())[-1]["name"] == "Mara Vale"
    assert (await stored(table, Kind.CARD, "Mira (2)"))["data"]["name"] == "Mira"


async def test_a_deleted_cards_story_is_kept_and_can_go_on_with_another(table):
    await table.start()
    await table.exchange("I order cider", "She pours")
    question = await table.command("card delete", card="Mira")
    assert "one chat is kept" in question.text
    await table.click(question, "Delete")
    assert "Mira" not in (await table.command("card list")).text
    assert (await table.stored())[-1] == "She pours"

    await table.command("chat resume", chat="#1", card="Odile")
    await table.exchange("Thanks", "Welcome")
    assert "I order cider" in table.prompt


async def test_cards_are_found_by_name_or_tag_over_several_pages(table):
    await table.start()
    (space,) = set(await spaces_of(table)) - {"builtin"}
    news = [NewDocument(Kind.CARD, f"Sailor {n}", card_json(f"Sailor {n}", tags=["Морские Истории"])) for n in range(9)]
    await table.inn.library.add_many(space, news)
    found = await table.command("card search", text="морские истории")
    assert "Sailor 0" in found.text and "Mira" not in found.text
    assert "Sailor 8" in (await table.click(found, "More ›")).text
    assert "Mira" in (await table.command("card search", text="IRA")).text


async def test_a_card_shows_its_picture_without_saving_it(table):
    await table.start()
    await table.command("card avatar", file=File("face.png", png()), card="Mira")
    shown = await table.command("card show", card="Mira")
    assert "Tokens" in shown.text and len(shown.files) == (table.platform != "terminal")
    assert not (table.folder / "avatar.png").exists()


@on("discord-channel")
async def test_two_people_editing_at_once_are_told(table):
    await table.start()
    await table.command("card edit", card="Mira", field="description")
    form = table.interaction
    await table.command("card edit", card="Mira", field="description", text="The first to be saved")
    table.interaction = form
    refusal = await table.fill("The second")
    assert "in the meantime" in refusal.text and "The second" in refusal.text
    assert (await stored(table, Kind.CARD, "Mira"))["data"]["description"] == "The first to be saved"


@on("discord-channel")
async def test_a_text_too_long_for_a_form_comes_as_a_file(table):
    await table.start(card(description="Long. " * 900))
    assert "as a file" in (await table.command("card edit", card="Mira", field="description")).text
    file = File("new.txt", "Первая\r\n\r\nstrophe\r\n".encode("utf-8-sig"))
    await table.command("card edit", card="Mira", field="description", file=file)
    assert (await stored(table, Kind.CARD, "Mira"))["data"]["description"] == "Первая\n\nstrophe"


async def test_a_lorebook_is_written_bound_and_unbound(table):
    await table.start()
    await table.command("lore new", name="Old Coast")
    await table.command("lore add", book="Old Coast")
    await table.fill("wreck, reef", "The Gull sank here", "The Gull")
    await table.command("lore bind", book="Old Coast")
    await table.exchange("What of the wreck", "Hush")
    assert "The Gull sank here" in table.prompt

    await table.command("lore edit", book="Old Coast", entry="The Gull", field="content", text="The Gull burned")
    assert "The Gull burned" in (await table.command("lore search", text="REEF")).text
    await table.command("lore unbind", book="Old Coast")
    await table.exchange("The wreck, I said", "Hush")
    assert "The Gull" not in table.prompt

    await table.command("lore bind", book="Old Coast", card="Mira")
    assert "in use for Mira" in (await table.command("lore list")).text
    await table.exchange("The wreck", "Hush")
    assert "The Gull burned" in table.prompt


async def test_the_book_inside_a_card_is_edited_in_its_own_spelling(table):
    await table.start(
        card(character_book=book({"keys": ["well"], "content": "Dry"}, {"keys": ["mill"], "content": "Old"}))
    )
    entry = await table.command("lore edit", book="Mira", entry="mill")
    await table.click(await table.click(entry, "Position"), "at-depth")
    await table.click(await table.command("lore remove", book="Mira", entry="well"), "Remove")
    await table.command("lore add", book="Mira")
    await table.fill("/a{1,2}/i, ale", "Brown", "Ale")

    mill, ale = (await stored(table, Kind.CARD, "Mira"))["data"]["character_book"]["entries"]
    assert (mill["content"], mill["extensions"]) == ("Old", {"position": 4})
    assert (ale["keys"], ale["enabled"]) == (["/a{1,2}/i", "ale"], True)


@on("terminal")
async def test_a_built_in_card_is_changed_by_way_of_a_copy_that_takes_its_place(table):
    await table.command("chat start", card="Odile")
    assert "cannot be changed or deleted" in (await table.command("card delete", card="Odile")).text
    text = "A storm has closed the pass, and nobody will leave the inn until the morning comes"
    await table.click(await table.command("card edit", card="Odile", field="scenario", text=text), "Copy it here")
    await table.exchange("Hello", "Evening")
    assert text in table.prompt
    assert text not in str(await table.inn.library.whole(table.inn.built_in.card))


@on("terminal")
@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("lore bind Coast Nobody", "no card"),
        ("lore edit Coast 7", "no entry"),
        ("lore edit Coast 0 probability 101", "from 0 to 100"),
        ("lore edit Coast 0 position aside", "not one of"),
        ("lore rollback Coast 9", "from 0 to 1"),
        ("lore new Coast", "taken"),
        ("chat list Nobody", "no card"),
        ("note clear skies ahead", "nothing was done"),
        ("card history Odile", "no history"),
    ],
)
async def test_a_mistake_is_named(table, line, error):
    await table.command("lore new Coast")
    await table.command("lore add Coast reef | Sharp")
    assert error in (await table.command(line)).text


async def test_a_persona_bound_to_a_character_is_worn_in_its_chats_only(table):
    await table.command("card import", file=card("Mira"))
    await table.command("persona new", name="Ash")
    await table.command("persona off")
    await table.command("persona edit", persona="Ash", field="description", text="Ash limps")
    await table.command("persona bind", persona="Ash", card="Mira")
    for name, worn in (("Mira", True), ("Odile", False)):
        await table.command("chat start", card=name)
        await table.exchange("Hello", "Evening", by=table.host)
        assert ("Ash limps" in table.prompt) is worn
    await table.click(await table.command("persona delete", persona="Ash"), "Delete")
    assert "no personas" in (await table.command("persona list")).text


async def test_a_cards_persona_and_preset_belong_to_its_chats_alone(table):
    await table.start(card(extensions={"luker": LUKER}))
    await table.click(await table.command("persona list"), "Play as Courier")
    await table.exchange("Hello", "Evening", by=table.host)
    assert "Soaked to the bone" in table.prompt and table.llm.requests[-1].body["temperature"] == 0.35

    await table.command("chat start", card="Odile")
    assert "Courier" not in (await table.command("persona list")).text
    assert "no persona" in (await table.command("persona use", persona="Courier")).text
    await table.exchange("Hello", "Evening", by=table.host)
    assert "Soaked" not in table.prompt and table.llm.requests[-1].body.get("temperature") != 0.35


@on("discord-channel", "terminal")
async def test_personas_and_presets_go_into_a_card_under_lukers_keys(table):
    await table.start()
    await table.command("persona new", name="Ash")
    await table.command("card attach", card="Mira", persona="Ash", preset="Innkeep")
    await table.click(await table.command("card detach", card="Mira"), "Ash")
    luker = (await stored(table, Kind.CARD, "Mira"))["data"]["extensions"]["luker"]
    assert (luker["dedicated_personas"], luker["chat_completion_preset"]["defaultPresetName"]) == ([], "Innkeep")


async def test_scripts_are_turned_on_and_off(table):
    script = {
        "scriptName": "Tea",
        "findRegex": "/cider/g",
        "replaceString": "tea",
        "placement": [1],
        "promptOnly": True,
    }
    await table.start(card(extensions={"regex_scripts": [script]}))
    (space,) = set(await spaces_of(table)) - {"builtin"}
    own = script | {"scriptName": "Cups", "findRegex": "/jug/g", "replaceString": "cup", "disabled": True}
    await table.inn.library.add(space, NewDocument(Kind.REGEX, "Cups", own))
    await table.click(await table.command("regex list"), "Turn off Tea")
    await table.command("regex on", script="Cups")
    await table.exchange("A jug of cider", "Here")
    assert "A cup of cider" in table.prompt


@on("terminal")
async def test_help_is_one_screen_and_explains_a_group_on_request(table):
    assert len((await table.command("help")).text.splitlines()) < 24
    assert "/lore bind BOOK [CARD] [TO]" in (await table.command("help lore")).text
