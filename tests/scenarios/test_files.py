import json

from innkeep.core.formats.reading import read_file
from tests.documents import PERSONAS, PRESET, SCRIPT, WORLD, charx_files, encoded, json_file, photo, unzipped, zipped
from tests.fake_web import FakeWeb
from tests.rig import File
from tests.samples import GREETING, book, card, card_json, png
from tests.scenarios.conftest import SHARED, on


async def exported(table, command, **options):
    return json.loads((await table.command(command, **options)).files[0].data)


async def test_any_file_lands_in_its_place_and_comes_out_as_it_went_in(table):
    scripts = [SCRIPT, SCRIPT | {"scriptName": "Ale"}]
    assert "with 1 entry" in (await table.command("card import", file=json_file("Harbour", WORLD))).text
    await table.command("lore import", file=json_file("Terse", PRESET))
    await table.command("preset import", file=json_file("scripts", scripts))
    await table.command("regex import", file=json_file("backup", PERSONAS))
    assert await exported(table, "lore export", book="Harbour") == WORLD
    assert await exported(table, "preset export", preset="Terse") == PRESET
    assert await exported(table, "regex export") == scripts
    assert await exported(table, "regex export", script="Tea") == SCRIPT
    assert await exported(table, "persona export") == PERSONAS
    assert "here already" in (await table.command("lore import", file=json_file("Harbour", WORLD))).text


async def test_a_card_comes_out_in_each_format_with_its_assets(table):
    files = charx_files()
    await table.command("card import", file=File("mira.jpg", photo() + zipped(files)))
    assert await exported(table, "card export", card="Mira", format="json") == files["card.json"]
    (picture,) = (await table.command("card export", card="Mira")).files
    assert picture.name == "Mira.png" and read_file(picture.data, "a").documents[0].body == files["card.json"]
    (archive,) = (await table.command("card export", card="Mira", format="charx")).files
    assert unzipped(archive.data)["assets/joy.webp"] == files["assets/joy.webp"]


async def test_the_receipt_lists_lore_scripts_repairs_and_what_will_not_run(table):
    extensions = {"regex_scripts": [SCRIPT], "tavern_helper": {"scripts": ["alert(1)"]}}
    body = card_json(
        tags="cosy", extensions=extensions, character_book=book({"keys": ["ferry"], "content": "At dawn."})
    )
    receipt = await table.command("card import", file=File("mira.png", png(chara=body, compress=True)))
    for part in ("1 lore entry", "1 regex script", "“tags” was a single text", "never run: tavern"):
        assert part in receipt.text
    await table.click(receipt, "Start a chat with Mira")
    assert table.story == [GREETING]


async def test_a_card_and_the_book_that_it_names_are_joined_in_either_order(table):
    wanted = await table.command("card import", file=card(extensions={"world": "harbour"}))
    await table.command("lore import", file=json_file("Harbour", WORLD | {"name": "Another name inside"}))
    joined = await table.command("card import", file=card("Odo", extensions={"world": "Harbour"}))
    assert "not here" in wanted.text and "goes with it" in joined.text
    for name in ("Mira", "Odo"):
        await table.command("chat start", card=name)
        await table.exchange("When is the ferry?", "Soon.")
        assert "The ferry leaves at dawn." in table.prompt


async def test_the_receipts_buttons_put_a_book_and_a_preset_to_use_and_a_proxy_changes_nothing(table):
    await table.start()
    proxy = {"reverse_proxy": "https://proxy.invalid/v1", "proxy_password": "hunter2"}
    await table.click(await table.command("lore import", file=json_file("Harbour", WORLD)), "Use Harbour in this chat")
    await table.exchange("When is the ferry?", "Soon.")
    assert "The ferry leaves at dawn." in table.prompt
    receipt = await table.command("preset import", file=json_file("Terse", PRESET | proxy))
    await table.click(receipt, "Use Terse in this chat")
    await table.exchange("And then?", "Home.")
    assert "Write tersely." in table.prompt and "were emptied" in receipt.text
    assert await exported(table, "preset export", preset="Terse") == PRESET | dict.fromkeys(proxy, "")
    assert not table.on_disk("hunter2")


async def test_a_link_is_imported_and_a_page_gets_advice(table, monkeypatch):
    fake = FakeWeb({"cards.example/Harbour.json": encoded(WORLD), "cards.example/": b"<html>"})
    monkeypatch.setattr("innkeep.bot.commands.files.WEB", fake.web())
    assert "Harbour" in (await table.command("lore import", link="https://cards.example/Harbour.json")).text
    assert "attach it" in (await table.command("card import", link="https://cards.example/")).text
    assert "a file or a link" in (await table.command("card import")).text


async def test_a_chat_is_imported_from_a_link(table, monkeypatch):
    log = b"\n".join(map(encoded, [{"character_name": "Gone"}, {"name": "Gone", "mes": "Long ago."}]))
    monkeypatch.setattr("innkeep.bot.commands.files.WEB", FakeWeb({"chats.example/old.jsonl": log}).web())
    await table.command("card import", file=card("Old Mira"))
    for source in ({"link": "https://chats.example/old.jsonl"}, {"file": File("old.jsonl", log)}):
        assert "“Nobody”" in (await table.command("chat import", **source, card="Nobody")).text
        assert "Old Mira" in (await table.command("chat import", **source, card="Old Mira")).text
        assert await table.stored() == ["Long ago."]
    assert "a file or a link" in (await table.command("chat import")).text


@on("terminal")
async def test_a_link_to_this_machine_is_refused(table):
    assert "private address" in (await table.command("card import", link=table.llm.api_url + "/models")).text


async def test_a_failure_names_the_file_the_field_and_the_fix(table):
    refusal = await table.command("card import", file=json_file("mira", card_json(description=["a"])))
    assert all(part in refusal.text for part in ("mira.json", "“description”", "send the file again"))
    assert "as a file, not as a photo" in (await table.command("card import", file=File("a.jpg", photo()))).text
    backup = File("all.zip", zipped({"characters/a.png": png()}))
    assert "innkeep import" in (await table.command("card import", file=backup)).text


async def test_a_card_sent_as_a_chat_is_shelved(table):
    assert "Start a chat with Mira" in (await table.command("chat import", file=card())).buttons


async def test_a_chat_sent_as_a_card_is_continued(table):
    await table.command("card import", file=card())
    lines = [{"character_name": "Mira", "chat_metadata": {}}, {"name": "Mira", "is_user": False, "mes": "Long ago."}]
    await table.command("card import", file=File("old.jsonl", b"\n".join(map(encoded, lines))))
    assert await table.stored() == ["Long ago."]


@on(*SHARED)
async def test_a_player_imports_for_themselves_and_exports_nothing_of_the_rooms(table):
    await table.command("card import", file=card())
    await table.command("regex import", file=json_file("tea", SCRIPT))
    assert not (await table.command("card export", by=table.player, card="Mira")).files
    assert not (await table.command("regex export", by=table.player)).files
    receipt = await table.command("persona import", by=table.player, file=card("Odo"))
    assert "your own library" in receipt.text and "Odo" not in (await table.command("card list")).text
    await table.command("persona import", by=table.player, file=json_file("backup", PERSONAS))
    assert not (await table.command("persona export", by=table.friend)).files
    assert await exported(table, "persona export", by=table.player) == PERSONAS
