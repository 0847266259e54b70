"""What only Telegram has."""

from aiohttp import web

from innkeep.bot.commands.privacy import MOST_EXPORTS
from tests.rig import File, Reply
from tests.samples import GREETING
from tests.scenarios.conftest import on


@on("telegram-dm", "telegram-topic")
async def test_a_thumbs_down_asks_for_a_new_swipe(table):
    await table.start()
    await table.exchange("Hello", "One")
    table.llm.script("Two")
    async with table.event():
        await table.fake.react(table.player, table.latest.source, "👎")
    assert (table.story, table.latest.position) == ([GREETING, "Two"], "2/2")


@on("telegram-dm")
async def test_a_private_reply_streams_as_a_draft_with_a_stop_button(table):
    await table.start()
    table.llm.script(Reply("Half of a tale", stall_after=2))
    await table.say("A tale", wait=False)
    await table.until(lambda: table.room.drafts)
    assert table.story == [GREETING]

    async with table.event():
        await table.fake.stop_draft(table.room)
    assert table.story == [GREETING, "Half of"]


@on("telegram-dm")
async def test_a_card_sent_as_a_photo_is_asked_for_as_a_file(table):
    async with table.event():
        await table.fake.say(
            table.player, table.room, "/card import", [File("a.jpg", b"\xff\xd8\xff\xe0")], kind="photo"
        )
    assert "as a file" in table.notices()[-1].text


@on("telegram-dm")
async def test_italics_that_the_app_made_reach_the_model_as_an_action(table):
    await table.start()
    async with table.event():
        italic = {"type": "italic", "offset": 3, "length": 5}
        await table.fake.say(table.player, table.room, "🙂 waves Hello", entities=[italic])
    assert "🙂 *waves* Hello" in table.prompt


@on("telegram-dm")
async def test_a_backlog_keeps_its_order_and_a_repeated_command_runs_once(table):
    await table.close()
    started = await table.fake.slash(table.player, table.room, "chat start", card="Odile")
    await table.fake.say(table.player, table.room, "Hello")
    await table.fake.redeliver(started)
    table.llm.script("Evening")
    await table.open()
    await table.until(lambda: table.keeper.handled == 3)
    await table.settled()
    assert (await table.stored())[1:] == ["Hello", "Evening"]


@on("telegram-dm")
async def test_an_update_is_confirmed_only_once_it_is_stored(table, monkeypatch, caplog):
    await table.start()
    receive = table.inn.inbox.receive

    async def fail_once(*_):
        monkeypatch.setattr(table.inn.inbox, "receive", receive)
        raise OSError

    monkeypatch.setattr(table.inn.inbox, "receive", fail_once)
    await table.exchange("Hello", "Evening")
    assert table.story == [GREETING, "Evening"] and "could not be stored" in caplog.text
    caplog.clear()


@on("telegram-group")
async def test_a_group_that_becomes_a_supergroup_keeps_its_story(table):
    await table.start()
    await table.exchange("I order cider", "She pours")
    await table.until(lambda: not table.has_arrows(table.posts()[0]))
    async with table.event():
        table.room = await table.fake.migrate(table.group, table.owner)
    await table.exchange("Thanks", "She smiles")
    assert "I order cider" in table.prompt


@on("telegram-group")
async def test_where_the_bot_is_no_admin_a_refusal_is_not_made_public(table):
    table.room = table.fake.group("Plain", table.owner, table.stranger, bot_admin=False)
    assert await table.command("card list", by=table.stranger) is None
    assert not (await table.command("card@RigBot list")).private


@on("telegram-group")
async def test_a_whole_group_can_be_let_in_and_a_page_turned_in_private(table):
    await table.command("access grant", who="everyone")
    for number in range(9):
        await table.command("persona new", by=table.stranger, name=f"Mask {number}")
    page = await table.click(await table.command("persona list", by=table.stranger), "More ›", by=table.stranger)
    assert page.private and "Mask 8" in page.text


@on("telegram-dm")
async def test_a_post_too_old_to_delete_is_blanked(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    old = table.latest.source
    old.extra["date"] -= 3 * 24 * 3600
    await table.command("undo")
    await table.exchange("Again", "Morning")
    assert old.text == "…" and table.story == [GREETING, "Morning"]
    assert [violation.rule for violation in table.fake.violations] == ["too_old"]
    table.fake.violations.clear()


@on("telegram-group")
async def test_a_persistent_stranger_is_refused_once(table):
    assert [bool(await table.command("help", by=table.stranger)) for _ in range(3)] == [True, False, False]


@on("telegram-group")
async def test_a_player_is_told_each_time_why_not_and_is_shown_their_privacy_commands(table):
    for name in ("agents on", "memory on"):
        assert "for game masters" in (await table.command(name, by=table.player)).text
    assert "/privacy delete" in (await table.command("help", by=table.player, topic="privacy")).text


@on("telegram-dm")
async def test_an_upload_that_the_web_server_refuses_names_the_limit(table, monkeypatch):
    async def behind_nginx(request):
        if request.path.endswith("/sendDocument"):
            return web.Response(status=413, text="<html>413 Request Entity Too Large</html>")
        return await handle(request)

    await table.start()
    handle = table.fake.handle
    monkeypatch.setattr(table.fake, "handle", behind_nginx)
    assert "over 50 MB" in (await table.command("chat export")).text
    for _ in range(MOST_EXPORTS):
        await table.command("privacy export")
    monkeypatch.setattr(table.fake, "handle", handle)
    assert (await table.command("privacy export")).files
