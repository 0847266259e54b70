"""Prefixes, asides, narration, dice, and coming and going."""

import re
from dataclasses import replace

from innkeep.core.chats.settings import change_group
from innkeep.core.store.tables import Player
from tests.samples import GREETING
from tests.scenarios.conftest import EVERY_ADAPTER, SHARED, on

PLATFORMS = EVERY_ADAPTER[:2]


async def arrange(table, **settings):
    async with table.inn.chats.writing(1) as tree:
        change_group(tree.chat, **settings)


async def speakers(table):
    return [(message["name"], message["mes"]) for message in await table.export()][1:]


async def edit(table, message, text):
    async with table.event():
        await table.fake.edit(message, text)


async def with_personas(table):
    await table.start()
    for name in ("Wren", "Ash"):
        await table.command("persona new", by=table.player, name=name)


async def test_a_prefix_voices_another_of_ones_personas_for_one_message(table):
    await with_personas(table)
    for text in ("wren: I sing", "I clap", "Listen: a bell"):
        await table.exchange(text, "Oh")
    assert (await speakers(table))[::2] == [("Wren", "I sing"), ("Ash", "I clap"), ("Ash", "Listen: a bell")]
    assert "Wren: I sing" in table.prompt and "Ash: I clap" in table.prompt


@on("discord-channel")
async def test_a_prefix_cannot_borrow_anothers_persona(table):
    await with_personas(table)
    await table.exchange("Wren: I confess", "Oh", by=table.friend)
    assert (await speakers(table))[0] == ("Ben", "Wren: I confess")


@on(*PLATFORMS)
async def test_an_edit_changes_the_speaker_only_by_its_prefix(table):
    await with_personas(table)
    first, second = await table.exchange("I sing", "Oh"), await table.exchange("I clap", "Ah")
    await edit(table, first, "Wren: I sing")
    assert (await speakers(table))[0] == ("Wren", "I sing")
    await edit(table, first, "I hum")
    await table.command("persona use", by=table.player, persona="Wren")
    await edit(table, second, "I stamp")
    assert (await speakers(table))[::2] == [("Ash", "I hum"), ("Ash", "I stamp")]


async def test_asides_are_neither_stored_nor_answered(table):
    await table.start()
    await table.say("// pizza is here")
    await table.say("((pizza again))")
    assert table.llm.requests == []
    await table.exchange("I nod ((more pizza)) and sit", "Good")
    assert await table.stored() == [GREETING, "I nod and sit", "Good"] and not table.on_disk("pizza")


@on("terminal")
async def test_the_marks_of_an_aside_are_the_chats_own(table):
    await table.start()
    await arrange(table, ooc_marks=["OOC:"])
    await table.say("ooc: pizza")
    await table.exchange("// is story now", "Good")
    assert await table.stored() == [GREETING, "// is story now", "Good"]


@on(*PLATFORMS)
async def test_an_edit_can_put_a_message_out_of_character(table):
    await table.start()
    said = await table.exchange("I nod", "Good")
    await edit(table, said, "I bow ((pizza))")
    assert await table.stored() == [GREETING, "I bow", "Good"]
    await edit(table, said, "// pizza")
    assert await table.stored() == [GREETING, "Good"] and not table.on_disk("pizza")


async def test_narration_is_shown_and_reaches_the_model_with_the_next_message(table):
    await table.start()
    await table.command("narrate", text="Thunder rolls.")
    assert table.llm.requests == []
    await table.exchange("I shiver", "Come in")
    assert table.prompt.index("Thunder rolls.") < table.prompt.index("I shiver")
    narration = (await table.export())[1]
    assert (narration["name"], narration["extra"]["type"]) == ("Narrator", "narrator")
    assert sum("Thunder rolls." in text for text in on_screen(table)) == 1


def on_screen(table):
    return [message.text for message in table.room.replies()] if table.fake else table.story


