"""Budgets, the still prefix, and what no recorded case can show."""

import itertools
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset
from innkeep.core.formats.templates import ContextTemplate, Templates
from innkeep.core.library.builtin import built_in_templates
from innkeep.core.prompt.scene import Action, Injection, Line, Member, Part
from innkeep.core.store.tables import Role
from innkeep.core.text.tokens import count_tokens
from innkeep.errors import UserError
from tests.core.staging import EXACT, STABLE, character, lines, lorebook, prompt, whole

MODES = [None, built_in_templates("chatml")]
EXAMPLES = "".join(f"<START>\n{{{{user}}}}: Soup {n}?\n{{{{char}}}}: {'Hot. ' * 60}\n" for n in range(3))
FERRY = {"key": ["ferry"], "content": "The ferry sank. " * 10}


def play(turns, **fields):
    texts, state = [], {}
    for turn in range(turns):
        texts.append(f"Said {turn} " + ("ferry " if turn % 3 == 0 else "") + "word " * 20)
        yield (built := prompt(*texts, state=state, **fields))
        state, texts = built.state, [*texts, f"Replied {turn} " + "word " * 30]


def test_a_cards_own_prompts_and_examples_are_used():
    card = character(
        system_prompt="Be {{char}}. {{original}}", post_history_instructions="Be brief.", mes_example=EXAMPLES
    )
    text = whole(prompt("Hi", card=card))
    assert text.startswith("Be Mira. This is a work of fiction") and text.endswith("Hi\nBe brief.")
    assert "Ann: Soup 0?\nMira: Hot." in text
    assert "Soup" not in whole(prompt("Hi", card=card, examples=False))


@pytest.mark.parametrize("templates", MODES)
def test_a_full_prompt_keeps_its_beginning_on_most_turns(templates):
    prompts = [whole(built) for built in play(150, lore=[FERRY], templates=templates)]
    kept = [len(os.path.commonprefix(pair)) / len(pair[1]) for pair in itertools.pairwise(prompts[50:])]
    assert "Said 0 " not in prompts[50] and sum(share > 0.85 for share in kept) / len(kept) > 0.85


def test_what_precedes_a_cache_mark_is_sent_again():
    for earlier, later in itertools.pairwise(play(8, lore=[FERRY])):
        end = earlier.request.cache_marks[-1] + 1
        assert later.request.messages[:end] == earlier.request.messages[:end]
        assert end >= len(earlier.request.messages) - 2


@pytest.mark.parametrize("templates", MODES)
def test_examples_leave_before_history_and_stay_out(templates):
    built = list(play(70, card=character(mes_example=EXAMPLES), lore=[FERRY], templates=templates))
    has_examples = ["Soup" in whole(each) for each in built]
    left = has_examples.index(False)
    assert not any(has_examples[left:]) and "Said 0 " in whole(built[left])
    assert (built[left].left_out.examples, built[left].left_out.messages) == (3, 0) and built[-1].left_out.messages


def test_under_exact_examples_leave_block_by_block():
    counts = [each.left_out.examples for each in play(45, card=character(mes_example=EXAMPLES), preset=EXACT)]
    assert counts == sorted(counts) and set(counts) == {0, 1, 2, 3}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["word ", "слово ", "灯塔"]),
    st.lists(st.integers(0, 150), min_size=1, max_size=40),
    st.integers(1500, 5000),
    st.sampled_from([*MODES, built_in_templates("mistral"), built_in_templates("")]),
    st.sampled_from([STABLE, EXACT]),
    st.sampled_from(Action),
)
def test_no_prompt_overflows(word, sizes, context, templates, preset, action):
    lore = [{"constant": True, "content": word * 100, "ignoreBudget": n % 2 == 0} for n in range(12)]
    card = character(description=word * 50, mes_example=EXAMPLES)
    texts = [f"<{n}>{word * size}" for n, size in enumerate(sizes)]
    built = prompt(*texts, card=card, lore=lore, context=context, templates=templates, preset=preset, action=action)
    assert count_tokens(whole(built)) + built.request.max_tokens <= context and texts[-1] in whole(built)


def test_a_card_larger_than_the_context_is_refused_with_the_numbers():
    with pytest.raises(UserError) as caught:
        prompt("Hi", card=character(description="word " * 4000))
    assert caught.value.key == "turn-too-large" and caught.value.details["fixed"] > caught.value.details["context"]


def test_lore_gives_way_to_a_large_card():
    lore = [{"constant": True, "content": f"Fact {n}. " + "word " * 100, "order": n} for n in range(6)]
    built = prompt("Hi", card=character(description="word " * 1900), lore=lore)
    assert "Fact 5" in whole(built) and "Fact 0" not in whole(built) and built.left_out.lore_over_budget


@pytest.mark.parametrize("templates", MODES)
def test_tokens_are_told_by_section(templates):
    built = prompt(
        "The ferry?",
        card=character(mes_example=EXAMPLES),
        persona=Persona(name="Ann", description="A courier."),
        metadata=ChatMetadata(text="Rain is coming."),
        lore=[FERRY],
        templates=templates,
    )
    assert (
        all(built.tokens[part] for part in {*Part} - {Part.STEPS})
        and max(built.tokens, key=built.tokens.get) is Part.EXAMPLES
    )
    assert 1 <= sum(built.tokens.values()) / count_tokens(whole(built)) < 1.3


