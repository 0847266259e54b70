"""Where a step's text goes, and a task's prompt."""

import pytest

from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.metadata import ChatMetadata, NotePosition
from innkeep.core.formats.presets import Preset
from innkeep.core.library.builtin import built_in_templates
from innkeep.core.prompt.scene import ChatMessage, Injection
from tests.core.staging import EXACT, character, prompt, whole

CARD = character(description="[card]", scenario="[scene]", mes_example="<START>\n{{char}}: [example]")
RAW = "{{setvar::x::1}} <user> \\{"
AROUND = {
    Position.BEFORE_CHARACTER: ("", "[card]"),
    Position.AFTER_CHARACTER: ("[scene]", "[example]"),
    Position.ABOVE_EXAMPLES: ("[scene]", "[example]"),
    Position.BELOW_EXAMPLES: ("[example]", "[said]"),
    Position.ABOVE_NOTE: ("", "[note]"),
    Position.BELOW_NOTE: ("[note]", ""),
    Position.AT_DEPTH: ("[said]", ""),
}


def preset(*prompts):
    order = [{"identifier": each["identifier"], "enabled": not each.get("off")} for each in prompts]
    prompts = [{"system_prompt": False} | each for each in prompts]
    return Preset.model_validate({"prompts": prompts, "prompt_order": [{"character_id": 100001, "order": order}]})


@pytest.mark.parametrize("templates", [None, built_in_templates("chatml")])
@pytest.mark.parametrize("note_at", [NotePosition.IN_CHAT, NotePosition.AFTER_MAIN])
@pytest.mark.parametrize("position", AROUND)
def test_an_injection_is_sent_untouched_at_its_position(position, note_at, templates):
    built = prompt(
        "[said]",
        card=CARD,
        preset=EXACT,
        templates=templates,
        metadata=ChatMetadata(text="[note]", position=note_at),
        injections=[Injection(RAW, position=position)],
    )
    before, after = whole(built).split(RAW)
    assert AROUND[position][0] in before and AROUND[position][1] in after and not built.state["variables"]


@pytest.mark.parametrize("position", AROUND)
def test_an_injection_is_sent_when_the_preset_has_no_such_place(position):
    bare = preset(
        {"identifier": "main", "content": "Write."},
        {"identifier": "charDescription", "off": True},
        {"identifier": "chatHistory"},
    )
    assert "[step]" in whole(prompt("Hi", preset=bare, injections=[Injection("[step]", position=position)]))


def test_a_task_takes_the_historys_place_and_misses_only_what_is_for_the_writer():
    own = preset(
        {"identifier": "main", "content": "[main]"},
        {"identifier": "worldInfoBefore"},
        {"identifier": "style", "content": "[style]", "plugin_extra": True},
        {"identifier": "deep", "content": "[deep]", "injection_position": 1},
        {"identifier": "chatHistory"},
        {"identifier": "last", "content": "[last]"},
    )
    given = dict(
        preset=own,
        card=character(description="", scenario="", personality=""),
        lore=[{"key": ["ferry"], "content": "[lore]"}],
    )
    assert "[style]" in whole(prompt("The ferry?", **given))
    built = prompt("The ferry?", **given, task=[ChatMessage("user", RAW)])
    assert whole(built).split("\n") == ["[main]", "[lore]", "[deep]", RAW, "[last]"]
