import os
from contextlib import aclosing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.core.speech.audio import voice_note
from innkeep.core.speech.config import SpeechConfig
from innkeep.core.speech.script import passages, spoken_part
from innkeep.core.speech.speaker import Speaker
from innkeep.core.text.languages import ENGLISH, LANGUAGES
from innkeep.errors import UserError
from tests.rig.media import picture, sound_of, wav
from tests.rig.services import ENGINES, FakeSilero


@pytest.mark.parametrize("fake", ENGINES)
async def test_each_engine_gives_one_ogg_opus_note(fake, tmp_path):
    text = "".join(f"This is sentence {number}. " for number in range(220))
    async with (
        fake() as server,
        aclosing(Speaker(SpeechConfig(engine=fake.name, **server.settings), tmp_path)) as speaker,
    ):
        voices = await speaker.voices()
        assert set(voices.values()) == set(server.voices)
        note = await speaker.speak(text, server.voices[1], LANGUAGES["zh-Hans"])
        assert await speaker.speak(text, server.voices[1], LANGUAGES["zh-Hans"]) is note
    assert len(server.asked) > 1
    assert " ".join(said for _, said, _ in server.asked) == text.strip()
    assert sound_of(note.data) == ("ogg", "opus", pytest.approx(len(server.asked) / 2, rel=0.1))
    assert note.seconds == pytest.approx(sound_of(note.data)[2], abs=0.05)
    server.assert_clean()


async def test_the_operator_can_narrow_the_voices(tmp_path):
    async with FakeSilero() as server:
        config = SpeechConfig(engine="silero", voices=["Boris"], **server.settings)
        async with aclosing(Speaker(config, tmp_path)) as speaker:
            assert await speaker.voices() == {"Boris": "boris"}


@pytest.mark.parametrize(
    "data", [b"", b'{"status_code": 500}', wav()[:44], picture().data, b"#EXTM3U\n#EXTINF:1,\na.wav"]
)
def test_what_is_no_sound_is_refused(data):
    with pytest.raises(UserError, match="voice-not-audio"):
        voice_note([data])


@pytest.mark.parametrize(
    ("text", "dialogue"),
    [
        ('She nods. "Come in," she says. “Sit.”', "Come in,\nSit."),
        ("Она кивает. «Входи».\n— Садись, — говорит она. — Вот чай — горячий.", "Входи\nСадись, Вот чай — горячий."),
        ("她点头。「请进。」", "请进。"),
        ('"Cut sho', "Cut sho"),
        ("She only nods.", ""),
        ('"Roses are red,\nviolets blue," she reads. "Bye."', "Roses are red,\nviolets blue,\nBye."),
        ('"Wait\nShe turns. "Well?"', "Wait\nWell?"),
        ('He is 6\'2" tall. "Room 12"', "Room 12"),
        ("»Hallo«, sagte sie. »Komm«", "Hallo\nKomm"),
    ],
)
def test_dialogue_is_found_in_each_way_of_quoting(text, dialogue):
    assert spoken_part(text, dialogue_only=True) == dialogue


@given(st.text("ab .。\n…", max_size=80))
def test_passages_fit_and_lose_no_letter(text):
    parts = passages(text, 10, 1000)
    assert all(len(part) <= 10 for part in parts)
    assert [each for each in "".join(parts) if each in "ab"] == [each for each in text if each in "ab"]


def test_a_long_reply_stops_at_a_sentence():
    assert passages("One two. Three four. Five six.", 100, 20) == ["One two. Three four."]


async def test_piper_names_a_voice_that_it_cannot_have(tmp_path):
    pytest.importorskip("piper")
    (tmp_path / "broken.onnx").write_bytes(b"no model")
    speaker = Speaker(SpeechConfig(engine="piper"), tmp_path)
    for voice, key in (("nobody", "voice-piper-unknown"), ("broken", "voice-piper-failed")):
        with pytest.raises(UserError, match=key):
            await speaker.speak("Hello.", voice, ENGLISH)


@pytest.mark.skipif(not os.environ.get("TEST_DOWNLOADS"), reason="downloads a voice")
async def test_the_embedded_voice_gives_an_ogg_opus_note(tmp_path):
    speaker = Speaker(SpeechConfig(engine="piper"), tmp_path)
    (voice,) = await speaker.voices()
    note = await speaker.speak("Come in, traveller. The fire is warm, and the stew is nearly ready.", voice, ENGLISH)
    container, codec, seconds = sound_of(note.data)
    assert (container, codec) == ("ogg", "opus")
    assert 2 < seconds < 8
