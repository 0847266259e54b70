"""Merging an author's newer lorebook into one that its keeper has edited."""

import copy
import random

import jsonpatch
import pytest

from innkeep.core.assistant.edits import Draft
from innkeep.core.assistant.merging import Clash, interleave, merge
from innkeep.core.assistant.versions import compare_books, replace_book
from innkeep.core.library.fields import CARD_ENTRY
from innkeep.core.store.tables import Kind
from tests.samples import card_json


def entry(name, content="", **fields):
    return {"comment": name, "keys": [name.lower()], "content": content or f"{name}1 {name}2", "enabled": True} | fields


def draft(entries, first_id=0):
    numbered = [{"id": number} | each for number, each in enumerate(entries, first_id)]
    return Draft(Kind.CARD, card_json(character_book={"entries": numbered}))


def outcome(own, edits):
    """The entries without their ids. The patch for the store must give the same as the draft."""
    before = copy.deepcopy(own.whole())
    patch = [step for edit in edits for step in own.apply(edit)]
    assert jsonpatch.apply_patch(before, patch) == own.whole()
    assert len({each["id"] for each in own.entries.values()}) == len(own.entries)
    return [{key: value for key, value in each.items() if key != "id"} for each in own.entries.values()]


def merged(base, mine, newer, first_id=0):
    own = draft(mine)
    choices = compare_books(CARD_ENTRY, draft(base).entries, own.entries, draft(newer, first_id).entries, whole=False)
    edits = [edit for each in choices if (edit := each.edit(each.mine if each.clash else each.newer))]
    return outcome(own, edits), sum(each.clash for each in choices)


A, B, C, D = map(entry, "ABCD")
MY_A, THEIR_A = entry("A", "mine"), entry("A", "theirs")
LONG = entry("L", "The gate is old. It is made of oak. Nobody guards it.")
RENAMED = LONG | {
    "comment": "Gate",
    "keys": ["gate"],
    "content": "The gate is old. It is made of elm. Nobody guards it.",
}

CASES = {
    "added by them": ([A], [A], [A, B], [A, B], 0),
    "added by me": ([A], [A, B], [A], [A, B], 0),
    "added by both under one id": ([A], [A, B], [A, C], [A, B, C], 0),
    "the same added by both": ([A], [A, B], [B, A], [A, B], 0),
    "one topic added by both": ([B], [B, MY_A], [B, THEIR_A], [B, MY_A], 1),
    "changed by them": ([A, B], [A, B], [THEIR_A, B], [THEIR_A, B], 0),
    "changed by me": ([A, B], [MY_A, B], [A, B], [MY_A, B], 0),
    "changed alike": ([A], [MY_A], [MY_A], [MY_A], 0),
    "changed by both": ([A], [MY_A], [THEIR_A], [MY_A], 1),
    "other fields changed": ([A], [MY_A], [A | {"constant": True}], [MY_A | {"constant": True}], 0),
    "keywords changed by both": ([A], [A | {"keys": ["a", "x"]}], [A | {"keys": ["y"]}], [A | {"keys": ["x", "y"]}], 0),
    "removed by them": ([A, B], [A, B], [B], [B], 0),
    "removed by me": ([A, B], [B], [A, B], [B], 0),
    "removed by both": ([A, B], [B], [B], [B], 0),
    "removed by them, changed by me": ([A, B], [MY_A, B], [B], [MY_A, B], 1),
    "removed by me, changed by them": ([A, B], [B], [THEIR_A, B], [B], 1),
    "renumbered by them": ([A, B, C], [MY_A, B, C], [C, B, A], [MY_A, B, C], 0),
    "renumbered by me": ([A, B, C], [C, A, B], [THEIR_A, B, C], [C, THEIR_A, B], 0),
    "renumbered by both": ([A, B, C], [B, C, MY_A], [D, C, A], [C, MY_A, D], 0),
    "twins": ([A, A], [A, A], [A], [A], 0),
    "renamed, rekeyed and reworded": (
        [LONG],
        [LONG | {"constant": True}],
        [B, RENAMED],
        [RENAMED | {"constant": True}, B],
        0,
    ),
}


@pytest.mark.parametrize("first_id", [0, 100])
@pytest.mark.parametrize(("base", "mine", "newer", "expected", "clashes"), CASES.values(), ids=CASES)
def test_three_way(base, mine, newer, expected, clashes, first_id):
    assert merged(base, mine, newer, first_id) == (expected, clashes)


def test_edits_to_different_sentences_both_stand():
    assert merge("One. Two. Three.", "Uno. Two. Three.", "One. Two. Tres.", interleave) == "Uno. Two. Tres."
    assert merge("一。二。三。", "壹。二。三。", "一。二。叁。", interleave) == "壹。二。叁。"
    with pytest.raises(Clash):
        merge("One. Two.", "Uno. Two.", "Eins. Two.", interleave)


@pytest.mark.parametrize("seed", range(30))
def test_changes_to_different_entries_all_stand_however_they_are_shuffled(seed):
    chance = random.Random(seed)
    base = [entry(f"E{number}x") for number in range(12)]
    mine, newer, expected = [entry("Own")], [entry("New")], [entry("Own"), entry("New")]
    for each in base:
        touched, other = chance.sample([mine, newer], 2)
        fate = chance.choice([[], [each], [each | {"content": f"Now {chance.random()}"}]])
        touched += fate
        expected += fate
        other.append(each)
    chance.shuffle(mine), chance.shuffle(newer)
    result, clashes = merged(base, mine, newer)
    assert (sorted(result, key=str), clashes) == (sorted(expected, key=str), 0)
    own = draft(mine)
    replaced = outcome(own, replace_book(CARD_ENTRY, own.entries, draft(newer).entries))
    assert sorted(replaced, key=str) == sorted(newer, key=str)
