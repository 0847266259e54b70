"""World Info: its trace, and what depends on chance, on the budget or on earlier turns."""

import pytest

from innkeep.core.formats.lorebooks import LoreSettings
from innkeep.core.lore.trace import Cause, Miss, Reason
from tests.core.staging import EXACT, lorebook, noticed, prompt, whole


def entry(key, content="LORE", **fields):
    return {"key": [key], "content": content} | fields


@pytest.mark.parametrize(
    ("lore", "said", "fires"),
    [
        (entry("AI"), "An ai appears", True),
        (entry("AI"), "Off to Maine", False),
        (entry("AI", matchWholeWords=False), "Off to Maine", True),
        (entry("灯塔"), "我看见灯塔了", True),
        (entry("とうだい"), "あのとうだいです", True),
        (entry("ประภาคาร"), "ฉันเห็นประภาคารแล้ว", True),
        (entry("the old lighthouse keeper"), "Where is the old lighthouse key?", False),
        (entry("ferry", depth="", order="7", position="after_char_defs"), "The ferry", True),
    ],
)
def test_lore_fires_on_its_keys(lore, said, fires):
    assert ("LORE" in whole(prompt(said, lore=[lore]))) is fires


def test_the_trace_gives_each_entrys_chain():
    lore = [
        entry("ferry", "Tobin rows it."),
        entry("Tobin", "He lost a bell."),
        entry("/bel+/", "It rang for the ferry."),
    ]
    built = prompt("The ferry is late", "So?", lore=lore)
    chain = built.lore.chain(built.lore.fired[-1])
    assert [(each.cause, each.key) for each in chain] == [
        (Cause.MESSAGE, "ferry"),
        (Cause.ENTRY, "Tobin"),
        (Cause.ENTRY, "/bel+/"),
    ]
    assert chain[0].message == 1 and not built.notices


@pytest.mark.parametrize(
    ("lore", "miss"),
    [
        (entry("ferry", disable=True), Miss(Reason.DISABLED)),
        ({"content": "LORE"}, Miss(Reason.NO_KEYS)),
        (entry("kraken"), Miss(Reason.NO_MATCH, "2")),
        (entry("boots"), Miss(Reason.TOO_OLD, "boots")),
        (entry("boo"), Miss(Reason.NO_MATCH, "2")),
        (entry("fer"), Miss(Reason.PART_OF_WORD, "fer")),
        (entry("Ferry", caseSensitive=True), Miss(Reason.WRONG_CASE, "Ferry")),
        (entry("ferry", selective=True, keysecondary=["fog"]), Miss(Reason.SECONDARY, "ferry")),
        (entry("ferry", triggers=["continue"]), Miss(Reason.TRIGGER)),
        (entry("ferry", characterFilter={"names": ["Wren"]}), Miss(Reason.CHARACTER)),
        (entry("ferry", delay=9), Miss(Reason.DELAY, "9")),
        (entry("ferry", "@@dont_activate\nLORE"), Miss(Reason.DECORATOR)),
        (entry("Tobin", excludeRecursion=True), Miss(Reason.NO_RECURSION)),
        (entry("ferry", group="boats"), Miss(Reason.GROUP, "boats")),
        (entry("ferry", useProbability=True, probability=0), Miss(Reason.CHANCE, "0")),
        (entry("ferry", "word " * 2000, order=1), Miss(Reason.BUDGET, "1024")),
    ],
)
def test_the_trace_says_why_an_entry_did_not_fire(lore, miss):
    book = lorebook(lore, entry("ferry", "Tobin rows it.", group="boats", groupOverride=True))
    assert prompt("Wipe your boots", "Hm", "The ferry?", books=[book]).lore.why("World", book.entries[0]) == miss


def test_a_preset_with_no_slot_for_lore_gets_a_warning():
    order = EXACT.prompt_order[0]
    items = tuple(item.model_copy(update={"enabled": item.identifier != "worldInfoBefore"}) for item in order.order)
    preset = EXACT.model_copy(update={"prompt_order": (order.model_copy(update={"order": items}),)})
    built = prompt("The ferry?", preset=preset, lore=[entry("ferry"), entry("ferry", "Placed", position=1)])
    assert [each.placed for each in built.lore.fired] == [False, True] and noticed(built) == ["engine-lore-no-slot"]


def test_recursion_never_withdraws_an_entry_that_has_fired():
    lore = [
        entry("ferry", "Calm.", selective=True, selectiveLogic=2, keysecondary=["storm"]),
        entry("ferry", "A storm."),
    ]
    assert len(prompt("The ferry?", lore=lore).lore.fired) == 2


def test_the_budget_serves_the_chats_books_first_and_then_the_highest_order():
    def book(name, *orders):
        return [
            lorebook(*(entry("ferry", f"{name}{order} " + "word " * 60, order=order) for order in orders), name=name)
        ]

    books = {"chat_books": book("chat", 1) + book("second", 2), "persona_books": book("persona", 1)}
    books |= {
        "books": book("card", 5, 9),
        "space_books": [*book("space", 99), lorebook(entry("ferry", ignoreBudget=True))],
    }
    built = prompt("The ferry?", lore_settings=LoreSettings(budget_cap=400), **books)
    assert [each.book for each in built.lore.fired] == ["second", "chat", "persona", "card", "World"]
    assert "card9" in whole(built) and built.left_out.lore_over_budget == 2


def test_a_book_bound_twice_counts_once():
    book = lorebook(entry("ferry"))
    assert whole(prompt("The ferry?", books=[book], chat_books=[book])).count("LORE") == 1


def test_chance_follows_probabilities_and_weights():
    lore = [entry("ferry", "RARE", useProbability=True, probability=20)]
    lore += [entry("ferry", "HEAVY", group="g", groupWeight=90), entry("ferry", "LIGHT", group="g", groupWeight=10)]
    texts = [whole(prompt("The ferry?", lore=lore, seed=seed)) for seed in range(200)]
    rare, heavy, light = (sum(word in text for text in texts) for word in ("RARE", "HEAVY", "LIGHT"))
    assert 25 < rare < 55 and heavy + light == 200 and 8 < light < 35


def test_an_entry_sticks_and_then_cools_down():
    texts, state, fired = [], {}, []
    for said in ("ferry", "Hm", "ferry", "ferry", "ferry"):
        built = prompt(*texts, said, lore=[entry("ferry", sticky=4, cooldown=4)], state=state)
        texts, state = [*texts, said, "Hm"], built.state
        fired.append([each.cause for each in built.lore.fired])
    assert fired == [[Cause.MESSAGE], [Cause.STICKY], [], [], [Cause.MESSAGE]]


def test_endless_recursion_is_cut_off_with_a_notice():
    chain = [entry(f"k{n}", f"k{n + 1}", ignoreBudget=True) for n in range(3000)]
    built = prompt("k0", lore=chain)
    assert noticed(built) == ["engine-lore-endless"] and 10 < len(built.lore.fired) < 100


def test_a_catastrophic_key_costs_only_its_own_entry():
    built = prompt("a" * 60 + "! ferry", lore=[entry("/(a+)+$/", "NEVER", comment="Greedy"), entry("/fer+y/")])
    assert "LORE" in whole(built) and [dict(each.details) for each in built.notices] == [{"name": "Greedy"}]
