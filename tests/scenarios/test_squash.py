import json

import pytest

from tests.rig import File
from tests.samples import card
from tests.scenarios.conftest import on

SUMMARY = "They crossed the river, {{user}} said."


async def bring_story(table, count, words=1):
    lines = [{"user_name": "Ann", "character_name": "Mira", "chat_metadata": {}}]
    for number in range(1, count + 1):
        name = "Mira" if number % 2 else "Ann"
        lines.append({"name": name, "is_user": name == "Ann", "mes": f"<{number}> " + "rain " * words})
    await table.command("card import", file=card("Mira"))
    await table.command(
        "chat import", file=File("story.jsonl", "\n".join(map(json.dumps, lines)).encode()), card="Mira"
    )


async def test_a_summary_stands_in_for_its_messages_until_it_is_dropped(table):
    await bring_story(table, 21)
    table.llm.script(SUMMARY)
    answer = await table.command("squash new", first="#3", last="#12")
    assert "<3>" in table.prompt and "<12>" in table.prompt and "<13>" not in table.prompt
    assert "crossed the river" in answer.text

    await table.exchange("And then?", "Well")
    assert table.prompt.index("<2>") < table.prompt.index(SUMMARY) < table.prompt.index("<13>")
    assert "<3>" not in table.prompt and "<12>" not in table.prompt and len(await table.stored()) == 23

    await table.click(answer, "Edit")
    await table.fill("They swam.")
    await table.restart()
    await table.exchange("Go on", "So")
    assert "They swam." in table.prompt and SUMMARY not in table.prompt

    await table.click(await table.command("squash undo"), "Drop it")
    await table.exchange("Again", "Yes")
    assert "<3>" in table.prompt and "They swam." not in table.prompt


@on("terminal")
async def test_a_long_range_takes_several_calls_and_its_summary_outlasts_the_window(table):
    await bring_story(table, 601, words=30)
    table.llm.responder = lambda request: f"Summary {len(table.llm.requests)}."
    await table.command("squash new", first="#1", last="#300")
    calls = len(table.llm.requests)
    assert calls > 1 and f"Summary {calls - 1}." in table.prompt
    assert all(any(f"<{n}>" in request.prompt for request in table.llm.requests) for n in range(1, 301))

    await table.command("memory off")
    await table.exchange("And then?", "Well")
    assert table.prompt.count(f"Summary {calls}.") == 1 and "<301>" not in table.prompt

    await table.command("squash new")
    await table.exchange("Go on", "So")
    assert table.prompt.count("Earlier, in short") == 2 and "<590>" not in table.prompt and "<600>" in table.prompt


@on("terminal")
async def test_a_summary_goes_with_any_message_that_it_was_made_from(table):
    await bring_story(table, 21)
    table.llm.script(SUMMARY)
    await table.command("squash new")
    await table.command("edit", message="#5", text="Nobody crossed.")
    await table.exchange("And then?", "Well")
    assert SUMMARY not in table.prompt and "Nobody crossed." in table.prompt
    assert "no summaries" in (await table.command("squash show")).text


@on("terminal")
async def test_a_character_who_missed_a_stretch_gets_no_summary_of_it(table):
    await bring_story(table, 21)
    await table.command("card import", file=card("Tom"))
    await table.command("cast add", card="Tom")
    table.llm.script(SUMMARY)
    await table.command("squash new")
    await table.exchange("Tom, what now?", "Well")
    assert SUMMARY not in table.prompt
    await table.exchange("Mira, what now?", "So")
    assert SUMMARY in table.prompt


@on("terminal")
async def test_a_range_that_cannot_be_squashed_is_refused_with_the_reason(table):
    await bring_story(table, 9)
    assert "nothing to squash yet" in (await table.command("squash new")).text
    assert "last two" in (await table.command("squash new", first="#1", last="#8")).text
    table.llm.script(SUMMARY)
    await table.command("squash new", first="4", last="2")
    assert "summary already" in (await table.command("squash new", first="#4", last="#6")).text
    assert len(table.llm.requests) == 1


@on("terminal")
async def test_whoever_changes_a_squashed_message_is_told_that_its_summary_went(table):
    await bring_story(table, 21)
    for name, options in (("edit", {"text": "Snow"}), ("hide", {}), ("unhide", {}), ("delete", {})):
        table.llm.script(SUMMARY)
        await table.command("squash new", first="3", last="12")
        assert "summary" not in (await table.command("edit", message="#2", text=name)).text
        assert "/squash new 3 12" in (await table.command(name, message="#4", **options)).text
        assert "no summaries" in (await table.command("squash show")).text


@on("discord-channel")
@pytest.mark.parametrize("change", ["edit", "delete"])
async def test_the_room_is_told_when_a_change_on_the_platform_drops_a_summary(table, change):
    await table.start()
    first = await table.exchange("I pay", "Thanks")
    await table.exchange("I leave", "Bye")
    table.llm.script(SUMMARY)
    await table.command("squash new", first="#1", last="#3")
    async with table.event():
        await (table.fake.edit(first, "I haggle") if change == "edit" else table.fake.delete(first))
    assert "/squash new 1 3" in table.notice.text
