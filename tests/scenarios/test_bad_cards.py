"""A card that misbehaves costs its chat a notice, and the reply still comes."""

import pytest

from tests.samples import book, card

GREEDY = {"scriptName": "Greedy", "findRegex": "/(a+)+$/", "placement": [1], "promptOnly": True}
CHAIN = book(*({"keys": [f"k{n}"], "content": f"k{n + 1}"} for n in range(200)))


@pytest.mark.parametrize(
    ("fields", "notice"),
    [
        ({"extensions": {"regex_scripts": [GREEDY]}}, "“Greedy” took too long"),
        ({"description": "Tall. {{description}}"}, "{{description}} stands inside"),
        ({"character_book": CHAIN}, "kept calling up more lore"),
    ],
)
async def test_the_reply_comes_with_a_notice(table, fields, notice):
    await table.start(card(**fields))
    await table.exchange("k0 " + "a" * 60 + "!", "She nods")
    await table.until(lambda: any(notice in post.text for post in table.notices()))
    assert table.latest.text == "She nods"
