"""Chats come in as files, are played on, and go out again."""

import json

from tests.rig import File
from tests.samples import card, png_card
from tests.scenarios.conftest import SHARED, on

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


async def test_swiping_an_imported_reply_keeps_what_came_with_it(table):
    await bring(table, HEADER, SAID, REPLY, card="Mira")
    table.llm.script("Three")
    await table.command("swipe")
    reply = (await exported(table))[-1]
    assert (reply["mes"], reply["swipes"], reply["swipe_id"]) == ("Three", ["One", "Two", "Three"], 2)
    assert reply["unknown"] == "kept" and "plugin" not in reply["extra"]
    assert reply["swipe_info"][0] == REPLY["swipe_info"][0] and reply["swipe_info"][1]["extra"] == REPLY["extra"]

    await table.press("◀️", by=table.host)
    await table.press("◀️", by=table.host)
    reply = (await exported(table))[-1]
    assert (reply["mes"], reply["extra"]) == ("One", {"model": "old"})


async def test_hidden_messages_stay_out_of_the_prompt_and_the_narrator_in(table):
    narration = {"name": "System", "is_user": False, "mes": "Rain falls", "extra": {"type": "narrator"}}
    await bring(table, HEADER, SAID, ASIDE, narration, REPLY)  # The speaker's name finds the card.
    await table.exchange("Thanks", "She smiles")
    assert "Rain falls" in table.prompt and "Out of character" not in table.prompt


async def test_a_file_that_cannot_be_played_says_why_and_changes_nothing(table):
    await table.start()
    assert "not a SillyTavern chat" in (await table.command("chat import", file=File("a.json", b"{}"))).text
    stranger = chat_file(HEADER, REPLY | {"name": "Nobody"})
    assert "No card here fits" in (await table.command("chat import", file=stranger)).text
    assert "(1)" in (await table.command("chat list")).text


async def test_a_last_line_cut_short_costs_only_itself(table):
    await table.command("card import", file=card("Mira"))
    cut = File("cut.jsonl", chat_file(HEADER, REPLY, SAID).data[:-20])
    assert "Line 3" in (await table.command("chat import", file=cut)).text
    assert await table.stored() == ["Two"]


async def test_a_group_chat_keeps_its_cast(table):
    await table.command("card import", file=File("tobin_v2.png", png_card("Tobin").data))
    renamed = {"name": "Toby", "mes": "Ahoy", "original_avatar": "tobin_v2.png"}
    absent = {"name": "Ghost", "mes": "Boo", "original_avatar": "Ghost.png"}
    lines = [HEADER, renamed, absent, SAID, REPLY | {"original_avatar": "elsewhere.png"}]
    answer = await bring(table, *lines)
    assert "Tobin, Mira" in answer.text and "will not reply: Ghost" in answer.text
    assert await exported(table) == lines

    await table.exchange("Who is there?", "Only us")
    assert (await exported(table))[-1]["original_avatar"] in ("tobin_v2.png", "Mira.png")


async def test_a_transcript_keeps_story_text_as_text(table):
    attack = {"name": "<b>Ann", "is_user": True, "mes": '*waves* <script>alert(1)</script> <img src="x">'}
    await bring(table, HEADER, attack, REPLY, card="Mira")
    file = (await table.command("chat export", format="html")).files[0]
    page = file.data.decode()
    assert file.name.endswith(".html") and "<em>waves</em>" in page and "Why two" in page
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<script", "<img", "<b>"))


@on(*SHARED)
async def test_a_player_cannot_replace_the_rooms_chat(table):
    await table.start()
    await table.command("chat import", by=table.player, file=chat_file(HEADER, REPLY))
    assert "Two" not in await table.stored()


@on(*SHARED)
async def test_an_adult_cards_chat_is_refused_before_it_is_stored(table):
    await table.command("card import", file=card("Mira", tags=["NSFW"]))
    assert "adult" in (await table.command("chat import", file=chat_file(HEADER, REPLY))).text
    assert "No chats" in (await table.command("chat list")).text


@on("terminal")
async def test_a_long_chat_is_imported_branched_and_rewound_whole(table):
    lines = [HEADER, *({**REPLY, "n": number, "padding": "x" * 600} for number in range(1300))]
    await bring(table, *lines, card="Mira")
    await table.command("chat branch")
    assert await exported(table) == lines
    assert "still on screen" in (await table.command("chat rewind", message="#700")).text
    assert await exported(table) == lines[:701]
