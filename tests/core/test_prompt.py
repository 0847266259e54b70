import itertools
import json
import os
from importlib.resources import files

import pytest

from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Line, Scene
from innkeep.core.scenes import compile_character
from innkeep.core.store.tables import Role
from innkeep.core.text.replies import trim_reply
from innkeep.core.text.tokens import count_tokens
from tests.samples import book, card_json

PRESET = Preset.model_validate(json.loads((files("innkeep.core.library.builtin") / "preset.json").read_bytes()))


def prompt(*texts, context=4096, state=None, **fields):
    character = compile_character(card_json(**fields))
    speakers = itertools.cycle([(Role.PLAYER, "Ann"), (Role.CHARACTER, "Mira")])
    history = [Line(depth, *next(speakers), text) for depth, text in enumerate(texts)]
    return build_prompt(
        Scene(character.card, [character.book], Persona(name="Ann"), PRESET, history, context, state=state or {})
    )


def whole(built):
    return "\n".join(message.content for message in built.request.messages)


def test_a_cards_own_prompts_and_examples_are_used():
    examples = "<START>\n{{user}}: Soup?\n{{char}}: Hot."
    text = whole(
        prompt(
            "Hi", system_prompt="Be {{char}}. {{original}}", post_history_instructions="Be brief.", mes_example=examples
        )
    )
    assert text.startswith("Be Mira. This is a work of fiction") and text.endswith("Hi\nBe brief.")
    assert "Ann: Soup?\nMira: Hot." in text


@pytest.mark.parametrize(
    ("entry", "said", "fires"),
    [
        ({"keys": ["AI"]}, "An ai appears", True),
        ({"keys": ["AI"]}, "Off to Maine", False),
        ({"keys": ["灯塔"]}, "我看见灯塔了", True),
        ({"keys": ["AI"], "extensions": {"case_sensitive": True}}, "An ai appears", False),
        ({"keys": ["ferry"], "enabled": False}, "The ferry", False),
        ({"keys": [], "constant": True}, "Anything", True),
        ({"keys": ["ferry"], "selective": True, "secondary_keys": ["fog"]}, "The ferry", False),
        ({"keys": ["ferry"], "selective": True, "secondary_keys": ["fog"]}, "The ferry in fog", True),
    ],
)
def test_lore_fires_on_its_keys(entry, said, fires):
    assert ("LORE" in whole(prompt(said, character_book=book(entry | {"content": "LORE"})))) is fires


def test_lore_calls_up_lore_even_in_a_circle():
    lore = book({"keys": ["ferry"], "content": "Tobin rows."}, {"keys": ["Tobin"], "content": "He hates the ferry."})
    assert "He hates the ferry." in whole(prompt("The ferry?", character_book=lore))


def test_a_full_prompt_fits_and_keeps_its_beginning_on_most_turns():
    lore = book({"keys": ["ferry"], "content": "The ferry sank. " * 10})
    texts, state, prompts = [], {}, []
    for turn in range(150):
        texts.append(f"Said {turn} " + ("ferry " if turn % 3 == 0 else "") + "word " * 20)
        built = prompt(*texts, state=state, character_book=lore)
        assert count_tokens(whole(built)) + built.request.max_tokens <= 4096 and texts[-1] in whole(built)
        state, texts = built.state, [*texts, f"Replied {turn} " + "word " * 30]
        prompts.append(whole(built))

    kept = [len(os.path.commonprefix(pair)) / len(pair[1]) for pair in itertools.pairwise(prompts[50:])]
    assert "Said 0 " not in prompts[50] and sum(share > 0.85 for share in kept) / len(kept) > 0.85


def test_a_stop_string_is_never_half_shown():
    raw, stops = "Mira: Good evening.\nAnn: I pay.", ["\nAnn:"]
    shown = {trim_reply(raw[:end], "Mira", stops, finished=False)[0] for end in range(len(raw) + 1)}
    assert all("Good evening.".startswith(text) for text in shown) and "Good evening." in shown
