import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.adapters.discord import text as discord_text
from innkeep.adapters.markup import Run, Style, escape, parse, plain
from innkeep.adapters.splitting import split
from innkeep.adapters.telegram import text as telegram_text
from innkeep.adapters.terminal.render import styled
from tests.rig.fake_telegram.text import formatted

PIECES = [
    "*",
    "**",
    "_",
    "~~",
    "||",
    "`",
    "```",
    "\\",
    "# ",
    "- ",
    "\n",
    "\n\n",
    " ",
    '"',
    ". ",
    "@",
    "ab",
    "я",
    "🙂",
    "。",
]
markups = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def italics(markup, **options):
    return [run.text for run in parse(markup, **options) if Style.ITALIC in run.style]


@pytest.mark.parametrize(
    ("markup", "shown", "italic"),
    [
        ('*She nods.* "Yes."', 'She nods. "Yes."', ["She nods."]),
        ("*She reaches for", "She reaches for", ["She reaches for"]),
        ("*One\n\nTwo*", "One\n\nTwo", ["One\n\nTwo"]),
        ('*One\n\n"Two" *three*', 'One\n\n"Two" three', ["One", "three"]),
        ("*She said *no* softly*", "She said no softly", ["She said no softly"]),
        ("*Sloppy * end", "Sloppy  end", ["Sloppy "]),
        ("She nods.* Yes.", "She nods. Yes.", []),
        ("Yay ^_^ and >_< too", "Yay ^_^ and >_< too", []),
        ("Бл*ть, f*ck this sh*t", "Бл*ть, f*ck this sh*t", []),
        (
            '*She waves.\n"Hello." *She smiles.* "In."',
            'She waves.\n"Hello." She smiles. "In."',
            ["She waves.", "She smiles."],
        ),
        ("* She nods. *", " She nods. ", [" She nods. "]),
        ('"_Never_," she says, _unclosed', '"Never," she says, _unclosed', ["Never"]),
        ("她*微笑*了", "她微笑了", ["微笑"]),
        ("2*3*4 and snake_case_name, f*ck", "2*3*4 and snake_case_name, f*ck", []),
        ("* a list\n* of two", "* a list\n* of two", []),
        ("see https://example.org/a_b_c", "see https://example.org/a_b_c", []),
    ],
)
def test_actions_are_italic_and_other_marks_stay(markup, shown, italic):
    assert (plain(parse(markup)), italics(markup)) == (shown, italic)


def test_a_mark_that_has_only_just_arrived_is_not_shown():
    assert plain(parse("She turns. *", unfinished=True)) == "She turns."


def test_discord_gets_balanced_marks_and_dashes_that_stay_dashes():
    assert discord_text.render(parse("- Привет, *сказала она\n- Да*")) == "\\- Привет, *сказала она*\n*\\- Да*"
    assert discord_text.render(parse("[safe](https://example.org)")) == "[safe]\\(https://example.org)"


def test_the_terminal_gets_no_control_codes():
    assert styled(parse("a\x1b]0;title\x07b\x9b2J")).plain == "a]0;titleb2J"


@given(markups)
def test_parsing_loses_no_word(markup):
    assert re.findall("ab|я|🙂", plain(parse(markup))) == re.findall("ab|я|🙂", markup)


@given(markups, st.sampled_from(["", "https://example.org/a_b#c"]))
def test_escaped_text_reads_as_itself(text, link):
    text = link + text
    assert parse(escape(text)) == ((Run(text.strip()),) if text.strip() else ())


@given(markups, st.integers(24, 80))
def test_parts_fit_and_keep_every_character_in_its_style(markup, limit):
    def characters(text):
        return [(character, run.style) for run in text for character in run.text if not character.isspace()]

    text = parse(markup)
    parts = split(text, limit, lambda part: len(discord_text.render(part)))
    assert all(0 < len(discord_text.render(part)) <= limit for part in parts)
    assert [each for part in parts for each in characters(part)] == characters(text)


@given(markups)
def test_telegram_takes_whatever_a_model_writes(markup):
    call = telegram_text.render(parse(markup))
    stored = formatted(
        {"text": call["text"], "entities": [each.model_dump(exclude_none=True) for each in call["entities"]]}
    )
    assert stored.get("text", "").replace("\u2060", "") == plain(parse(markup)).strip()


def test_a_cut_prefers_the_end_of_a_paragraph():
    first, second = split(
        parse("*" + "one " * 15 + "end.\n\nNext. " + "two " * 10 + "end*"), 100, lambda t: len(plain(t))
    )
    assert first[-1].text.endswith("end.") and second[0] == Run(plain(second), Style.ITALIC)


def test_a_telegram_part_has_at_most_a_hundred_entities():
    parts = split(parse("*a* b " * 300), 3850, lambda part: telegram_text.measure(part, 3850))
    assert max(len(telegram_text.render(part)["entities"]) for part in parts) <= 100