async def test_a_roll_is_made_in_the_open_and_enters_the_story(table):
    await table.start()
    await table.command("roll", by=table.player, dice="2d6 + 1 to climb")
    (told,) = (await table.stored())[1:]
    total, *faces = map(
        int, re.fullmatch(r"🎲 Ann rolls 2d6\+1, to climb: \*\*(\d+)\*\* \((\d), (\d), \+1\)", told).groups()
    )
    assert total == sum(faces) + 1 and set(faces) <= set(range(1, 7))
    assert any(told.replace("*", "") in text.replace("*", "") for text in on_screen(table))
    await table.exchange("Up I go", "Careful")
    assert told in table.prompt


@on(*PLATFORMS)
async def test_the_small_print_shows_a_name_as_it_is_spelled(table):
    await table.start()
    renamed = replace(table.player, name="a_b")
    if table.platform == "discord":
        table.fake.join(table.guild, renamed, table.role)
    else:
        table.room.members[renamed] = "member"
    await table.command("roll", by=renamed)
    credit = r"rolled by a\_b" if table.platform == "discord" else "rolled by a_b"
    assert credit in on_screen(table)[-1]


@on("terminal")
async def test_what_is_no_roll_is_explained(table):
    await table.start()
    for dice in ("lots", "0d6", "1000d6", "2d6+1d4", "d0", "2d6 +"):
        assert "is not a roll" in (await table.command("roll", dice=dice)).text
    await table.command("roll")
    assert len(stored := await table.stored()) == 2 and "rolls d20" in stored[1]


@on("discord-channel")
async def test_a_roll_does_not_wait_for_a_reply_and_its_roller_cannot_change_it(table):
    await table.start()
    table.llm.first_token_delay = 600
    await table.say("I climb", wait=False)
    await table.until(lambda: table.llm.requests)
    await table.command("roll", by=table.player, wait=False)
    await table.until(lambda: "rolls d20" in table.story[-1])
    await table.command("stop")
    for change in ("/edit I rolled 20", "/delete"):
        assert "Only a game master" in (await table.reply_with(table.latest.source, change, by=table.player)).text


@on("discord-channel")
async def test_narration_that_was_not_delivered_is_posted_once_after_a_restart(table):
    await table.start()
    table.fake.fail_next(2, 403, "POST /api/v10/webhooks/")
    await table.command("narrate", text="Thunder rolls.")
    assert table.story == [GREETING]
    await table.restart()
    await table.restart()
    assert table.story == [GREETING, "Thunder rolls."]


@on("discord-channel")
async def test_narration_is_its_authors_to_edit_and_delete(table):
    await table.start()
    await table.command("narrate", by=table.player, text="Thunder rolls.")
    await table.reply_with(table.latest.source, "/edit Snow falls.", by=table.friend)
    assert table.story[1] == "Thunder rolls."
    await table.command("edit", by=table.player, message="#2", text="Rain falls.")
    assert table.story[1] == "Rain falls." and not table.has_arrows(table.latest)
    await table.command("delete", by=table.player, message="#2")
    assert table.story == await table.stored() == [GREETING]


@on("telegram-dm")
async def test_delete_does_what_the_platform_does_not_report(table):
    await table.start()
    said = await table.exchange("I nod", "Good")
    await table.reply_with(said, "/delete")
    assert said.deleted and await table.stored() == [GREETING, "Good"]


async def away(table):
    async with table.inn.db.read() as session:
        return (await session.get_one(Player, (1, f"{table.platform}:{table.friend.id}"))).away


@on(*SHARED)
async def test_a_round_waits_for_who_has_joined_until_they_leave(table):
    await table.start()
    await table.command("leave")
    await arrange(table, turn_taking="rounds")
    assert "Ben" in (await table.command("join", by=table.friend)).text
    await table.exchange("I knock", "Come in")
    assert table.llm.requests == []
    await table.command("leave", by=table.friend)
    assert len(table.llm.requests) == 1 and await away(table)
    await table.say("// not yet", by=table.friend)
    assert await away(table)
    await table.say("I am back", by=table.friend)
    assert not await away(table)
