import asyncio

import pytest

from tests.rig import File
from tests.rig.media import encoded, sound_of
from tests.rig.services import FakeDeepL, FakeOpenAiAudio, FakeXtts
from tests.samples import card
from tests.scenarios.conftest import EVERY_ADAPTER, on
from tests.scenarios.senses import media, replies, send, set_up, warnings

RECORDING = File("voice.ogg", encoded("ogg", "libopus"))


@pytest.fixture
async def xtts(table):
    async with FakeXtts() as fake:
        await set_up(table, speech={"engine": "xtts", **fake.settings})
        await table.start()
        yield fake
    fake.assert_clean()


@pytest.fixture
async def ear(table):
    async with FakeOpenAiAudio() as fake:
        await set_up(table, transcription=fake.settings)
        await table.start()
        yield fake
    fake.assert_clean()


@on(*EVERY_ADAPTER, "discord-dm")
async def test_a_note_follows_each_reply_and_leaves_with_it(table, xtts):
    await table.command("voice on")
    xtts.gate = asyncio.Event()
    table.llm.script('*She nods.* "Come in."')
    await table.say("Hello", wait=False)
    await table.until(lambda: xtts.asked and "Come in" in replies(table)[-1].text)
    assert not media(table)
    xtts.gate.set()
    await table.settled()
    assert xtts.asked == [("anna", 'She nods. "Come in."', "en")]
    assert [sound_of(note.data)[:2] for note in media(table)] == [("ogg", "opus")]

    table.llm.script("She waves.")
    await table.command("swipe")
    assert len(media(table)) == 1 and xtts.asked[-1][1] == "She waves."
    await table.command("previous")
    assert len(media(table)) == 1 and len(xtts.asked) == 2

    await table.command("voice off")
    await table.command("undo")
    assert not media(table)
    await table.command("voice say", by=table.player)
    assert len(media(table)) == 1


@on("terminal")
async def test_the_story_goes_on_while_a_note_is_made_and_a_stale_one_is_dropped(table, xtts):
    await table.command("voice on")
    xtts.gate = asyncio.Event()
    table.llm.script("First.", "Second.")
    await table.say("Hello", wait=False)
    await table.until(lambda: xtts.asked)
    await table.inn.director.settled()
    await table.command("swipe", wait=False)
    await table.until(lambda: table.latest.text == "Second.")
    xtts.gate.set()
    await table.settled()
    assert len(xtts.asked) == 2 and len(media(table)) == 1


@on("terminal")
async def test_each_character_has_a_voice_and_may_read_only_dialogue(table, xtts):
    await table.command("card import", file=card("Bram"))
    await table.command("cast add", card="Bram")
    shown = (await table.command("voice show")).text
    assert "Mira: Anna" in shown and "Bram: Boris" in shown
    assert "no voice called" in (await table.command("voice use", voice="../secret.wav")).text
    assert "Name the character" in (await table.command("voice use", voice="boris")).text
    await table.command("voice use", voice="boris", card="Mira")

    await table.command("chat start", card="Mira")
    await table.command("voice read", what="dialogue")
    await table.exchange("Hello", 'She nods. "Sit ||the killer|| down."\n```\n"hp": 3\n```')
    assert not xtts.asked
    await table.command("voice say")
    assert xtts.asked == [("boris", "Sit  down.", "en")]
    await table.exchange("Hello", "She only nods.")
    assert "no quoted dialogue" in (await table.command("voice say")).text
    assert "no character's reply" in (await table.command("voice say", message="#2")).text


@on("terminal")
async def test_a_translated_reply_is_heard_translated_and_a_failure_is_told_once(table, xtts):
    async with FakeDeepL() as deepl:
        await set_up(table, translation={"service": "deepl", **deepl.settings})
        await table.command("translate on", language="ru")
        await table.command("voice on")
        await table.exchange("Hello", "She nods.")
        assert xtts.asked[-1] == ("anna", "SHE NODS.", "ru")
        xtts.fail_next(2)
        await table.exchange("Hello", "One.")
        await table.exchange("Hello", "Two.")
    assert replies(table)[-1].text == "TWO."
    assert len(warnings(table)) == 1 and "XTTS is busy" in warnings(table)[0]


@on("discord-channel")
async def test_speech_can_be_kept_for_some(table, xtts):
    await set_up(table, access=table.settings["access"] | {"features": {"speech": [f"discord:{table.friend.id}"]}})
    await table.command("voice on")
    await table.exchange("Hello", "One.")
    await table.command("voice say", by=table.player)
    assert not xtts.asked
    await table.exchange("Hello", "Two.", by=table.friend)
    assert [text for _, text, _ in xtts.asked] == ["Two."]


async def test_a_voice_message_is_written_down_and_keeps_its_place(table, ear):
    ear.heard, ear.gate = ["Is there a room?"], asyncio.Event()
    table.llm.script("There is.")
    await send(table, "", RECORDING, kind="voice", wait=False)
    await table.until(lambda: ear.asked)
    await table.say("For one night.", wait=False)
    ear.gate.set()
    await table.settled()
    assert (await table.stored())[1:] == ["Is there a room?", "For one night.", "There is."]
    assert table.story[-2:] == ["🎙️ Is there a room?", "There is."]


@on("terminal")
async def test_a_voice_message_is_answered_while_the_last_note_is_still_being_made(table, xtts):
    async with FakeOpenAiAudio() as ear:
        await set_up(table, transcription=ear.settings)
        await table.command("voice on")
        ear.heard, xtts.gate = ["Is there a room?"], asyncio.Event()
        table.llm.script("Evening.", "There is.")
        await table.say("Hello", wait=False)
        await table.until(lambda: xtts.asked)
        await send(table, "", RECORDING, kind="voice", wait=False)
        await table.until(lambda: table.story[-1] == "There is.")
        xtts.gate.set()
        await table.settled()


@on("telegram-group")
async def test_a_voice_message_that_cannot_be_used_stays_out_of_the_story(table, ear):
    await send(table, "", RECORDING, kind="voice", by=table.stranger)
    assert not ear.calls
    ear.heard = [" "]
    await send(table, "", RECORDING, kind="voice")
    ear.fail_next(status=401)
    await send(table, "", RECORDING, kind="voice")
    assert "No words" in warnings(table)[0] and "refused the key" in warnings(table)[1]
    assert len(await table.stored()) == 1 and not table.llm.requests


@on("terminal")
async def test_with_nothing_set_up_players_are_told_so(table):
    await table.start()
    assert "[speech]" in (await table.command("voice on")).text
    for _ in range(2):
        await send(table, "", RECORDING, kind="voice")
    assert len(warnings(table)) == 1 and "please type" in warnings(table)[0]
    assert len(await table.stored()) == 1 and not table.llm.requests
