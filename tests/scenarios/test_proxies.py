"""PluralKit, Tupperbox and other bots."""

import pytest

from innkeep.adapters.discord.proxies import PLURALKIT, TUPPERBOX
from innkeep.bot import hearing
from tests.rig import Reply
from tests.rig.base import User
from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.test_at_the_table import arrange, speakers

KIT, BOX, OTHER = User(PLURALKIT, "PluralKit", True), User(TUPPERBOX, "Tupperbox", True), User(77, "Chatty", True)


async def copy(table, name, text, proxy=KIT):
    async with table.event(wait=False):
        return await table.fake.relay(proxy, table.room, name, text)


async def delete(table, message, wait=True):
    async with table.event(wait):
        await table.fake.delete(message)


async def proxied_room(table):
    await table.start()
    await copy(table, "Somebody", "Small talk")


@on("discord-channel", "discord-thread")
async def test_where_a_proxy_has_a_webhook_even_the_first_message_costs_one_request(table):
    await copy(table, "Somebody", "Small talk")
    await table.restart()
    await table.start()
    table.llm.script("Come in")
    said = await table.say("w: I knock", wait=False)
    await table.inn.director.settled()
    await copy(table, "Wren", "I knock")
    await delete(table, said)
    assert await speakers(table) == [("Wren", "I knock"), ("Mira", "Come in")] and len(table.llm.requests) == 1
    assert "Wren" in table.prompt


@on("discord-channel")
@pytest.mark.parametrize("reply", [Reply("Who is w", stall_after=2), "Who is w?"], ids=["streaming", "finished"])
@pytest.mark.parametrize("deleted_first", [False, True])
async def test_a_reply_to_the_very_first_original_is_taken_back(table, reply, deleted_first):
    await table.start()
    table.llm.script(reply, "Come in")
    said = await table.say("w: I knock", wait=isinstance(reply, str))
    await table.until(lambda: len(table.story) == 2)
    if deleted_first:
        await delete(table, said, wait=False)
    await copy(table, "Wren", "I knock")
    await (table.settled() if deleted_first else delete(table, said))
    assert await speakers(table) == [("Wren", "I knock"), ("Mira", "Come in")]
    assert table.story == [GREETING, "Come in"] and "w: I knock" not in table.prompt


@on("discord-channel")
async def test_a_strangers_copy_does_not_pass_for_a_players(table):
    await proxied_room(table)
    table.llm.script("Good")
    await table.say("Yes", wait=False)
    theirs = await table.say("x: Yes", by=table.stranger, wait=False)
    await copy(table, "Intruder", "Yes")
    await delete(table, theirs)
    assert await speakers(table) == [("Ann", "Yes"), ("Mira", "Good")] and not table.on_disk("Intruder")


@on("discord-channel")
async def test_copies_keep_the_channels_order_and_follow_edits_and_deletions(table):
    await proxied_room(table)
    table.llm.script("Welcome")
    said = await table.say("w: I knock\nt: I hide", wait=False)
    await table.say("I wave", by=table.friend, wait=False)
    first = await copy(table, "Wren", "> [Reply to](https://discord.com/channels/1/2/3): Mira\n> Hello\nI knock", BOX)
    second = await copy(table, "Tam", "I hide", BOX)
    await delete(table, said)
    assert await speakers(table) == [("Ben", "I wave"), ("Wren", "I knock"), ("Tam", "I hide"), ("Mira", "Welcome")]

    await table.fake.say(table.player, table.room, "tul!edit I pound")
    async with table.event():
        await table.fake.edit(first, "I pound")
    await delete(table, second)
    assert await speakers(table) == [("Ben", "I wave"), ("Wren", "I pound"), ("Mira", "Welcome")]


@on("discord-channel")
async def test_only_a_room_with_a_proxy_holds_messages_and_a_restart_loses_none(table, monkeypatch):
    monkeypatch.setattr(hearing, "HOLD_SECONDS", 3600)
    await table.start()
    await table.exchange("I knock", "Come in")
    assert table.story == [GREETING, "Come in"]

    await copy(table, "Somebody", "Small talk")
    table.llm.script("Sit down")
    await table.say("I enter", wait=False)
    await table.inn.director.settled()
    assert len(table.llm.requests) == 1
    await table.restart()
    assert table.story == [GREETING, "Come in", "Sit down"]


@on("discord-channel")
async def test_our_repost_gives_way_to_the_proxys_copy(table):
    await table.start()
    await arrange(table, repost=True)
    await table.command("persona new", by=table.player, name="Ash")
    await table.exchange("w: I knock", "Who is w?")
    table.llm.script("Come in")
    await copy(table, "Wren", "I knock")
    await table.settled()
    assert table.story == [GREETING, "Come in"] and (await speakers(table))[0] == ("Wren", "I knock")


@on(*SHARED)
async def test_other_bots_are_ignored_even_if_they_have_access(table):
    await table.start()
    table.inn.access.configured[f"{table.platform}:{OTHER.id}"] = hearing.Level.PLAYER
    if table.platform == "discord":
        table.fake.join(table.guild, OTHER, table.role)
        await table.fake.relay(OTHER, table.room, "Wren", "Beep")
    else:
        table.room.members[OTHER] = "member"
    await table.fake.say(OTHER, table.room, "Beep")
    await table.exchange("Hello", "Evening")
    assert await table.stored() == [GREETING, "Hello", "Evening"]


@on("discord-channel")
async def test_a_room_stops_waiting_for_a_proxy_that_is_no_longer_used(table, monkeypatch):
    monkeypatch.setattr(hearing, "MOST_HELD_IN_VAIN", 3)
    await proxied_room(table)
    table.llm.script("Come in")
    said = await table.say("w: I knock", wait=False)
    await copy(table, "Wren", "I knock")
    await delete(table, said)
    await table.exchange("I enter", "Sit down")

    monkeypatch.setattr(hearing, "HOLD_SECONDS", 3600)
    await table.exchange("I sit", "Ale?")
    assert table.story[-1] == "Ale?"

    await copy(table, "Somebody", "Small talk")
    await table.say("Yes", wait=False)
    await table.inn.director.settled()
    assert len(table.llm.requests) == 3
