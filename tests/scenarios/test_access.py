"""Owners, game masters, players and strangers."""

from tests.rig import Reply
from tests.samples import GREETING, card
from tests.scenarios.conftest import SHARED, on


def named(table, user):
    return user if table.platform == "discord" else user.id


@on(*SHARED)
async def test_a_stranger_causes_no_request_and_leaves_no_row(table):
    await table.start(card(alternate_greetings=["We are closed"]))
    await table.say("uninvited words", by=table.stranger)
    await table.press("▶️", by=table.stranger)
    refusal = await table.command("persona new", by=table.stranger, name="Uninvited")

    assert refusal.private and "Ask Owner" in refusal.text and str(table.stranger.id) in refusal.text
    assert table.llm.requests == [] and table.story == [GREETING]
    assert not any(map(table.on_disk, ("uninvited", "Uninvited", str(table.stranger.id))))


@on("discord-dm", "telegram-dm")
async def test_a_stranger_in_private_is_told_whom_to_ask(table):
    table.room = table.fake.dm(table.stranger)
    await table.say("Hello?", by=table.stranger)
    await table.until(table.room.replies)
    assert "Ask the person who runs this bot" in table.room.replies()[0].text


@on(*SHARED)
async def test_a_stranger_cannot_press_a_button(table):
    await table.start()
    await table.exchange("Hello", Reply(status=401))
    assert "no access" in (await table.click(table.notice, "Retry", by=table.stranger)).text
    assert len(table.llm.requests) == 1


@on("discord-channel")
async def test_suggestions_follow_access(table):
    await table.start()
    assert await table.suggestions("chat start", card="mi") == ["Mira"]
    assert await table.suggestions("chat start", by=table.player, card="mi") == []
    assert await table.suggestions("card show", by=table.player, card="mi") == ["Mira"]
    assert await table.suggestions("card show", by=table.stranger, card="mi") == []


@on(*SHARED)
async def test_a_player_neither_manages_nor_changes_anothers_words(table):
    await table.start()
    await table.exchange("I sit", "She nods")
    assert "game masters" in (await table.command("chat end", by=table.friend)).text
    assert "Only Ann" in (await table.command("undo", by=table.friend)).text
    assert "Only Ann" in (await table.command("edit", by=table.friend, message="#2", text="I flee")).text
    assert await table.stored() == [GREETING, "I sit", "She nods"]


@on(*SHARED)
async def test_a_grant_lets_someone_in_here_until_it_is_withdrawn(table):
    await table.start()
    await table.command("access grant", who=named(table, table.stranger))
    await table.restart()
    await table.exchange("May I?", "Come in", by=table.stranger)
    assert table.story[-1] == "Come in"
    assert "player here" in (await table.command("access list")).text

    here, table.room = table.room, table.fake.dm(table.stranger)
    assert "no access" in (await table.command("card list", by=table.stranger)).text

    table.room = here
    await table.command("access revoke", who=named(table, table.stranger))
    await table.say("And now?", by=table.stranger)
    assert len(table.llm.requests) == 1


@on(*SHARED)
async def test_a_game_master_grants_only_below_their_own_level(table):
    await table.command("access grant", who=named(table, table.player), level="game-master")
    raised = await table.command("access grant", by=table.player, who=named(table, table.friend), level="game-master")
    assert "below your own" in raised.text
    assert (
        "now a player" in (await table.command("access grant", by=table.player, who=named(table, table.stranger))).text
    )
    assert str(table.owner.id) not in (await table.command("access list", by=table.player)).text


@on("discord-dm", "telegram-dm")
async def test_the_code_from_the_console_claims_the_bot_once_on_each_platform(table):
    here, there = ("discord", "telegram") if table.platform == "discord" else ("telegram", "discord")
    table.settings["access"] = {}
    await table.restart()
    code, other_code = table.inn.access.open_claim(here), table.inn.access.open_claim(there)
    assert "not valid" in (await table.command("claim", code=other_code)).text
    assert "You own this bot" in (await table.command("claim", code=code.lower())).text
    assert "not valid" in (await table.command("claim", code=code)).text

    await table.restart()
    assert table.inn.access.open_claim(here) is None and table.inn.access.open_claim(there)
    assert "Odile" in (await table.command("card list")).text
