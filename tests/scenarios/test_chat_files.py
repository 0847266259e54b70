"""Chats come in as files, are played on, and go out again."""

import json

from tests.rig import File
from tests.samples import card

HEADER = {"user_name": "unused", "character_name": "unused", "chat_metadata": {"mine": {"x": 1}}, "odd": None}
SAID = {"name": "Ann", "is_user": True, "mes": "I order cider", "send_date": "June 19, 2023 2:20pm"}
ASIDE = {"name": "Ann", "is_user": True, "is_system": True, "mes": "Out of character", "send_date": 1687184400000}
REPLY = {
    "name": "Mira",
    "is_user": False,
    "mes": "Two",
    "send_date": "2024-07-12@01h31m37s123ms",
    "extra": {"reasoning": "Why two", "plugin": [1]},
    "swipe_id": 1,
    "swipes": ["One", "Two"],
    "swipe_info": [{"send_date": "2024-6-5 @14h 56m 50s 682ms", "extra": {"model": "old"}}, {"extra": {}}],
    "unknown": "kept",
}


def chat_file(*lines, name="old.jsonl"):
    return File(name, "\n".join(map(json.dumps, lines)).encode())


async def exported(table):
    return [json.loads(line) for line in (await table.command("chat export")).files[0].data.splitlines()]


async def bring(table, *lines, **options):
    await table.command("card import", file=card("Mira"))
    return await table.command("chat import", file=chat_file(*lines), **options)


async def test_an_imported_chat_is_current_and_comes_out_as_it_went_in(table):
    await bring(table, HEADER, SAID, ASIDE, REPLY, card="Mira")
    assert table.story == ["Two"]
    assert await exported(table) == [HEADER, SAID, ASIDE, REPLY]

    await table.exchange("Thanks", "She smiles")
    assert "I order cider" in table.prompt and "Two" in table.prompt and "One" not in table.prompt
    assert (await exported(table))[1:4] == [SAID, ASIDE, REPLY]
