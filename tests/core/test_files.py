import base64
import copy
import json
import zlib
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from innkeep.bot.cli.inspect import describe
from innkeep.core.formats import png as chunks
from innkeep.core.formats.cards import card_view
from innkeep.core.formats.contents import Holds, Stored
from innkeep.core.formats.decoding import write_json
from innkeep.core.formats.lorebooks import WorldInfo
from innkeep.core.formats.pictures import read_picture
from innkeep.core.formats.presets import Preset
from innkeep.core.formats.reading import read_file
from innkeep.core.formats.writing import write_bundle, write_file
from innkeep.errors import UserError
from tests.documents import (
    PERSONAS,
    PRESET,
    SCRIPT,
    WORLD,
    charx_files,
    chunk,
    encoded,
    photo,
    png_ending_in,
    unzipped,
    zipped,
)
from tests.samples import book, card_json, png

CARD = card_json("Мира")
TEXT = base64.b64encode(encoded(CARD))
INSTRUCT = {"name": "Plain", "input_sequence": "\n### In: ", "output_sequence": " \r\n"}
CONTEXT = {"name": "Plain", "story_string": "{{description}}"}
SYSPROMPT = {"name": "Terse", "content": "Be brief."}
REASONING = {"name": "Think", "prefix": "<think>", "suffix": "</think>", "separator": ""}
SAMPLERS = {"temp": 1, "top_k": 0, "top_p": 1, "rep_pen": 1.1}
ENTRY = {"keys": ["ferry"], "content": "At dawn.", "enabled": True, "insertion_order": 5}
FOREIGN_BOOKS = [
    {"entries": [ENTRY]},
    {"spec": "lorebook_v3", "data": {"entries": [ENTRY]}},
    {
        "lorebookVersion": 5,
        "entries": [{"keys": ["ferry"], "text": "At dawn.", "contextConfig": {"budgetPriority": 5}}],
    },
    {"kind": "memory", "entries": [{"keywords": ["ferry"], "entry": "At dawn.", "weight": 5, "enabled": True}]},
    {"type": "risu", "data": [{"key": "ferry, ", "content": "At dawn.", "insertorder": 5}]},
]
PYGMALION = {"char_name": "Mira", "char_persona": "Keeps an inn.", "char_greeting": "Hi {{user}}"}
AGNAI = {
    "name": "Mira",
    "persona": {"kind": "text", "attributes": {"text": ["Keeps an inn."]}},
    "greeting": "Hi {{user}}",
}
BYAF = {
    "manifest.json": {"characters": ["c/m.json"], "scenarios": ["1.json", "2.json"]},
    "c/m.json": {
        "name": "Mira",
        "persona": "Keeps an inn.",
        "isNSFW": True,
        "loreItems": [{"key": "ferry, boat", "value": "{character} rows it."}],
        "images": [{"path": "images/a.jpg"}],
    },
    "c/images/a.jpg": photo(),
    "1.json": {"firstMessages": [{"text": "Hi {user}"}]},
    "2.json": {"firstMessages": [{"text": "Back again?"}]},
}


def first(data, name="file.bin"):
    return read_file(data if isinstance(data, bytes) else encoded(data), name).documents[0]


def stored(found, **changes):
    return replace(Stored(found.kind, found.name, found.body, found.image, found.source, found.assets), **changes)


def remarks(data):
    contents = read_file(data if isinstance(data, bytes) else encoded(data), "file")
    return {each.key for each in contents.repairs + contents.unused}


