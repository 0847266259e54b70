"""Every table is accounted for, and quotes are found."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.core.privacy.holdings import HOLDINGS, Fate, holdings, within
from innkeep.core.privacy.quotes import CUT, Quotes
from innkeep.core.store.tables import Base

NAMING = {"person", "author", "user", "owner", "by"}
SAID = "I have never told anyone about the cellar. Write to ann@example.org or ring 555-0199."


@pytest.mark.parametrize(("table", "holding"), holdings(), ids=[table.name for table, _ in holdings()])
def test_erasure_accounts_for_every_table(table, holding):
    advice = "Say in innkeep/core/privacy/holdings.py whose its rows are, and fill it in tests/scenarios/living.py"
    assert table.name in HOLDINGS or holding.fate is Fate.WORKED_OUT, advice
    assert NAMING & set(table.columns.keys()) <= {holding.who}, advice
    assert {holding.who, *holding.blank, *holding.withheld} - {""} <= set(table.columns.keys())
    assert (within(table, ["a space"]) is None) == (holding.fate in (Fate.NOBODYS, Fate.BLOB)), "It outlives its space"


def test_no_entry_is_for_a_table_that_has_gone():
    assert HOLDINGS.keys() <= Base.metadata.tables.keys()


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ('"*Never* told anyone about the CELLAR?" she asks.', f'"*{CUT}?" she asks.'),
        ("She dials 555-0199, then writes to Ann@example.org.", f"She dials {CUT}, then writes to {CUT}."),
        ("I have never seen the cellar.", "I have never seen the cellar."),
    ],
)
def test_quotes_are_cut_and_chance_is_left(reply, left):
    quotes = Quotes()
    quotes.learn([SAID])
    assert quotes.cut(reply) == left


@given(st.text(), st.text())
def test_a_quote_goes_whatever_is_around_it(before, after):
    quotes = Quotes()
    assert quotes.cut(before) == before
    quotes.learn([SAID])
    assert "cellar" not in quotes.cut(f"{before} {SAID} {after}")
