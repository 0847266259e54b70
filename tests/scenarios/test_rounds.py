from sqlalchemy import update

from innkeep.core.store.tables import Message
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.test_turn_taking import DISCORD, begin, timers


async def in_rounds(table, **settings):
    """The host has left the scene, and the two players are in it."""
    await begin(table, turns="every")
    await table.exchange("I come in", "Welcome")
    await table.exchange("So do I", "And you", by=table.friend)
    await table.command("leave")
    for setting, value in {"turns": "rounds", **settings}.items():
        await table.command("chat settings", setting=setting, value=value)


@on(*SHARED)
async def test_a_round_is_answered_once_all_in_the_scene_have_posted(table):
    await in_rounds(table)
    await table.say("I draw")
    await table.say("And aim")
    assert len(table.llm.requests) == 2
    assert "waits for Ben." in (await table.command("chat settings", by=table.player)).text
    (notice,) = [each for each in table.notices() if each.text.startswith("⏳")]
    assert "waits for Ben." in notice.text and not notice.private

    await table.exchange("I duck", "The arrow flies", by=table.friend)
    await table.until(lambda: notice.source.deleted)
    assert (await table.stored())[5:] == ["I draw", "And aim", "I duck", "The arrow flies"]
    assert not timers(table)


@DISCORD
async def test_a_round_ends_when_the_last_awaited_player_leaves(table):
    await in_rounds(table)
    await table.say("I draw")
    table.llm.script("The arrow flies")
    await table.command("leave", by=table.friend)
    assert table.latest.text == "The arrow flies"


@DISCORD
async def test_a_rounds_timer_survives_a_restart(table):
    await in_rounds(table, round="600")
    await table.say("I draw")
    (before,) = timers(table)
    await table.restart()
    (after,) = timers(table)
    assert after.next_run_time == before.next_run_time and len(table.llm.requests) == 2

    table.llm.script("Time is up")
    await table.close()
    async with table.databases.open(table.folder / "data") as db, db.write() as session:
        await session.execute(update(Message).values(created_at=Message.created_at - 597))
    await table.open()
    await table.until(lambda: len(table.llm.requests) > 2)
    await table.settled()
    assert (await table.stored())[5:6] == ["I draw"]


@DISCORD
async def test_while_a_round_is_open_undo_takes_only_ones_own_message_and_continue_ends_it(table):
    await in_rounds(table)
    await table.say("I draw")
    await table.say("I sneeze")
    await table.press("▶️", by=table.friend)
    assert "Write yours first" in (await table.command("continue", by=table.friend)).text
    assert "Only Ann" in (await table.command("undo", by=table.friend)).text
    assert "I sneeze" in (await table.command("undo", by=table.player)).text
    assert len(table.llm.requests) == 2 and timers(table)

    table.llm.script("The arrow flies")
    await table.command("continue")
    assert (await table.stored())[5:] == ["I draw", "The arrow flies"]


@DISCORD
async def test_a_blocked_players_waiting_message_is_not_answered_and_no_round_waits_for_them(table):
    await in_rounds(table)
    await table.say("I burn the inn down", by=table.friend)
    await table.command("access block", who=table.friend)
    await table.exchange("I draw", "The arrow flies")
    assert (await table.stored())[5:] == ["I draw", "The arrow flies"]


def hourglasses(table):
    return [each for each in table.notices() if each.text.startswith("⏳")]


@on(*SHARED)
async def test_one_whom_the_config_has_blocked_meanwhile_is_not_answered(table):
    await in_rounds(table)
    await table.say("I burn the inn down", by=table.friend)
    access = table.inn.config.access
    table.inn.access.configure(access.model_copy(update={"blocked": [f"{table.platform}:{table.friend.id}"]}))
    await table.command("leave", by=table.player)
    await table.until(lambda: not hourglasses(table))
    assert len(table.llm.requests) == 2 and not timers(table)


@DISCORD
async def test_one_who_has_lost_their_role_meanwhile_is_not_answered(table, monkeypatch):
    monkeypatch.setattr("innkeep.bot.play.pace.FRESH_SECONDS", 0)
    await in_rounds(table)
    await table.say("I burn the inn down", by=table.friend)
    table.fake.join(table.guild, table.friend)
    await table.exchange("I draw", "The arrow flies")
    assert (await table.stored())[5:] == ["I draw", "The arrow flies"]


@DISCORD
async def test_no_message_is_dropped_on_what_this_process_knew_before_another_let_it_in(table):
    await in_rounds(table)
    await table.say("I duck", by=table.friend)
    table.inn.access.members.saw(f"discord:{table.friend.id}", f"discord:guild:{table.guild.id}", frozenset())
    await table.exchange("I draw", "The arrow flies")
    assert (await table.stored())[5:] == ["I duck", "I draw", "The arrow flies"]


@DISCORD
async def test_the_notice_of_a_round_outlasts_neither_a_restart_nor_its_last_message_nor_its_chat(table):
    await in_rounds(table)
    said = await table.say("I draw")
    (left_up,) = hourglasses(table)
    await table.restart()  # Stopping leaves it up, just as a crash does.
    await table.until(lambda: left_up.source.deleted)
    assert len(hourglasses(table)) == 1
    async with table.event():
        await table.fake.delete(said)
    await table.until(lambda: not hourglasses(table))

    await table.say("I aim")
    assert hourglasses(table)
    await table.command("chat end")
    await table.until(lambda: not hourglasses(table))
