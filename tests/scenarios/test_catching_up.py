"""What was said on Discord while the bot was not listening."""

import asyncio

from innkeep.core.chats.bookmarks import Bookmarks
from innkeep.core.chats.inbox import Inbox
from tests.rig import Perm
from tests.samples import GREETING
from tests.scenarios.conftest import on


async def answered(table, text):
    await table.until(lambda: table.llm.requests and text in table.prompt)
    await table.settled()


async def heard(table):
    return [message["mes"] for message in await table.export() if message["is_user"]]


@on("discord-channel", "discord-thread", "discord-dm")
async def test_what_was_said_while_the_bot_was_down_is_heard_in_order_and_once(table):
    await table.start()
    await table.exchange("Before", "Noted")
    await table.close()
    for text in ("First", "/undo", "Second"):
        await table.fake.say(table.player, table.room, text)
    await table.open()
    await answered(table, "Second")
    asked = len(table.llm.requests)

    await table.restart()
    await table.exchange("After", "Welcome back")
    assert await heard(table) == ["Before", "First", "Second", "After"]
    assert len(table.llm.requests) == asked + 1 and table.story[:2] == [GREETING, "Noted"]


@on("discord-channel")
async def test_a_lost_session_is_made_up_for_before_anything_newer_is_heard(table):
    await table.start()
    table.fake.fail_next(1, 503, f"GET /api/v10/channels/{table.room.id}/messages")
    await table.fake.gateway.drop(resumable=False)
    for number in range(100):  # So that there is a second page.
        await table.fake.say(table.stranger, table.room, f"Noise {number}")
    await table.fake.say(table.player, table.room, "Missed")
    await table.until(lambda: table.fake.gateway.ready)
    await table.fake.say(table.player, table.room, "Live")
    await answered(table, "Live")
    assert await heard(table) == ["Missed", "Live"]


@on("discord-channel")
async def test_only_those_who_may_play_are_heard_late_and_nobody_is_heard_in_hindsight(table):
    await table.start()
    await table.say("Said as a stranger", by=table.stranger)
    await table.close()
    table.fake.join(table.guild, table.stranger, table.role)
    await table.fake.say(table.friend, table.room, "Said before losing the role")
    table.fake.join(table.guild, table.friend)
    await table.fake.say(table.player, table.room, "Said by a player")
    await table.open()
    await answered(table, "Said by a player")
    assert await heard(table) == ["Said by a player"]


@on("discord-channel")
async def test_a_resumed_chat_does_not_hear_what_was_said_while_it_was_ended(table):
    await table.start()
    await table.restart()
    await table.command("chat end")
    await table.close()
    await table.fake.say(table.player, table.room, "Small talk")
    await table.open()
    await table.command("chat resume", chat="Mira")
    await table.restart()
    await table.exchange("Back", "Good")
    assert await heard(table) == ["Back"]


@on("discord-channel")
async def test_a_room_whose_history_is_closed_plays_on(table):
    await table.start()
    await table.close()
    table.fake.overwrite(table.room, table.fake.bot, deny=Perm.READ_MESSAGE_HISTORY)
    await table.fake.say(table.player, table.room, "Unreadable")
    await table.open()
    await table.say("(( A word aside ))")
    assert await heard(table) == []


@on("discord-dm")
async def test_a_crash_in_a_new_chats_first_catching_up_skips_nothing(table, monkeypatch):
    receive = Inbox.receive

    async def only_the_first(self, space, room, arrival):
        return await (receive(self, space, room, arrival) if arrival.text == "First" else asyncio.Event().wait())

    with monkeypatch.context() as crash:
        crash.setattr(Bookmarks, "move", lambda *_: None)
        crash.setattr(Inbox, "receive", only_the_first)
        await table.start()
        await table.close()
        for text in ("First", "Second"):
            await table.fake.say(table.player, table.room, text)
        await table.open()
        await answered(table, "First")
        await table.close()
    await table.open()
    await table.say("Third")
    await answered(table, "Third")
    assert await heard(table) == ["First", "Second", "Third"]
