"""Things that happen at just the wrong moment."""

import asyncio

from innkeep.core.chats.bookmarks import Bookmarks
from innkeep.core.chats.posts import Posts
from innkeep.core.library.documents import Library
from innkeep.core.text.notices import Notice
from innkeep.core.turn import Turns
from tests.rig import Reply
from tests.samples import GREETING
from tests.scenarios.conftest import on
from tests.scenarios.table import PATIENCE


@on("telegram-dm")
async def test_old_arrows_come_off_before_a_stop_so_that_an_undo_afterwards_sends_no_idle_edit(table):
    await table.start()
    for number in range(3):
        await table.exchange("Hello", f"Reply {number}")
    await table.inn.director.wind_down(PATIENCE)
    assert [table.has_arrows(post) for post in table.posts()] == [False, False, False, True]
    await table.restart()
    await table.command("undo")
    assert table.story == [GREETING, "Reply 0", "Reply 1"] and table.has_arrows(table.latest)


@on("telegram-dm")
async def test_a_notice_with_a_button_that_the_platform_drops_is_sent_again(table):
    await table.start()
    table.llm.script(Reply(status=400), "At last")
    table.fake.fail_next(1, 502, "sendMessage")
    await table.say("Hello")
    await table.click(await table.until(lambda: table.notice), "Retry")
    assert table.story == [GREETING, "At last"]


@on("discord-channel")
async def test_a_crash_before_the_first_word_leaves_no_placeholder_and_offers_retry(table, monkeypatch):
    async def recalling(self, turn, on_text):
        turn.take.progress.set("slow", Notice("story-writing"))
        await asyncio.Event().wait()

    await table.start()
    with monkeypatch.context() as slow:
        slow.setattr(Turns, "write", recalling)
        await table.say("Hello", wait=False)
        await table.until(lambda: "Stop" in table.latest.buttons)
        await table.until(lambda: table.on_disk(str(table.latest.source.id)))
        await table.restart()
    table.llm.script("At last")
    await table.click(table.notice, "Retry")
    assert table.story == [GREETING, "At last"]


@on("discord-channel")
async def test_a_message_deleted_just_before_its_turn_begins_gets_no_reply(table, monkeypatch):
    begin, deleted = Turns.begin, asyncio.Event()

    async def late(*arguments, **options):
        reached.append(True)
        await deleted.wait()
        return await begin(*arguments, **options)

    reached = []
    await table.start()
    monkeypatch.setattr(Turns, "begin", late)
    said = await table.say("Wrong room", wait=False)
    await table.until(lambda: reached)
    async with table.event(wait=False):
        await table.fake.delete(said)
    deleted.set()
    await table.settled()
    assert not table.llm.requests and table.story == await table.stored() == [GREETING]


@on("discord-channel", "discord-dm")
async def test_a_preview_that_a_crash_kept_from_being_recorded_is_taken_down(table, monkeypatch):
    await table.start()
    await table.restart()
    table.llm.script(Reply("Half of a tale", stall_after=2))
    with monkeypatch.context() as crash:
        crash.setattr(Posts, "keep", lambda *_: asyncio.Event().wait())
        crash.setattr(Bookmarks, "move", lambda *_: None)
        await table.say("A tale", wait=False)
        await table.until(lambda: "Stop" in table.latest.buttons)
        preview = table.latest.source
        await table.close()
    await table.open()
    await table.until(lambda: preview.deleted)
    await table.settled()
    assert len(table.story) == 2 and table.story[1].startswith("Half") and not table.latest.buttons


@on("discord-dm")
async def test_a_command_that_is_under_way_ends_before_the_client_that_it_answers_through(table, monkeypatch):
    under_way = []

    async def for_ever(*_):
        under_way.append(asyncio.current_task())
        await asyncio.Event().wait()

    monkeypatch.setattr(Library, "named", for_ever)
    await table.fake.slash(table.host, table.room, "card show", card="Odile")
    await table.until(lambda: under_way)
    await table.close()
    assert under_way[0].cancelled()
