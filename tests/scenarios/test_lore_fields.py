"""What is changed in a lore entry from chat is what is played, in a lorebook and in a card's own book."""

import pytest

from innkeep.core.formats.lorebooks import CharacterFilter, Logic
from tests.documents import json_file
from tests.samples import book, card
from tests.scenarios.conftest import on
from tests.scenarios.shelf import CHAT

FERRY = {"keys": ["ferry"], "content": "It leaves at dawn."}
FILTER = CharacterFilter.model_validate({"names": ["Mira", "Wren"], "tags": ["pirate"], "isExclude": True})
CHANGES = [
    ("secondary-keys", "龙，凤凰、/a，b/", "secondary_keys", ("龙", "凤凰", "/a，b/")),
    ("logic", "not-any", "logic", Logic.NOT_ANY),
    ("whole-words", "no", "match_whole_words", False),
    ("match-case", "yes", "case_sensitive", True),
    ("sticky", "3", "sticky", 3),
    ("cooldown", "4", "cooldown", 4),
    ("delay", "5", "delay", 5),
    ("group", "boats", "group", "boats"),
    ("group-weight", "7", "group_weight", 7),
    ("group-priority", "yes", "group_override", True),
    ("exclude-recursion", "yes", "exclude_recursion", True),
    ("prevent-recursion", "yes", "prevent_recursion", True),
    ("recursion-level", "2", "recursion_level", 2),
    ("scan-depth", "0", "scan_depth", 0),
    ("position", "outlet", "position", 7),
    ("outlet", "tides", "outlet", "tides"),
    ("triggers", "Normal, swipe", "triggers", ("normal", "swipe")),
    ("filter-names", "Mira, Wren", "character_filter", FILTER),
    ("filter-tags", "pirate", "character_filter", FILTER),
    ("filter-excludes", "yes", "character_filter", FILTER),
    ("probability", "50", "use_probability", True),
]


@on("terminal")
@pytest.mark.parametrize("name", ["Mira", "Coast"])
async def test_each_field_reaches_the_entry_that_is_played(table, name):
    idle = {"probability": 50, "useProbability": False}
    await table.start(card(character_book=book(FERRY | {"extensions": idle})))
    await table.command("lore import", file=json_file("Coast", {"entries": {"0": {"key": ["ferry"]} | idle}}))
    await table.command("lore bind", book="Coast")
    for field, text, *_ in CHANGES:
        assert "Saved" in (await table.command("lore edit", book=name, entry="0", field=field, text=text)).text
    (entry,) = next(each for each in (await table.inn.scenes.setup(CHAT)).books() if name in each.name).entries
    assert [getattr(entry, played) for _, _, played, _ in CHANGES] == [value for *_, value in CHANGES]


@on("terminal")
async def test_an_imported_key_that_holds_a_chinese_comma_stays_whole_when_others_are_added(table):
    await table.start(card(character_book=book(FERRY | {"keys": ["你好", "你好，世界"]})))
    await table.command("lore edit", book="Mira", entry="0", field="keys", text="你好, 你好，世界，龙、虎")
    (entry,) = next(each for each in (await table.inn.scenes.setup(CHAT)).books() if "Mira" in each.name).entries
    assert entry.keys == ("你好", "你好，世界", "龙", "虎")


async def test_a_rare_field_is_found_by_button_and_shown_once_it_is_in_use(table):
    await table.start(card(character_book=book(FERRY)))
    everyday = await table.command("lore edit", book="Mira", entry="ferry")
    assert "Delay" not in everyday.text
    await table.click(await table.click(everyday, "More ›"), "Delay")
    await table.fill("9")
    assert "Delay" in (await table.command("lore edit", book="Mira", entry="ferry")).text
    await table.exchange("When is the ferry?", "Soon.")
    assert "at dawn" not in table.prompt


@on("terminal")
async def test_a_cards_own_book_gives_way_to_the_file_that_it_names(table):
    world = {"name": "Another name inside", "entries": {"0": {"key": ["ferry"], "content": "It leaves at noon."}}}
    await table.command("lore import", file=json_file("harbour", world))
    await table.start(card(character_book=book(FERRY), extensions={"world": "Harbour"}))
    assert "Not played" in (await table.command("lore list")).text
    assert "Not played" in (await table.command("lore edit", book="Mira", entry="0", field="order", text="5")).text
    await table.exchange("When is the ferry?", "Soon.")
    assert "at noon" in table.prompt and "at dawn" not in table.prompt


@on("discord-channel")
async def test_fields_are_suggested_since_no_menu_holds_them_all(table):
    assert await table.suggestions("lore edit", field="filter") == ["filter-names", "filter-tags", "filter-excludes"]
