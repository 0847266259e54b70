import pytest

from innkeep.core.formats.templates import ReasoningTemplate
from innkeep.core.prompt.scene import Action
from innkeep.core.text.replies import Reader
from tests.core.staging import prompt

READER = Reader("Mira", ["\nAnn:"])


@pytest.mark.parametrize(
    ("raw", "reasoning"),
    [
        ("Mira: Good evening.\nAnn: I pay.", ""),
        ("\n<think>Plan.\nAnn: might pay.</think>\n\nMira: Good evening.", "Plan.\nAnn: might pay."),
        ("Mira: <thinking>Plan.</thinking>Good evening.", "Plan."),
    ],
)
def test_no_label_tag_thought_or_stop_string_is_ever_shown(raw, reasoning):
    shown = {READER.read(raw[:end], finished=False).text for end in range(len(raw) + 1)}
    assert all("Good evening.".startswith(text) for text in shown)
    assert READER.read(raw)[:2] == ("Good evening.", reasoning)


def test_a_lone_closing_tag_ends_the_reasoning():
    assert READER.read("Plan.</think>Good evening.")[:2] == ("Good evening.", "Plan.")
    assert READER.read("Plan.</thi", finished=False).text == "Plan."


def test_reasoning_that_never_ends_leaves_no_text():
    assert READER.read("<think>Plan, and plan")[:2] == ("", "Plan, and plan")


def test_a_reasoning_template_adds_its_tags():
    reader = prompt("Hi", reasoning=ReasoningTemplate(prefix="<plan>\n", suffix="\n</plan>")).reader
    assert reader.read("<plan>Smile.</plan>Hello.")[:2] == ("Hello.", "Smile.")


def test_a_continuation_is_joined_on():
    reader = prompt("It was", action=Action.CONTINUE).reader
    assert [reader.read(raw).text for raw in ("late.", "\n\nLate.", "")] == [
        "It was late.",
        "It was\n\nLate.",
        "It was",
    ]


@pytest.mark.parametrize(("before", "raw"), [("It is late", ", she thinks"), ("天色已", "晚")])
def test_no_space_is_put_where_none_belongs(before, raw):
    assert Reader("Mira", before=before).read(raw).text == before + raw


def test_an_unfinished_sentence_can_be_dropped():
    assert Reader("Mira", whole_sentences=True).read('"Go." She tur').text == '"Go."'