@pytest.mark.parametrize(
    "texts",
    [
        [chunk(b"tEXt", b"chara\0" + TEXT)],
        [chunk(b"tEXt", b"CCV3\0" + TEXT.rstrip(b"="))],
        [chunk(b"zTXt", b"chara\0\0" + zlib.compress(TEXT))],
        [chunk(b"iTXt", b"chara\0\0\0en\0card\0" + TEXT)],
        [chunk(b"iTXt", b"chara\0\1\0\0\0" + zlib.compress(TEXT))],
        [chunk(b"tEXt", b"chara\0" + json.dumps(CARD, ensure_ascii=False).encode())],
        [chunk(b"tEXt", b"chara\0" + TEXT), chunk(b"tEXt", b"chara\0" + encoded(card_json("Second")))],
        [chunk(b"tEXt", b"ccv3\0" + TEXT[:30]), chunk(b"tEXt", b"chara\0" + TEXT)],
    ],
    ids=["late", "unpadded", "zTXt", "iTXt", "packed iTXt", "unencoded", "twice", "one damaged"],
)
def test_every_variety_of_chunk_is_read_and_none_is_stored_in_the_picture(texts):
    found = first(png_ending_in(*texts))
    assert (found.body, found.image) == (CARD, png())


@pytest.mark.parametrize("comment", [encoded(CARD), ",".join(map(str, encoded(CARD))).encode()], ids=["json", "bytes"])
def test_an_old_webp_card_is_read(comment):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.UserComment] = b"ASCII\0\0\0" + comment
    found = first(photo("WEBP", exif=exif))
    assert found.body == CARD and found.image.startswith(chunks.SIGNATURE) and b"ASCII" not in found.image


@pytest.mark.parametrize(
    "data",
    [PYGMALION, AGNAI, b"name: Mira\r\ncontext: Keeps an inn.\r\n\r\ngreeting: |-\r\n  Hi {{user}}\r\n", zipped(BYAF)],
    ids=["pygmalion", "agnai", "yaml", "byaf"],
)
def test_other_tools_cards_become_v2(data):
    found = first(data)
    card = card_view(found.body)
    assert (card.name, card.description, card.first_mes) == ("Mira", "Keeps an inn.", "Hi {{user}}")
    assert found.body["spec"] == "chara_card_v2" and "file-converted-card" in remarks(data)


def test_a_byaf_brings_its_greetings_lore_portrait_and_adult_mark():
    found = first(zipped(BYAF))
    card = card_view(found.body)
    (entry,) = card.character_book.entries
    assert (card.alternate_greetings, card.tags) == (("Back again?",), ("nsfw",)) and found.avatar
    assert (entry.keys, entry.content, entry.disabled) == (("ferry", "boat"), "{{char}} rows it.", False)


@pytest.mark.parametrize("body", FOREIGN_BOOKS)
def test_other_tools_lorebooks_become_world_info(body):
    found = first(body, "Harbour v1.2.lorebook")
    (entry,) = WorldInfo.model_validate(found.body).entries
    assert (found.name, list(found.body["entries"])) == ("Harbour v1.2", ["0"])
    assert (entry.keys, entry.content, entry.order, entry.disabled) == (("ferry",), "At dawn.", 5, False)
    assert first(write_file(stored(found)).data).body == found.body


