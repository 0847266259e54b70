import random

import pytest

from innkeep.core.scenes.addressing import named
from innkeep.core.scenes.cast import Actor, compile_character
from innkeep.core.text.replies import Reader

NAMES = ["Old Tobin", "Ольга", "Дмитрий", "Éloïse", "小雪", "Mira", "Mira Stone", "민수", "R2 (spare)"]
CAST = [Actor(None, compile_character({"name": name}), None) for name in NAMES]
CAST.append(Actor(None, compile_character({"name": "Bartholomew", "nickname": "Bat"}), None))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tobin, a drink", ["Old Tobin"]),
        ("the old mill is made of stone", []),
        ("a miracle in battle", []),
        ("Спроси Ольгу и Дмитрия", ["Ольга", "Дмитрий"]),
        ("ELOISE ?", ["Éloïse"]),
        ("你好小雪和Mira在吗", ["小雪", "Mira"]),
        ("Mira Stone's turn", ["Mira Stone"]),
        ("민수야 안녕", ["민수"]),
        ("hey bat and r2 (spare)", ["Bartholomew", "R2 (spare)"]),
    ],
)
def test_names_are_found_in_any_script(text, names):
    assert [actor.name for actor in named(CAST, text)] == names


def test_another_speakers_words_are_never_shown_however_the_stream_is_cut():
    reader, dice = Reader("Mira", ["\nAnn:"], others=["Ann", "小雪"]), random.Random(1)
    for _ in range(200):
        label = dice.choice(["Ann:", "**Ann:**", "*Ann*:", "小雪：", "  Ann:"])
        raw = f"{dice.choice(['', 'Mira: ', '**Mira:** '])}Ask Ann: now.\n{label} theirs"
        assert reader.read(raw).text == "Ask Ann: now."
        assert "Ask Ann: now.".startswith(reader.read(raw[: dice.randrange(len(raw))], finished=False).text)
