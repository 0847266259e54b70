"""Adding entries up, checking what a model proposes, and Luker's files."""

import json
import random
from types import SimpleNamespace

import pytest

from innkeep.core.memory.compression import due_groups
from innkeep.core.memory.graph import Graph, Source, name_id
from innkeep.core.memory.luker import entries_of, read_store, write_store
from innkeep.core.memory.mentions import Passage
from innkeep.core.memory.operations import Correction, Entry, Link, Rollup, Write, dump_operations, load_operations
from innkeep.core.memory.outline import Outline
from innkeep.core.memory.proposals import Reading
from innkeep.core.memory.schemas import built_in_schema
from innkeep.core.memory.tally import Tally
from innkeep.core.store.tables import Role
from innkeep.core.store.tables.memory import Origin

SCHEMA, PERSON = built_in_schema(), "character_sheet"


def person(name, *aliases, **fields):
    return Write(id=name_id(PERSON, name), type=PERSON, title=name, aliases=aliases, fields=fields)


def read(number, *operations):
    return Entry(number, Origin.EXTRACTION, Source(number, number), operations)


def corrected(name, **changes):
    return Entry(999, Origin.CORRECTION, Source(-1, -1), [Correction(id=name_id(PERSON, name), type=PERSON, **changes)])


def people(graph):
    return {node.title: (node.aliases, dict(node.fields)) for node in graph.nodes.values()}


def shape(graph):
    return {node.id: (node.text, node.pinned, node.parent, node.edges) for node in graph.nodes.values()}


def proposed(answer, text, graph=None, shown=()):
    reading = Reading(SCHEMA, text, Passage(text), graph or Graph(), shown, ["Ann", "Mira"])
    return reading.operations({"event": [{"summary": "They talked."}]} | answer)[1:]


def sum_up(tally):
    while group := next(due_groups(tally.graph, SCHEMA), None):
        children = {node.id: node.digest for node in group.nodes}
        rollup = Rollup(id=group.id, type="event", fields={"summary": "All"}, level=group.level, children=children)
        tally.extend(
            [entry := Entry(0, Origin.COMPRESSION, Source(group.nodes[0].first, group.nodes[-1].last), [rollup])]
        )
        yield entry


def events(count):
    return [read(at, Write(id=f"e{at}", type="event", fields={"summary": f"Event {at}"})) for at in range(count)]


def test_two_nodes_become_one_when_a_name_comes_out_and_two_again_when_a_player_says_so():
    tie = Link(source=name_id(PERSON, "Ann"), relation="hostile_to", target=name_id(PERSON, "fox"))
    entries = [read(0, person("Fox", goal="Gold"), person("Ann"), tie), read(1, person("Tobin", state="Ill"))]
    entries += [read(2, person("TOBIN", "Fox")), read(3, person("fox", state="Well"))]
    graph = Tally(entries).graph
    assert people(graph) == {"Ann": ((), {}), "TOBIN": (("Fox",), {"goal": "Gold", "state": "Well"})}
    tobin = graph.find(name_id(PERSON, "Tobin"))
    assert [other.title for _, other in graph.neighbours(tobin)] == ["Ann"] and len(tobin.sources) == 4
    assert people(Tally([*entries, corrected("Fox", aliases=())]).graph).keys() == {"Ann", "Fox", "Tobin"}


def test_a_shared_alias_merges_nobody():
    assert len(Tally([read(0, person("Tobin", "Captain"), person("Wren", "Captain"))]).graph.nodes) == 2


def test_what_is_forgotten_stays_so_until_it_is_added_again_and_then_starts_afresh():
    entries = [
        read(0, person("Tobin", goal="Gold")),
        corrected("Tobin", forgets_up_to=0),
        read(1, person("Tobin", state="Ill")),
    ]
    assert not Tally(entries).graph.nodes
    again = Tally([*entries, corrected("Tobin", creates=True, title="Tobin")])
    assert people(again.graph) == {"Tobin": ((), {"state": "Ill"})}


