"""/prompt, /lore trace, /lore why and /doctor."""

import io
import json
from typing import get_args

import pytest
from PIL import Image
from sqlalchemy import select

from innkeep.adapters.commands import unpack_action
from innkeep.bot.commands.doctor import ACTIONS, TroubleName
from innkeep.bot.commands.registry import COMMANDS
from innkeep.bot.locales import words
from innkeep.core.diagnosis.doctor import Cure, Trouble
from innkeep.core.diagnosis.traces import KEPT
from innkeep.core.lore.trace import Cause, Reason
from innkeep.core.prompt.scene import Part
from innkeep.core.store.tables import Derived
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.shelf import entry, use_book, use_preset


def said(answer):
    return answer.text.replace("\\", "").replace("**", "")


async def sent_text(table, **options):
    answer = await table.command("prompt", **options)
    return answer, next(file.data.decode() for file in table_files(table, answer) if file.name.endswith(".txt"))


def table_files(table, answer):
    """On Telegram each file is a message of its own."""
    return answer.files or [file for notice in table.notices()[-2:] for file in notice.files]


async def test_prompt_gives_the_sections_and_the_very_text_that_was_sent(table):
    await table.start(card(description="Mira rolled {{random::1::2::3::4::5::6::7::8::9}}."))
    await table.exchange("Hello", "Evening")
    await table.exchange("Well?", "Yes")
    answer, text = await sent_text(table)
    assert all(
        words in said(answer) for words in ("last prompt", "Character:", "History:", "same as the prompt before")
    )
    assert all(line in text for line in table.prompt.splitlines()) and "Yes" not in text

    await table.restart()
    answer, rebuilt = await sent_text(table)
    assert rebuilt == text and "built it again" in answer.text


@on("discord-channel", "telegram-dm")
async def test_prompt_has_a_picture(table):
    await table.start()
    picture = table_files(table, await table.command("prompt"))[0]
    assert Image.open(io.BytesIO(picture.data)).width == 900


@on("terminal")
async def test_the_next_prompt_calls_no_model_and_tells_what_is_left_out(table):
    table.settings["connections"]["default"]["context"] = 1024
    await table.restart()
    await table.start()
    await table.command("memory off")
    for number in range(6):
        await table.exchange(f"Tale {number} " + "word " * 80, "Go on")
    answer, text = await sent_text(table, which="next")
    assert "Left out: the oldest" in answer.text and "Tale 0" not in text and "Tale 5" in text
    assert len(table.llm.requests) == 6
    assert "Forgetting" in (await table.command("doctor")).text


@on("discord-channel")
async def test_a_player_cannot_read_the_prompt_or_the_lore(table):
    await table.start()
    await use_book(table, entry("Murderer", "butler"))
    for name in ("prompt", "lore trace"):
        assert "game master" in (await table.command(name, by=table.player)).text
    assert await table.suggestions("lore why", by=table.player, entry="") == []
    assert await table.suggestions("lore why", entry="butl") == ["Murderer · World"]

    table.room = table.another_space()
    await table.start()
    assert await table.suggestions("lore why", entry="") == []


@on("terminal")
async def test_traces_are_few_and_small_and_hold_no_story(table):
    await table.start()
    for number in range(KEPT + 3):
        await table.exchange(f"Hello {number}", "Evening")
    async with table.inn.db.read() as session:
        bodies = [json.dumps(body) for body in await session.scalars(select(Derived.body))]
    assert len(bodies) == KEPT and all(len(body) < 200 and "Hello" not in body for body in bodies)


async def test_lore_trace_follows_the_chain_from_the_message(table):
    await table.start()
    assert "no lore" in (await table.command("lore trace")).text
    mill, secret = entry("The Mill", "mill", content="Tobin owns it."), entry("Debt", "mill", keysecondary=["coin"])
    await use_book(table, mill, entry("Miller", "Tobin"), entry("Law", constant=True), secret | {"selective": True})
    await table.exchange("Where is the mill?", "North")
    answer = await table.command("lore trace")
    assert "Ann's message #2 → “mill” → The Mill → “Tobin” → Miller" in said(answer)
    assert "always on → Law" in said(answer)
    assert "also needs one of its secondary keywords (coin)" in said(await table.click(answer, "Why not Debt?"))


@on("terminal")
@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "fired in the last prompt"),
        ({"disable": True}, "switched off"),
        ({"key": ["dragon"]}, "None of its keywords (dragon)"),
        ({"key": ["North"]}, "would fire in the next"),
        ({"key": ["mil"]}, "inside a longer word"),
        ({"key": ["Mill"], "caseSensitive": True}, "other capitals"),
        ({"delay": 30}, "30 messages"),
        ({"useProbability": True, "probability": 0}, "0% chance"),
        ({"content": "word " * 3000}, "lore budget"),
    ],
)
async def test_lore_why_names_what_is_in_the_way(table, fields, reason):
    await table.start()
    await use_book(table, entry("The Old Mill", "mill") | fields)
    await table.exchange("Where is the mill?", "North")
    assert reason in (await table.command("lore why", entry="the old mill")).text
    assert "No lorebook of this chat" in (await table.command("lore why", entry="Nowhere")).text


async def test_doctor_names_a_trouble_and_one_press_fixes_it(table):
    await table.start()
    await use_preset(table, temperature=1.8)
    await table.exchange("Hello", "Evening")
    answer = await table.command("doctor")
    assert "Temperature is 1.8" in said(answer)
    await table.click(answer, "Set temperature to 1")
    await table.exchange("Well?", "Yes")
    assert table.llm.requests[-1].body["temperature"] == 1
    assert "no trouble" in (await table.command("doctor")).text


async def test_doctor_adds_to_the_note(table):
    await table.start()
    await table.exchange("Я вхожу и сажусь у огня", "She looks at you and nods")
    await table.click(await table.command("doctor"), "Ask for my language")
    await table.exchange("Привет", "Добрый вечер")
    assert "in the language of" in table.prompt


@on("discord-channel")
async def test_doctor_advises_a_player_but_offers_them_no_settings(table):
    await table.start()
    await table.exchange("Hello", "Evening<|im_end|>")
    answer = await table.command("doctor", by=table.player)
    assert "--jinja" in answer.text and answer.buttons == []


@on("terminal")
async def test_doctor_has_advice_on_every_trouble(table):
    await table.start()
    for trouble in Trouble:
        assert "no sign of it" in (await table.command("doctor", trouble=trouble)).text


def test_every_cure_is_a_command_and_everything_has_words():
    assert set(get_args(TroubleName)) == set(Trouble) and {*ACTIONS, Cure.LONGER} == set(Cure)
    for name, values in map(unpack_action, ACTIONS.values()):
        options = {option.name: option.choices for option in COMMANDS[name].options}
        assert all(not options[key] or value in options[key] for key, value in values.items())
    kinds = {"doctor-cure": Cure, "trace-cause": Cause, "trace-reason": Reason, "prompt-part": Part}
    assert all(words(f"{prefix}-{each}") for prefix, kind in kinds.items() for each in kind)
