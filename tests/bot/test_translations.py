"""Every translation says what the English does: the same messages, details, cases and commands."""

import re
from collections import defaultdict
from pathlib import Path

import pytest
from babel import Locale
from fluent.syntax import ast, parse
from fluent.syntax.visitor import Visitor

from innkeep.bot import locales
from innkeep.bot.commands.registry import LONGEST_DESCRIPTION, LONGEST_LABEL

FOLDER = Path(locales.__file__).parent
TRANSLATED = [locale for locale in locales.LOCALES if locale != locales.ENGLISH]
PLURALS = {"zero", "one", "two", "few", "many", "other"}
TYPED = re.compile(r"`[^`]+`|(?<![\w/:`.])/[a-z]+", re.ASCII)


def patterns_in(source):
    for entry in parse(source, with_spans=False).body:
        assert not isinstance(entry, ast.Junk), entry.content
        if isinstance(entry, ast.Message):
            yield from [(entry.id.name, entry.value)] if entry.value else []
            yield from ((f"{entry.id.name}.{each.id.name}", each.value) for each in entry.attributes)


def catalogue(locale):
    found = {}
    for file in (FOLDER / locale).glob("*.ftl"):
        for key, pattern in patterns_in(file.read_text("utf-8")):
            assert key not in found and key.partition("-")[0] == file.name.partition(".")[0], f"{key} in {file}"
            found[key] = pattern
    return found


class Reading(Visitor):
    """What a message is made of, with the messages that it includes."""

    def __init__(self, pattern, messages):
        self.messages, self.text, self.printed, self.selects = messages, "", set(), []
        self.visit(pattern)

    def visit_TextElement(self, node):
        self.text += node.value

    def visit_VariableReference(self, node):
        self.printed.add(node.id.name)
        self.text += "$"

    def visit_MessageReference(self, node):
        self.visit(self.messages[f"{node.id.name}.{node.attribute.name}" if node.attribute else node.id.name])

    def visit_SelectExpression(self, node):
        self.selects.append(node)
        for variant in node.variants:
            self.text += "\n"
            self.visit(variant.value)

    @property
    def cases(self):
        """By variable, those that are no matter of grammar."""
        cases = defaultdict(set)
        for select in self.selects:
            cases[select.selector.id.name] |= variants(select).keys() - PLURALS
        return cases


def variants(select):
    return {getattr(each.key, "name", None) or each.key.value: each.value for each in select.variants}


def faults(locale, english, translation):
    for key in english.keys() ^ translation.keys():
        yield key, "missing" if key in english else "surplus"
    for key in english.keys() & translation.keys():
        theirs, ours = Reading(english[key], english), Reading(translation[key], translation)
        if ours.printed != theirs.printed or not ours.cases.keys() <= theirs.printed | theirs.cases.keys():
            yield key, "placeholders"
        if any(not cases <= ours.cases[name] for name, cases in theirs.cases.items()):
            yield key, "variants"
        if set(TYPED.findall(ours.text)) != set(TYPED.findall(theirs.text)):
            yield key, "commands"
        if not all(counts_rightly(locale, select, translation) for select in ours.selects):
            yield key, "plurals"
        limit = LONGEST_LABEL if key.endswith(".menu") else LONGEST_DESCRIPTION
        if key.startswith("command-") and len(ours.text) > limit:
            yield key, "too long"


def counts_rightly(locale, select, messages):
    """Russian's "one" is also 21, so it must show its number if the other forms do."""
    forms, known = variants(select), Locale(locale).plural_form.tags
    if not (used := forms.keys() & PLURALS - {"other"}):
        return True
    shown = {select.selector.id.name in Reading(forms[form], messages).printed for form in forms.keys() & PLURALS}
    return used <= known and len(known - used) <= ("other" in forms) and len(shown) == 1


@pytest.mark.parametrize("locale", TRANSLATED)
def test_a_translation_matches_the_english(locale):
    assert sorted(faults(locale, catalogue(locales.ENGLISH), catalogue(locale))) == []


@pytest.mark.parametrize(
    ("english", "russian", "fault"),
    [
        ("a = x\n .b = y", "a = х", "missing"),
        ("a = x", "a = х\nb = у", "surplus"),
        ("a = { $name }", "a = { $nmae }", "placeholders"),
        ("a = x", "a = { $n ->\n [0] а\n *[other] б\n}", "placeholders"),
        ("a = { $n ->\n [0] x\n *[other] y\n}", "a = б", "variants"),
        ("a = Use `/chat start`.", "a = См. `/чат start`.", "commands"),
        ("a = Use /memory.", "a = См. память.", "commands"),
        ("a = { $n }", "a = { $n ->\n [one] { $n } ход\n *[other] { $n } ходов\n}", "plurals"),
        ("a = { $n }", "a = { $n ->\n [one] ход\n [few] { $n } хода\n *[many] { $n } ходов\n}", "plurals"),
        ("command-a = x", f"command-a = {'я' * 101}", "too long"),
    ],
)
def test_each_kind_of_mismatch_is_found(english, russian, fault):
    assert [kind for _, kind in faults("ru", dict(patterns_in(english)), dict(patterns_in(russian)))] == [fault]
