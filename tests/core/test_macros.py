from datetime import UTC, datetime
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innkeep.core.text.macros import Macros
from tests.core.staging import character, noticed, prompt, whole

NOW = datetime(2031, 3, 2, 15, 4, 5, tzinfo=UTC)
PIECES = [
    "{{",
    "}}",
    "{",
    "}",
    "::",
    ":",
    " ",
    "\n",
    "/",
    "#",
    "!",
    ".x",
    "$y",
    "=",
    "++",
    "1",
    "1e999",
    "[",
    "\\",
    "é",
]
PIECES += ["if", "else", "//", "trim", "setvar", "addvar", "setvarkey", "roll", "pick", "random", "time", "timediff"]


def expand(text, seed=0, chat=0):
    return Macros({"user": "Ann"}, [], chance=Random(seed), now=NOW, pick_seed=chat).expand(text)


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("{{time}} {{date}} {{weekday}}", "3:04 PM March 2, 2031 Sunday"),
        ("{{isodate}}T{{isotime}} {{time_UTC+9}} {{time::UTC-3}}", "2031-03-02T15:04 12:04 AM 12:04 PM"),
        ("{{datetimeformat Do [of] MMM YY, h:mm:ss a}}", "2nd of Mar 31, 3:04:05 pm"),
        ("{{timeDiff::2031-01-03::2031-01-01}}", "in 2 days"),
    ],
)
def test_time(text, expanded):
    assert expand(text) == expanded


def test_random_and_roll_vary_while_pick_keeps_to_its_chat():
    def outcomes(text, vary="seed"):
        return {expand(text, **{vary: number}) for number in range(200)}

    assert (
        outcomes("{{random::a::b}}") == outcomes("{{random: a, b}}") == outcomes("{{pick::a::b}}", "chat") == {"a", "b"}
    )
    assert outcomes("{{roll:2d3+1}}") == set("34567") and len(outcomes("{{pick::a::b}}")) == 1


def test_a_field_that_prints_itself_gets_a_notice():
    built = prompt("Hi", card=character(description="Tall.{{description}}"))
    assert whole(built).count("Tall.") == 1 and noticed(built) == ["engine-macro-loop"]


@pytest.mark.parametrize(
    "text",
    [
        "{{.a = x}}" + "{{.a = {{.a}}{{.a}}}}" * 60,
        "{{if user}}" * 200 + "{{/if}}" * 200,
        "{{newline::9999}}" * 400,
    ],
)
def test_macros_that_run_away_cost_only_their_own_text(text):
    built = prompt("Hi {{user}}", card=character(description=text), context=100_000)
    assert noticed(built) == ["engine-macros-large"] and "Hi Ann" in whole(built)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_expands_and_what_surrounds_it_is_kept(text):
    assert expand(f"{{{{user}}}}|{text}|end").startswith("Ann|")
    assert "{{" in text or "\\" in text or expand(text) == text
