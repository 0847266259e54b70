"""What a model writes beside the story stays out of it."""

import pytest

from tests.rig import Reply
from tests.samples import GREETING
from tests.scenarios.conftest import on
from tests.scenarios.shelf import use_preset

THINKERS = {
    "field": Reply("Evening", reasoning="She is wary."),
    "inline": Reply("<think>She is wary.</think> Evening"),
    "unopened": Reply("She is wary.</think> Evening"),
}


@pytest.mark.parametrize("kind", THINKERS)
async def test_reasoning_is_kept_apart_and_shown_on_request(table, kind):
    await table.start()
    await table.exchange("Hello", THINKERS[kind])
    assert table.story == [GREETING, "Evening"]
    answer = await table.command("reasoning")
    assert "She is wary." in answer.text and answer.private

    await table.exchange("Well?", "Yes")
    assert "wary" not in table.prompt
    assert "No reasoning" in (await table.command("reasoning")).text


async def test_long_reasoning_comes_as_a_file(table):
    await table.start()
    await table.exchange("Hello", Reply("Evening", reasoning="Hmmmmmmmmmmm. " * 150))
    assert (await table.command("reasoning")).files[0].data.count(b"Hm") == 150


@on("discord-channel", "telegram-group")
async def test_a_model_known_to_think_without_an_opening_tag_is_not_previewed_thinking(table):
    await table.start()
    await table.exchange("Hello", THINKERS["unopened"])
    await table.restart()
    table.llm.tokens_per_second = 20
    await table.exchange("Well?", "plotting " * 12 + "</think> Yes")
    assert table.story[-1] == "Yes" and not any("plotting" in text for text in table.previews())

    await table.exchange("And?", "No thought at all")
    assert table.story[-1] == "No thought at all"


@pytest.mark.parametrize("text", ["<think>Hm hm hm", "Hm hm hm hm hm hm hm hm</think>"])
async def test_a_reply_that_is_all_thinking_leaves_no_turn_and_no_post(table, text):
    await table.start()
    table.llm.tokens_per_second = 20
    await table.exchange("Hello", Reply(text, finish_reason="length"))
    assert "thinking" in table.notice.text and "Retry" in table.notice.buttons
    assert table.story == [GREETING] and await table.stored() == [GREETING, "Hello"]


async def test_continue_neither_sends_nor_repeats_the_reasoning(table):
    await table.start()
    await table.exchange("Hello", Reply("<think>She is wary.</think> Good", finish_reason="length"))
    table.llm.script("<think>Go on.</think> evening")
    await table.command("continue")
    assert "wary" not in table.prompt and table.story[-1] == "Good evening"
    assert "She is wary.\n\nGo on." in (await table.command("reasoning")).text


@on("terminal")
async def test_a_prefill_for_replies_stays_out_of_a_draft_for_the_player(table):
    await table.start()
    await use_preset(table, assistant_prefill="Certainly, as Mira:")
    table.llm.script("I knock")
    answer = await table.command("impersonate")
    assert "Certainly" not in str(table.llm.requests[-1].body) + answer.text
