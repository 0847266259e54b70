import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.core.formats.cards import Card, card_view
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.reading import read_file
from innkeep.errors import UserError
from tests.samples import book, card_json, png


def read_card(data):
    return read_file(data, "Some card.png").documents[0]


def encoded(body):
    return json.dumps(body).encode()


@pytest.mark.parametrize("spec", ["v1", "v2", "v3"])
@pytest.mark.parametrize(
    "wrap",
    [
        encoded,
        lambda body: b"\xef\xbb\xbf\r\n" + encoded(body),
        lambda body: png(chara=body),
        lambda body: png(compress=True, Chara=body),
    ],
)
def test_every_version_reads_from_json_and_png(spec, wrap):
    body = card_json("Мира", spec, first_mes=" Hello\r\nthere ")
    read = read_card(wrap(body))
    assert (read.name, card_view(read.body).greetings, read.body) == ("Мира", ["Hello\nthere"], body)


def test_the_v3_chunk_wins_and_the_avatar_holds_no_card():
    read = read_card(png(chara=card_json("Old"), ccv3=card_json("New", "v3")))
    assert read.name == "New" and b"ccv3" not in read.avatar and b"chara" not in read.avatar


def test_sloppy_fields_are_read_as_meant():
    lore = book({"keys": "ferry, boat", "position": "after_char_defs", "extensions": {"role": None, "depth": "2"}})
    body = card_json(tags="a, b", alternate_greetings="Hi", scenario=None, character_book=lore)
    card = card_view(read_card(encoded(body)).body)
    (entry,) = card.character_book.entries
    assert (card.tags, card.alternate_greetings, card.scenario) == (("a", "b"), ("Hi",), "")
    assert (entry.keys, entry.position, entry.depth) == (("ferry", "boat"), Position.AFTER_CHARACTER, 2)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "file-empty"),
        (png(), "file-png-without-card"),
        (png(chara=card_json())[:60], "file-broken-png"),
        (b"\xff\xd8\xff\xe0 a photo", "file-photo"),
        (b'{"name": "Mira", "description": ', "file-broken-json"),
        (b'{"a":' * 5000, "file-too-deep"),
        ('{"name": "Zoë"}'.encode("cp1252"), "file-not-utf8"),
        (encoded({"name": "A shopping list"}), "file-unknown-json"),
        (encoded(card_json(description=["a", "list"])), "file-bad-field"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_card_is_refused_with_the_reason(data, reason):
    with pytest.raises(UserError) as refusal:
        read_card(data)
    assert refusal.value.key == reason


scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
keys = st.sampled_from([*Card.model_fields, "entries", "keys", "extensions", "position", "enabled"])
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3))


@given(st.dictionaries(keys, values, max_size=4))
def test_any_json_is_read_whole_or_refused_clearly(fields):
    body = card_json(**fields)
    with suppress(UserError):
        assert read_card(encoded(body)).body["data"] | {"name": 0} == body["data"] | {"name": 0}


@given(st.integers(8, 300), st.binary(min_size=1, max_size=4))
def test_a_damaged_png_is_read_or_refused_clearly(at, noise):
    data = png(chara=card_json())
    with suppress(UserError):
        assert read_card(data[:at] + noise + data[at + len(noise) :]).name