@pytest.mark.parametrize("templates", MODES)
def test_a_group_shares_one_prefix_whoever_speaks_to_whom(templates):
    cards = [
        character(name, system_prompt=f"Be {name}.", personality="Dry", mes_example=EXAMPLES)
        for name in ("Mira", "Tobin")
    ]
    players = [Persona(name=name, description="{{user}} owes {{char}}.") for name in ("Ann", "Bo")]
    history = [*lines("Hello", "Evening", "Rooms?"), Line(3, Role.PLAYER, "Bo", "Two, please")]
    texts = []
    for card, persona in zip(cards, players, strict=True):
        own = lorebook({"constant": True, "content": f"Secret of {card.name}"}, name=card.name)
        shared = lorebook({"constant": True, "content": "It rains."}, {"constant": True, "content": "{{char}} is wet."})
        table = {"cast": [Member(each) for each in cards], "players": players, "history": history}
        built = prompt(card=card, persona=persona, books=[own], space_books=[shared], templates=templates, **table)
        texts.append(whole(built))
        assert all(text in texts[-1] for text in (f"Be {card.name}.", f"Secret of {card.name}", f"{card.name} is wet"))
        assert {"\nAnn:", "\nBo:"} < set(built.request.stops) and f"\n{card.name}:" not in built.request.stops
    common = os.path.commonprefix(texts)
    assert all(text in common for text in ("Tobin keeps an inn", "Bo: Bo owes", "It rains.", "Ann: Rooms?"))


@pytest.mark.parametrize("templates", MODES)
@pytest.mark.parametrize("names", [-1, 0, 1, 2])
def test_the_model_sees_which_player_said_what(templates, names):
    history = [Line(0, Role.PLAYER, "Ann", "Ale"), Line(1, Role.PLAYER, "Борис", "Tea")]
    text = whole(prompt(history=history, preset=Preset.model_validate({"names_behavior": names}), templates=templates))
    assert "Ann: Ale" in text and "Борис: Tea" in text


def test_the_notes_interval_counts_messages_that_are_no_longer_read():
    note, state, due = ChatMetadata(text="Rain is coming.", interval=3), {}, []
    for turn in range(1, 10):
        built = prompt(history=lines(*["Hm"] * (2 * turn - 1))[-3:], metadata=note, state=state)
        state, due = built.state, due + [turn] * ("Rain" in whole(built))
    assert due == [3, 6, 9]


def test_variables_pass_from_snapshot_to_snapshot_and_messages_do_not_replay_them():
    card = character(first_mes="{{setvar::coins::5}}Hi", description="Coins: {{incvar::coins}}")
    first = prompt("Hi", "{{setvar::coins::99}}", card=card)
    assert first.state["variables"] == {"coins": "5"}
    for _ in ("a reply", "its swipe"):
        assert "Coins: 6" in whole(prompt("Hi", "More", card=card, state=first.state))


@pytest.mark.parametrize("main", [{"forbid_overrides": True}, {"identifier": "other"}])
def test_a_chats_own_system_prompt_is_always_sent(main):
    prompts = [{"identifier": "main", "content": "Preset."} | main, {"identifier": "chatHistory"}]
    order = [{"identifier": each["identifier"], "enabled": True} for each in prompts]
    preset = Preset.model_validate({"prompts": prompts, "prompt_order": [{"character_id": 100001, "order": order}]})
    assert whole(prompt("Hi", preset=preset, system_prompt="Be {{char}}.")).startswith("Be Mira.")


def test_either_kind_of_preset_works_in_either_mode():
    samplers = Preset.model_validate({"temp": 0.7, "genamt": 99})
    chat, text = prompt("Hi", preset=samplers), prompt("Hi", templates=MODES[1])
    assert (chat.request.samplers.temperature, chat.request.max_tokens) == (0.7, 99)
    assert "You play Mira" in whole(chat) and "You play Mira" in text.request.text


def test_hints_and_injections_come_last():
    built = prompt("Hi", hint="be colder", injections=[Injection("Recalled.", depth=1)])
    assert whole(built).endswith("Recalled.\nHi\n[Direction for this reply: be colder]")


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("chatml", "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"),
        ("llama3", "user<|end_header_id|>\n\nHi<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n"),
        ("gemma", "<start_of_turn>user\nHi<end_of_turn>\n<start_of_turn>model\n"),
        ("mistral", "Welcome</s>[INST] Hi[/INST]"),
        ("alpaca", "### Instruction:\nHi\n\n### Response:\n"),
        ("unknown", "Mira: Welcome\nAnn: Hi\nMira:"),
    ],
)
def test_built_in_templates(name, ending):
    assert prompt("Welcome", "Hi", templates=built_in_templates(name)).request.text.endswith(ending)


def test_a_story_string_cannot_loop_and_a_broken_one_is_named():
    def built(story):
        return prompt("Hi", templates=Templates(ContextTemplate(story_string=story)))

    assert whole(built("{{#each this}}{{char}}{{/each}}{{> self}}")).count("Mira") == 2
    with pytest.raises(UserError, match="engine-story-string"):
        built("{{#if system}}unclosed")