def test_an_operation_falls_with_the_name_that_it_borrowed_and_stands_again_when_that_returns():
    first, unmasking = read(0, person("Fox"), person("Tobin")), read(1, person("Tobin", "Fox"))
    graph = Tally([first, unmasking]).graph
    later = read(
        9, *proposed({PERSON: [{"title": "Tobin", "state": "Asleep"}]}, "Fox sleeps.", graph, [*graph.nodes.values()])
    )
    assert "Asleep" in str(people(Tally([first, unmasking, later]).graph))
    without = Tally([first, later])
    assert "Asleep" not in str(people(without.graph)) and [*without.unfounded] == [9]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I met Tobin's dog.", "Tobin"),
        ("Я видел Анну с Иваном.", "Иван"),
        ("Я видел Анну.", "Анна"),
        ("我见到了林小雨。", "林小雨"),
    ],
)
def test_a_name_must_be_in_the_text_in_some_form(text, name):
    rows = [{"title": name, "aliases": ["Nobody", "I"]}, {"title": "Gandalf"}, {"title": "Mira", "aliases": ["Ann"]}]
    assert [(each.title, each.aliases) for each in proposed({PERSON: rows}, text + " Ann")] == [
        (name, ()),
        ("Mira", ()),
    ]


def nonsense(dice, depth=0):
    keys = [*SCHEMA.by_id, "links", "title", "aliases", "summary", "status", "from", "to", "relation", "goal", "traits"]
    if depth < 3 and dice.random() < 0.75:
        values = [nonsense(dice, depth + 1) for _ in range(dice.randint(0, 6))]
        return values if depth == 1 else {dice.choice(keys): each for each in values}
    return dice.choice(
        [None, 7, True, "", "...", "Tobin", "Fox", "related", "active", "a\x00\ud83d|\nb", "x" * 5000, ["Fox"]]
    )


def test_nonsense_is_dropped_or_refused_and_what_is_kept_adds_up():
    dice, entries = random.Random(1), []
    for number in range(1500):
        answer = nonsense(dice)
        try:
            operations = proposed(answer if isinstance(answer, dict) else {}, "Tobin and Fox")
        except ValueError:
            continue
        stored = json.dumps(dump_operations(operations), ensure_ascii=False).encode()
        assert b"\\u0000" not in stored and len(stored) < 30_000
        entries.append(read(number, *load_operations(stored)))
    graph = Tally(entries).graph
    assert {name for node in graph.nodes.values() if node.type == PERSON for name in node.names} == {"Tobin", "Fox"}


@pytest.mark.parametrize("seed", range(20))
def test_adding_entries_one_by_one_gives_the_same_sound_graph_as_adding_them_at_once(seed):
    dice, names = random.Random(seed), "ABCDEFGH"
    said = [{"forgets_up_to": 3}, {"aliases": (dice.choice(names),)}, {"pinned": True}, {"title": dice.choice(names)}]
    entries = [corrected(dice.choice(names), **each) for each in dice.sample(said, 2)]
    tally = Tally(entries)
    for event in events(30):
        who = [person(*dice.sample(names, 1 + (dice.random() < 0.15)), state=str(dice.random())) for _ in range(2)]
        ties = [Link(source=who[0].id, relation="related", target=each.id) for each in (who[1], *event.operations)]
        entries.append(read(event.id, *event.operations, *who, *ties))
        tally.extend(entries[-1:])
        entries += sum_up(tally)
        slight = corrected(dice.choice(names), **dice.choice([{"pinned": True}, {"fields": {"state": "mended"}}]))
        if tally.follows(slight):
            entries.append(slight)
            tally.extend([slight])

    assert shape(tally.graph) == shape(Tally(entries).graph)
    assert all(
        edge in other.edges for node in tally.graph.nodes.values() for edge, other in tally.graph.neighbours(node)
    )


