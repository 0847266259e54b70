"""What a card carries, and what a preset leaves behind when it travels."""

import pytest

from innkeep.core.chats.players import Author
from innkeep.core.formats.reading import read_file
from innkeep.core.library import assets
from innkeep.core.library.bindings import Scope, bind
from innkeep.core.library.documents import Library, NewDocument
from innkeep.core.library.fields import CARD
from innkeep.core.library.keeping import duplicate
from innkeep.core.library.revisions import edit
from innkeep.core.library.sharing import companions, copy_in, share
from innkeep.core.store.tables import Kind
from tests.documents import unzipped, zipped
from tests.samples import card_json

PRESET = {"temperature": 0.8, "reverse_proxy": "http://proxy.invalid", "proxy_password": "hush", "auth_token": "hush"}


@pytest.mark.parametrize(
    ("held", "names", "default"),
    [
        ({"presets": [{"name": "Cosy", "preset": PRESET}, 7], "defaultPresetName": "Cosy"}, ["Cosy"], "Cosy"),
        ({"name": "Cosy", "preset": PRESET}, ["Cosy"], "Cosy"),
        ("Cosy", [], "Cosy"),
        (None, [], None),
    ],
)
def test_every_shape_of_a_cards_presets_is_read_and_added_to(held, names, default):
    card = card_json(extensions={"luker": {"chat_completion_preset": held}})
    assert assets.card_presets(card) == {name: {"temperature": 0.8} for name in names}
    assert assets.default_preset_name(card) == default
    assets.add_preset(card, "Brisk", PRESET)
    assert ([*assets.card_presets(card)], assets.default_preset_name(card)) == ([*names, "Brisk"], "Brisk")


async def test_a_shared_preset_holds_no_password(db):
    library = Library(db)
    preset, _ = await library.add("owners", NewDocument(Kind.PRESET, "Cosy", PRESET))
    assert await library.whole(await share(library, preset)) == {"temperature": 0.8}


@pytest.mark.parametrize(
    "held", [{"presets": [{"name": "Cosy", "preset": PRESET}]}, {"presets": [{"preset": PRESET}]}, {"preset": PRESET}]
)
async def test_a_card_takes_no_password_to_another_space(db, held):
    library, body = Library(db), card_json(extensions={"luker": {"chat_completion_preset": held}})
    card, _ = await library.add("owners", NewDocument(Kind.CARD, "Mira", body))
    for copy in (await share(library, card), await copy_in(library, "discord:guild:1", card)):
        kept = str(await library.whole(copy))
        assert "temperature" in kept and "hush" not in kept and "proxy" not in kept
    assert await library.whole(card) == body


def test_no_second_copy_of_a_card_keeps_a_password():
    body = card_json(extensions={"luker": {"chat_completion_preset": {"name": "Cosy", "preset": PRESET}}})
    files = {"card.json": body | {"json_data": str(body)}, "assets/joy.txt": b"Joy"}
    (card,) = read_file(zipped(files), "mira.charx").documents
    assert "hush" not in str(card.body) and unzipped(card.assets) == {"assets/joy.txt": b"Joy"}


async def test_what_was_edited_out_does_not_travel_in_sillytaverns_copy_of_the_original(db):
    library, entries = Library(db), {"0": {"content": "The butler did it."}}
    body = {"entries": entries, "originalData": {"entries": [*entries.values()]}}
    book, _ = await library.add("owners", NewDocument(Kind.LOREBOOK, "Manor", body))
    await edit(library, book, Author("owners", "Ann"), lambda whole: whole["entries"]["0"].update(content="Who?"))
    book = await library.get(["owners"], Kind.LOREBOOK, book.id)
    for copy in (await share(library, book), await duplicate(library, book, "owners")):
        assert await library.whole(copy) == {"entries": {"0": {"content": "Who?"}}}


async def test_a_copy_of_a_shared_card_has_its_lore_and_a_name_of_its_own(db):
    library = Library(db)
    card, _ = await library.add("owners", NewDocument(Kind.CARD, "Mira", card_json()))
    book, _ = await library.add("owners", NewDocument(Kind.LOREBOOK, "Coast", {"entries": {}}))
    async with db.write() as session:
        await bind(session, Scope("owners", holder_id=card.id), book)
    copy = await duplicate(library, await share(library, card), "discord:guild:1")
    async with db.read() as session:
        assert (copy.name, [each.name for each in await companions(session, copy)]) == ("Mira (2)", ["Coast"])


def test_a_field_that_a_card_holds_twice_is_changed_in_both_places():
    card = card_json(creator_notes="Old") | {"description": "Old", "creatorcomment": "Old"}
    for field in ("description", "creator-notes"):
        CARD.write(card, field, "New")
    assert "Old" not in str(card) and card["data"]["description"] == "New"