def test_a_novelai_lorebook_is_found_in_a_png():
    assert first(png(naidata=FOREIGN_BOOKS[2])).counts == {"entries": 1}


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (card_json(spec="v1", odd=1), "card"),
        (card_json(spec="v3", odd=1, character_book=None, tags="a, b") | {"name": "Stale"}, "card"),
        (WORLD, "lorebook"),
        (PRESET, "chat_preset"),
        (SAMPLERS, "text_preset"),
        (INSTRUCT, "instruct"),
        (CONTEXT, "context"),
        (SYSPROMPT, "sysprompt"),
        (REASONING, "reasoning"),
        (SCRIPT, "regex"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sillytaverns_files_are_known_by_content_and_come_out_as_they_went_in(body, kind, encoding):
    data = f"\r\n{json.dumps(body, indent=2)}\n\n".replace("\n", "\r\n").encode(encoding)
    assert describe(data, "misleading.png")["kind"] == kind
    assert json.loads(write_file(stored(first(data)), "json").data) == body
    assert first(write_file(stored(first(data))).data).body == body


@pytest.mark.parametrize("body", [PERSONAS | {"odd": 1}, [SCRIPT, SCRIPT | {"scriptName": "Coffee"}]])
def test_a_file_of_several_comes_out_as_it_went_in(body):
    documents = read_file(encoded(body), "file").documents
    assert len(documents) == 2 and json.loads(write_bundle([*map(stored, documents)]).data) == body


def test_a_master_export_gives_each_of_its_parts():
    parts = dict(preset=SAMPLERS, instruct=INSTRUCT, context=CONTEXT, sysprompt=SYSPROMPT, reasoning=REASONING)
    assert {each.kind: each.body for each in read_file(encoded(parts), "All.json").documents} == parts


def test_a_prompts_only_export_becomes_a_preset():
    data = {"prompts": PRESET["prompts"], "prompt_order": [{"identifier": "main", "enabled": True}]}
    preset = Preset.model_validate(first({"version": 1, "type": "full", "data": data}).body)
    assert [prompt.content for prompt in preset.enabled_prompts] == ["Write tersely."]


def test_chats_and_backups_are_only_recognised():
    lines = [{"chat_metadata": {}, "character_name": "Mira"}, {"name": "Mira", "mes": "Hi"}]
    facts = describe(b"\n".join(map(encoded, lines)), "chat")
    assert (facts["kind"], facts["name"], facts["messages"]) == ("chat", "Mira", 1)
    assert read_file(zipped({"data/me/characters/a.png": png()}), "b.zip").holds is Holds.BACKUP


@pytest.mark.parametrize("front", [b"", photo()], ids=["plain", "behind a JPEG"])
def test_a_charx_comes_out_with_its_assets_even_by_way_of_png(front):
    files = charx_files()
    found = first(front + zipped(files))
    for card in (found, first(write_file(stored(found), "png").data)):
        out = unzipped(write_file(stored(card), "charx").data)
        assert out | {"card.json": json.loads(out["card.json"])} == files


def test_a_new_portrait_replaces_the_icon_of_a_charx():
    image = read_picture(png()).image
    again = first(write_file(stored(first(zipped(charx_files())), image=image), "charx").data)
    assert again.image == image and {"assets/joy.webp", "assets/face.jpg"} & set(unzipped(again.assets)) == {
        "assets/joy.webp"
    }


@pytest.mark.parametrize("spec", ["v1", "v2"])
def test_an_older_card_becomes_v3_in_a_charx(spec):
    again = first(write_file(stored(first(png(chara=card_json(spec=spec)))), "charx").data)
    assert (again.body["spec"], again.name, again.image) == ("chara_card_v3", "Mira", png())


def test_an_edited_card_is_exported_with_nothing_of_its_old_self():
    old = card_json(spec="v3", description="Secret") | {"description": "Secret", "json_data": "Secret"}
    found = first(png(chara=old, ccv3=old, Comment=old))
    body = copy.deepcopy(found.body)
    body["data"]["description"] = "Fresh"
    texts = chunks.split(write_file(stored(found, body=body, edited=True)).data)[1]
    cards = [base64.b64decode(each.text()) for each in texts]
    assert [(each.type, each.keyword) for each in texts] == [(b"tEXt", "chara"), (b"tEXt", "ccv3")]
    assert all(b"Fresh" in card and b"Secret" not in card for card in cards)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (png(chara=CARD), set()),
        (png(chara=CARD, compress=True), {"file-unusual-chunk"}),
        (png(chara=CARD).replace(b"IDAT", b"IDAx"), {"file-picture-dropped"}),
        (card_json(character_book=None, tags="a"), {"file-null-fields", "file-text-for-list"}),
        (card_json(""), {"file-card-unnamed"}),
        (card_json(character_book={"entries": [{"id": "1"}]}), {"file-entries-off", "file-text-for-number"}),
        (card_json(extensions={"tavern_helper": {"scripts": [{"content": "alert(1)"}]}}), {"file-code-kept"}),
        (card_json(extensions={"tavern_helper": {"scripts": []}}), set()),
        (card_json(character_book=book({"content": "<% print(1) %>"})), {"file-scripted-text"}),
        (SCRIPT | {"replaceString": "<div>$1</div>"}, {"file-html-scripts"}),
        (PRESET | {"prompts": []}, {"file-absent-prompts"}),
        (zipped({"card.json": charx_files()["card.json"]}), {"file-missing-assets"}),
        (zipped({"card.json": card_json(assets=[{"uri": "https://a.example/a", "ext": "mp3"}])}), {"file-assets-kept"}),
    ],
    ids=lambda value: "+".join(sorted(value)) if isinstance(value, set) else "",
)
def test_repairs_and_what_will_not_run_are_named(data, expected):
    assert remarks(data) == expected