@pytest.mark.parametrize("seed", range(3))
def test_taking_a_late_entry_back_gives_the_graph_that_never_had_it(seed):
    dice, entries = random.Random(seed), []
    for event in events(100):
        who = [person(*dice.sample("ABCDEFGHIJKL", 1 + (dice.random() < 0.05)), state=str(event.id)) for _ in range(2)]
        ties = [Link(source=who[0].id, relation="related", target=each.id) for each in (who[1], *event.operations)]
        entries.append(read(event.id, *event.operations, *who, *ties))
    tally = Tally(entries[:50])
    for reached in range(51, 101):
        assert tally.revise(set(), entries[reached - 1 : reached])
        edited = entries[reached - dice.randint(1, 20)]
        assert tally.revise({edited.id}, [])
        assert shape(tally.graph) == shape(Tally(each for each in entries[:reached] if each is not edited).graph)
        assert tally.revise(set(), [edited])
    assert shape(tally.graph) == shape(Tally(entries).graph)
    assert not tally.revise({0}, [])


def test_events_compress_into_a_small_top_and_a_gap_is_mended_with_few_calls():
    entries = events(500)
    summaries = [*sum_up(tally := Tally(entries))]
    tops = tally.graph.tops()
    assert len(summaries) <= 100 and len(tops) < 25 and tops[0].level == 3
    assert [leaf.id for top in tops for leaf in tally.graph.leaves(top)] == [f"e{at}" for at in range(500)]

    tally = Tally([each for each in entries + summaries if not each.source.first <= 40 <= each.source.last])
    assert len([*sum_up(tally)]) <= 4 and len(tally.graph.tops()) <= len(tops) + 1
    assert len([leaf for top in tally.graph.tops() for leaf in tally.graph.leaves(top)]) == 499


def story(length):
    row = {"on_path": True, "hidden": False, "witnesses": None, "text": "Words"}
    return Outline(
        [SimpleNamespace(id=at, depth=at, role=(Role.CHARACTER, Role.PLAYER)[at % 2], **row) for at in range(length)],
        [],
    )


LUKER = {
    "nodes": {
        "n_1": {
            "type": "event",
            "title": "Summary 1",
            "fields": {"summary": "They met."},
            "seqTo": 2,
            "parentId": "n_4",
        },
        "n_2": {
            "type": "event",
            "title": "Summary 2",
            "fields": {"summary": "They fled."},
            "seqTo": 4,
            "parentId": "n_4",
        },
        "n_3": {"type": PERSON, "title": "Tobin", "fields": {"aliases": "Fox; Red", "goal": "Gold"}, "seqTo": 4},
        "n_4": {"type": "event", "fields": {"summary": "Met and fled."}, "seqTo": 4, "childrenIds": ["n_1", "n_2"]},
        "n_5": {"type": PERSON, "title": "Deleted", "seqTo": 1, "archived": True},
        "n_6": {"type": "event", "fields": {"summary": "A loop."}, "childrenIds": ["n_6"]},
    },
    "edges": [
        {"from": "n_3", "to": "n_1", "type": "involved_in"},
        {"from": "n_4", "to": "n_1", "type": "semantic_contains"},
    ],
}


def test_lukers_graph_keeps_its_levels_edges_and_places_in_and_out():
    written = LUKER
    for _ in range(2):
        graph = Tally(entries_of(read_store(written, story(8)), SCHEMA, story(8))).graph
        assert [(node.label, node.first, node.last) for node in graph.tops()] == [
            ("Met and fled.", 0, 6),
            ("Tobin", 3, 6),
        ]
        assert [other.label for _, other in graph.neighbours(graph.find(name_id(PERSON, "red")))] == ["They met."]
        written = write_store(graph, SCHEMA, story(8))


def test_lukers_log_is_replayed_without_the_swipes_that_are_not_shown():
    def commit(floor, swipe, path, value):
        return {"floor": floor, "swipeId": swipe, "patches": [{"op": "add", "path": path, "value": value}]}

    nodes = LUKER["nodes"]
    commits = [
        commit(0, 0, "/nodes", {}),
        commit(2, 1, "/nodes/n_1", nodes["n_1"]),
        commit(2, 0, "/nodes/n_3", nodes["n_3"]),
    ]
    assert read_store({"version": 1, "commits": [*commits, commit(90, 0, "/x/y", 1)]}, story(8)).nodes.keys() == {"n_3"}
