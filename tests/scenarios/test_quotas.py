"""Quotas, /usage, and the line at a busy model."""

import io

from PIL import Image

from innkeep.bot.control import ledger, quotas
from innkeep.core.llm.queue import Ticket
from tests.fake_web import FakeWeb
from tests.rig import File, Reply
from tests.samples import GREETING, card
from tests.scenarios.conftest import SHARED, on


async def limit(table, **settings):
    table.settings["quotas"] = settings
    await table.restart()


def reported(table):
    """The fake counts a word as a token, and these replies have one."""
    return sum(len(request.prompt.split()) + 1 for request in table.llm.requests)


@on("discord-channel", "telegram-dm")
async def test_a_message_over_the_limit_is_kept_and_answered_when_the_limit_lifts(table, monkeypatch):
    await limit(table, player={"replies_per_minute": 1})
    await table.start()
    await table.exchange("One", "First")
    await table.exchange("Two", "Second")
    assert "limit of one reply a minute. It lifts in" in table.notice.text and len(table.llm.requests) == 1

    for module in (ledger, quotas):
        monkeypatch.setattr(module, "MINUTE", 6)
    await table.click(table.notice, "Retry")
    await table.until(lambda: table.story[-1] == "Second" and not table.notice)
    assert await table.stored() == [GREETING, "One", "First", "Two", "Second"]


@on("discord-channel")
async def test_tokens_are_limited_by_person_and_role_across_a_restart_and_never_for_an_owner(table, monkeypatch):
    patrons = table.fake.role(table.guild, "patrons")
    table.fake.join(table.guild, table.friend, table.role, patrons)
    await limit(table, player={"tokens_per_day": 5}, players={f"discord:role:{patrons.id}": {"tokens_per_day": "off"}})
    await table.start()
    await table.command("chat settings", setting="turn-taking", value="every")
    for by in (table.owner, table.owner, table.friend, table.friend, table.player):
        await table.exchange("Hello", "Welcome", by=by)
    await table.restart()

    await table.say("Again?")
    assert "used today's 5 tokens. The limit lifts at 00:00 UTC" in table.notice.text
    assert "5 tokens" in (await table.command("whisper", by=table.player, card="Mira", text="Psst")).text
    assert len(table.llm.requests) == 5

    tomorrow = ledger.today() + 1
    monkeypatch.setattr(ledger, "today", lambda: tomorrow)
    await table.click(table.notice, "Retry")
    assert "Again?" in table.prompt and len(table.llm.requests) == 6


@on("discord-channel")
async def test_a_swipe_is_charged_to_who_asks_and_a_space_has_a_limit_of_its_own(table):
    await limit(table, space={"replies_per_minute": 2})
    await table.start()
    await table.command("access grant", who=table.friend, level="game-master")
    await table.exchange("Hello", "Welcome")
    await table.command("swipe", by=table.friend)
    for by in (table.player, table.friend):
        assert "last minute: 1 of 120" in (await table.command("usage", by=by)).text
    await table.command("swipe", by=table.friend)
    assert "This server or group has reached" in table.notice.text and len(table.llm.requests) == 2


@on("discord-dm")
async def test_a_stopped_reply_is_estimated_and_a_refused_one_is_free(table):
    await table.start()
    await table.exchange("Hello", Reply(status=401))
    assert "Tokens: 0 of 20,000,000" in (await table.command("usage")).text
    table.llm.script(Reply("Half of a tale and the rest", stall_after=4))
    await table.say("Go on", wait=False)
    await table.until(lambda: "Half of a tale" in table.story[-1])
    await table.command("stop")
    assert "calls: 1, 1 of them estimated" in (await table.command("usage")).text
    assert await table.inn.control.ledger.tokens_today(f"discord:{table.player.id}") > len(table.prompt) // 5


@on("discord-dm")
async def test_a_full_space_takes_no_more_until_something_is_deleted_and_still_plays(table, monkeypatch):
    await limit(table, player={"storage_mb": 1})
    await table.start()
    await table.command("card import", file=card("Big", creator_notes="x" * 400_000))
    second = card("Bigger", creator_notes="y" * 400_000)
    assert "no room for that" in (await table.command("card import", file=second)).text
    monkeypatch.setattr("innkeep.bot.commands.files.WEB", FakeWeb({"cards.example/big.json": second.data}).web())
    assert "no room for that" in (await table.command("card import", link="https://cards.example/big.json")).text
    await table.exchange("Hello", "Welcome")
    assert table.story[-1] == "Welcome" and "Storage: 0.8 of 1 MB" in (await table.command("usage")).text

    await table.click(await table.command("card delete", card="Big"), "Delete")
    await table.command("card import", file=second)
    assert "Bigger" in (await table.command("card list")).text


async def test_usage_adds_up_what_the_server_reported_and_draws_it(table):
    await table.start()
    await table.exchange("One", "First")
    await table.exchange("Two", "Second")
    usage = await table.command("usage")
    assert f"last 14 days: {reported(table):,} (cached: 0; calls: 2)" in usage.text.replace("*", "")
    assert f"Replies: {reported(table):,}" in usage.text
    assert table.platform == "terminal" or Image.open(io.BytesIO(usage.files[0].data)).width == 900
    assert "from 1 to 90" in (await table.command("usage", days=0)).text


@on(*SHARED)
async def test_a_player_sees_only_their_own_usage_and_a_space_only_its_own(table):
    await table.start()
    await table.exchange("One", "First")
    theirs = await table.command("usage", by=table.friend)
    assert "Tokens: 0 of" in theirs.text and "Ann" not in theirs.text and not theirs.files
    assert "Ann" in (await table.command("usage")).text
    table.room = table.another_space()
    assert "Ann" not in (await table.command("usage")).text


@on("discord-channel", "telegram-dm", "terminal")
async def test_a_player_is_shown_their_place_and_a_chat_holds_one(table):
    table.settings["connections"]["default"]["concurrency"] = 1
    await table.restart()
    await table.start()
    table.llm.script("First", "Second")
    async with (queue := table.inn.models["default"].queue).place(Ticket("another")):
        await table.say("One", wait=False)
        await table.until(lambda: any("you are next" in text for text in table.previews()))
        await table.say("Two", wait=False)
        await table.say("Three", wait=False)
        assert queue.waiting == 1
    await table.settled()
    assert table.story == [GREETING, "First", "Second"]


@on("discord-channel")
async def test_what_a_player_makes_in_a_shared_room_counts_against_their_own_storage(table):
    await limit(table, player={"storage_mb": 1})
    await table.command("card new", name="Mine", by=table.player)
    text = File("text.txt", b"x" * 600_000)
    answers = [
        (await table.command("card edit", card="Mine", field=field, file=text, by=table.player)).text
        for field in ("description", "scenario")
    ]
    assert ["no room for that" in each for each in answers] == [False, True]
