"""Nothing is lost when the model, the platform or the process fails."""

import pytest

from tests.rig import Reply
from tests.samples import GREETING, card
from tests.scenarios.conftest import on

FAILURES = {
    "refused": ([Reply(status=401)], "API key"),
    "down": ([Reply(status=503)] * 3, "busy or failing"),
    "empty": ([Reply("  ")], "returned nothing"),
    "thought": ([Reply(reasoning="Hm. Hm.")], "thinking"),
}


@pytest.mark.parametrize("failure", FAILURES)
async def test_a_failed_reply_gives_a_retry_button_and_no_empty_turn(table, failure):
    replies, reason = FAILURES[failure]
    await table.start()
    table.llm.script(*replies)
    await table.say("Hello")
    assert reason in table.notice.text
    assert await table.stored() == [GREETING, "Hello"]

    table.llm.script("Evening")
    await table.click(table.notice, "Retry")
    assert table.story == [GREETING, "Evening"]
    await table.until(lambda: not table.notice)


async def test_a_stalled_reply_keeps_its_words(table):
    table.settings["connections"]["default"]["stall_seconds"] = 0.5
    await table.restart()
    await table.start()
    await table.exchange("A tale", Reply("Half of a tale", stall_after=1))
    assert "stopped answering" in table.notice.text
    assert table.story == [GREETING, "Half"]


async def test_a_hiccup_before_the_first_word_is_not_noticed(table):
    await table.start()
    table.llm.script(Reply(status=500))
    await table.exchange("Hello", "Evening")
    assert table.story == [GREETING, "Evening"] and not table.notice


async def test_a_failed_swipe_leaves_the_reply_that_was_there(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    table.llm.script(Reply(status=400))
    await table.press("▶️")
    assert table.story == [GREETING, "Evening"]
    assert (await table.export())[-1]["swipes"] == ["Evening"]


async def test_a_card_too_large_for_the_model_is_explained_in_numbers(table):
    await table.start(card(description="word " * 9000))
    await table.say("Hello")
    assert "8,192" in table.notice.text and table.llm.requests == []


async def test_a_restart_in_mid_reply_keeps_it_to_be_continued(table):
    await table.start()
    table.llm.script(Reply("Half of a tale", stall_after=2), "the rest")
    await table.say("A tale", wait=False)
    await table.until(lambda: any("Half of" in text for text in table.previews()))
    await table.restart()
    assert table.story[-1] == "Half of"

    await table.command("continue")
    assert await table.stored() == [GREETING, "A tale", "Half of the rest"]


async def test_a_restart_before_the_first_word_offers_a_retry(table):
    await table.start()
    table.llm.script(Reply("Never", stall_after=0), "Evening")
    await table.say("Hello", wait=False)
    await table.until(lambda: table.llm.requests)
    await table.restart()
    await table.click(table.notice, "Retry")
    assert await table.stored() == [GREETING, "Hello", "Evening"]


@on("discord-channel", "telegram-dm")
async def test_a_redelivered_message_is_answered_once(table):
    await table.start()
    said = await table.exchange("Hello", "Evening")
    await table.restart()
    async with table.event():
        await table.fake.redeliver(said)
    assert len(table.llm.requests) == 1 and table.story == [GREETING, "Evening"]


@on("discord-channel", "telegram-dm")
async def test_an_undelivered_reply_is_sent_again_and_not_written_again(table):
    await table.start()
    table.fake.fail_next(2, 403, "POST /api/v10/webhooks/" if table.platform == "discord" else "/sendMessage")
    await table.exchange("Hello", "Evening")
    await table.until(lambda: table.story == [GREETING, "Evening"])
    assert len(table.llm.requests) == 1