def test_half_an_emoji_costs_only_itself():
    assert first(card_json(description="😀 \\ud83d \ud83d")).body["data"]["description"] == "😀 \\ud83d \ufffd"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda preset: preset,
        lambda preset: {"preset": preset},
        lambda preset: card_json(extensions={"luker": {"chat_completion_preset": {"presets": [{"preset": preset}]}}}),
        lambda preset: card_json(extensions={"luker": {"chat_completion_preset": {"preset": preset}}}),
    ],
)
def test_where_a_preset_would_send_requests_is_never_kept(wrap):
    fields = ("reverse_proxy", "proxy_password", "custom_url", "custom_include_headers", "azure_base_url", "api_key")
    body = wrap(PRESET | dict.fromkeys(fields, "hunter2") | {"banned_tokens": "kept"})
    kept = json.dumps(first(body).body)
    assert "hunter2" not in kept and "kept" in kept and "file-connection-dropped" in remarks(body)


def test_long_fields_and_big_books_are_kept_whole():
    body = card_json(description="word " * 400_000, character_book=book(*[ENTRY] * 6000))
    assert first(png(chara=body, compress=True)).body == body


SAMPLES = [CARD, WORLD, PRESET, PERSONAS, SCRIPT, PYGMALION, AGNAI, *FOREIGN_BOOKS, BYAF, charx_files()]
nonsense = st.sampled_from([None, True, 3, -1.5, "", "a", [], [None], [[]], [{}], {}, {"a": 1}, {"a": {}}])


def spoiled(draw, value):
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 4)) == 0:
        return draw(nonsense)
    key, changed = draw(st.sampled_from(list(value if isinstance(value, dict) else range(len(value))))), value.copy()
    changed[key] = spoiled(draw, value[key])
    return changed


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_value_anywhere_is_read_and_written_or_refused_clearly(sample, data):
    value = spoiled(data.draw, sample)
    archived = isinstance(value, dict) and any(name.endswith(".json") for name in value)
    with suppress(UserError):
        for found in read_file(zipped(value) if archived else encoded(value), "file").documents:
            assert found.name and all(write_file(stored(found), form).data for form in ("png", "charx"))


@given(st.sampled_from([zipped(BYAF), photo() + zipped(charx_files()), b"name: a\ngreeting: [b]"]), st.data())
def test_any_damage_is_read_or_refused_clearly(sample, data):
    at, noise = data.draw(st.integers(0, len(sample))), data.draw(st.binary(min_size=1, max_size=4))
    with suppress(UserError):
        assert read_file(sample[:at] + noise + sample[at + len(noise) :], "file").documents


def test_json_in_pieces_is_spelled_as_the_digests_of_stored_documents_were():
    value = ["é", {"z": [{"b": 1.5, "a": None}] * 150, "a": {f"{n}": [n, {}] for n in range(150)}, "e": []}]
    assert write_json(value, None, ensure_ascii=True, sort_keys=True) == json.dumps(value, sort_keys=True).encode()
