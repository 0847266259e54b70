import asyncio
from contextlib import asynccontextmanager
from unittest.mock import patch

from innkeep.bot.play.floors import Floors
from tests.samples import card
from tests.scenarios.conftest import SHARED, on

DISCORD = on("discord-channel")


async def answer_both(table):
    await table.start()
    await table.command("chat settings", setting="turns", value="addressed")
    await table.say("I knock")
    await table.exchange("Mira, open up", "Hello, both", by=table.friend)


async def press_together(table, arrow):
    """Neither press gets the chat before the other has asked for it."""
    seized, both = Floors.seized, asyncio.Barrier(2)

    @asynccontextmanager
    async def together(*arguments, **options):
        await both.wait()
        async with seized(*arguments, **options):
            yield

    await table.until(lambda: table.has_arrows(table.latest))
    before = table.keeper.handled
    with patch.object(Floors, "seized", together):
        await asyncio.gather(*(table.press(arrow, by=each, wait=False) for each in (table.player, table.friend)))
        await table.until(lambda: table.keeper.handled >= before + 2)
    await table.settled()


@DISCORD
async def test_a_reply_is_for_the_player_it_answers_and_game_masters_to_change(table):
    await table.start()
    await table.exchange("I knock", "Come in")
    for name in ("swipe", "next", "previous", "continue", "undo", "hide", "edit"):
        assert "Only Ann or a game master" in (await table.command(name, by=table.friend)).text, name
    await table.press("▶️", by=table.friend)
    assert len(table.llm.requests) == 1 and table.latest.text == "Come in"

    table.llm.script("Go away", "Who is it?")
    await table.press("▶️")
    await table.command("swipe")
    assert (table.latest.text, table.latest.position) == ("Who is it?", "3/3")


@DISCORD
async def test_a_greeting_is_anyones(table):
    await table.start(card("Mira", alternate_greetings=["Another evening"]))
    await table.press("▶️", by=table.friend)
    assert table.latest.text == "Another evening"


@DISCORD
async def test_a_chat_can_open_steering_to_all_or_keep_it_for_game_masters(table):
    await table.start()
    await table.exchange("I knock", "Come in")
    await table.command("chat settings", setting="steering", value="masters")
    assert "only game masters" in (await table.command("swipe", by=table.player)).text

    await table.command("chat settings", setting="steering", value="anyone")
    await table.command("undo", by=table.friend)
    assert (await table.stored())[1:] == ["I knock"]


@on(*SHARED)
async def test_all_who_were_answered_together_may_steer_and_undo_spares_their_messages(table):
    await answer_both(table)
    table.llm.script("Good evening")
    await table.press("▶️", by=table.player)
    assert table.latest.text == "Good evening"
    assert "stay" in (await table.command("undo", by=table.player)).text
    assert (await table.stored())[1:] == ["I knock", "Mira, open up"]


@on(*SHARED)
async def test_two_presses_at_once_make_one_swipe(table):
    await answer_both(table)
    await press_together(table, "▶️")
    assert len(table.llm.requests) == 2 and table.latest.position == "2/2"


@on("telegram-group")
async def test_two_presses_at_once_go_one_step_through_the_swipes(table):
    await table.start(card("Mira", alternate_greetings=["Second", "Third"]))
    await press_together(table, "▶️")
    assert table.latest.text == "Second"
