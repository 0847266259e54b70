import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.core.chats.asides import in_character

MARKS = ("//", "(( ))")


@pytest.mark.parametrize(
    ("text", "story"),
    [
        ("// brb", ""),
        ("//brb\nin five", ""),
        ("((brb))", ""),
        ("((never closed", ""),
        ("*((in italics))*", ""),
        ("I nod. ((nice)) Then I sit.", "I nod. Then I sit."),
        ("((one)) I nod ((two (or so)))", "I nod"),
        ("I nod ((over\ntwo lines))", "I nod"),
        ("I nod // lunch soon\nI sit", "I nod\nI sit"),
        ("I nod\n// lunch soon", "I nod"),
        ("我点头((马上回来))然后坐下", "我点头然后坐下"),
        ("我点头（（马上回来））然后（慢慢）坐下", "我点头然后（慢慢）坐下"),
        ("See https://example.org//map", "See https://example.org//map"),
        ("Жаль(( Но ничего))", "Жаль(( Но ничего))"),
        ("Жаль((( Но ничего)))", "Жаль((( Но ничего)))"),
        ("I frown :((", "I frown :(("),
        ("(quietly) I nod", "(quietly) I nod"),
        ("***", "***"),
    ],
)
def test_what_is_left_for_the_story(text, story):
    assert in_character(text, MARKS) == story


def test_a_chat_has_its_own_marks():
    marks = ("OOC", "[ ]", " ")
    assert in_character("ooc: brb", marks) == ""
    assert in_character("Oocyte [really] // yes", marks) == "Oocyte // yes"


@given(st.text("ab /()*\n", max_size=40))
def test_nothing_is_added_and_without_marks_nothing_is_taken(text):
    letters = iter(text)
    assert all(letter in letters for letter in in_character(text, MARKS))
    assert in_character(text, ()) == text
