"""Regex scripts outside a prompt, their limits, and HTML."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innkeep.core.formats.scripts import Placement, RegexScript
from innkeep.core.prompt.filters import Filters
from innkeep.core.text.html import html_to_text
from tests.core.staging import noticed, prompt, scene, whole


def script(pattern, replacement, **fields):
    return RegexScript(name="Tidy", pattern=pattern, replacement=replacement, placement=(1, 2), **fields)


def test_each_script_runs_only_for_its_use():
    scripts = [script("/a/", "1"), script("/b/", "2", for_display=True), script("/c/", "3", for_prompt=True)]
    filters = Filters(scene(scripts=[*scripts, script("/d/", "4", on_edit=True)]))
    assert filters.arriving("abcd", Placement.PLAYER) == "1bc4"
    assert filters.arriving("abcd", Placement.PLAYER, edited=True) == "abc4"
    assert filters.arriving("abcd", Placement.REASONING) == "abcd"
    assert filters.shown("abcd") == "a2cd" and whole(prompt("abcd", scripts=scripts)).endswith("ab3d")


def test_arriving_text_sets_variables_and_showing_it_does_not():
    panel = script("/$/", "<div>HP <b>{{incvar::hp}}</b></div>", for_display=True)
    filters = Filters(scene(scripts=[script(r"/\[hp (\d)\]/", "{{setvar::hp::$1}}"), panel]))
    assert filters.arriving("Ouch, {{user}}.[hp 3]", Placement.MODEL) == "Ouch, Ann."
    assert filters.shown("Ouch.") == filters.shown("Ouch.") == "Ouch.\nHP **4**"
    assert filters.state == {"variables": {"hp": "3"}}


@pytest.mark.parametrize(
    ("bad", "notice"),
    [
        (script("/(a+)+$/", "", for_prompt=True), "engine-regex-slow"),
        (script("/a/g", "x" * 100_000, for_prompt=True), "engine-regex-slow"),
        (script("/(a/", "", for_prompt=True), "engine-regex-invalid"),
    ],
)
def test_a_bad_script_is_skipped_with_a_notice_and_the_next_still_runs(bad, notice):
    built = prompt(*["a" * 60 + "!"] * 9, scripts=[bad, script("/!/", "?", for_prompt=True)])
    assert noticed(built) == [notice] and whole(built).endswith("a?")


def test_many_slow_scripts_share_one_allowance():
    scripts = [script(f"/(a+)+{n}/", "", for_prompt=True) for n in range(500)]
    assert "engine-regexes-slow" in noticed(prompt("a" * 60, scripts=scripts))


def test_prompts_are_built_in_several_threads_at_once():
    def build(number):
        return whole(prompt(f"😀 {number}", scripts=[script(r"/(.)(.) (\d+)/", "$3$1$2", for_prompt=True)]))

    with ThreadPoolExecutor(4) as pool:
        assert all(text.endswith(f"{number}😀") for number, text in enumerate(pool.map(build, range(100))))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("She *nods*. 1 < 2 > 0 <sigh> &amp;\n\n    Indented", None),
        ("Use `<div>` like so:\n```html\n<b>x</b>\n```", None),
        (
            "Hm.\n\n<style>p{color:red}</style><script>if(a<b)go()</script><p>Tea &amp; <i>cake </i></p>",
            "Hm.\n\nTea & *cake*",
        ),
        ("<table>\n <tr><th>HP</th><td>7</td></tr>\n <tr><td>MP</td><td>2</td></tr></table>", "HP | 7\nMP | 2"),
        ("<details><summary>Bag</summary><ul><li>Rope<li>Lamp</ul></details>", "**Bag**\n• Rope\n• Lamp"),
        ('<img src="x.png" alt="A map"><br><button onclick="if(a>b)go()">Go</button><!-- secret -->', "A map\nGo"),
        ("```html\n<!DOCTYPE html><html><head><title>T</title></head><body>Panel</body></html>\n```", "Panel"),
        ("<span>HP</span><span>7</span> <span>o</span><span>h</span>", "HP 7 oh"),
        ("<status>Tired</status> <状态>累</状态>", "Tired 累"),
        ('<b>Half</b> a <div style="col', "**Half** a"),
    ],
)
def test_html_is_shown_as_readable_text(html, text):
    assert html_to_text(html) == (text or html)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["<", ">", "</", "<b>", "</b>", "<td>", "<![", "&#", "9" * 5000, '"', "`", "a", " ", "\ue001"])
    )
)
def test_any_markup_keeps_the_prose_before_it(pieces):
    assert html_to_text("<p>Prose</p>" + "".join(pieces)).startswith("Prose")
