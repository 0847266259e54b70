"""The recall model: what it is shown, how it drills, and what its mistakes cost."""

import json
import re

import pytest

from innkeep.core.memory.graph import Source
from innkeep.core.memory.operations import Entry, Link, Rollup, Write
from innkeep.core.memory.recall.deep import ROUNDS, deep_recall
from innkeep.core.memory.recall.found import FoundNode, Recalled, Why
from innkeep.core.memory.tally import Tally
from innkeep.core.store.tables.memory import Origin
from innkeep.core.tasks.task import TaskFailed
from tests.core.test_recall import asking, graph_of, person
from tests.core.test_tasks import serve  # noqa: F401


def tree_query():
    """Tobin, and two events under a summary that the prompt holds already."""
    events = [Write(id=key, type="event", fields={"summary": f"The {key} was stolen"}) for key in ("ring", "mule")]
    tobin = person("Tobin", "the Rat", goal="escape")
    tally = Tally(
        [
            Entry(
                1,
                Origin.EXTRACTION,
                Source(0, 1),
                [*events, tobin, Link(source=tobin.id, relation="involved_in", target="ring")],
            )
        ]
    )
    children = {each.id: tally.graph.nodes[each.id].digest for each in events}
    summary = Rollup(id="thefts", type="event", fields={"summary": "Thefts"}, level=1, children=children)
    tally.extend([Entry(2, Origin.COMPRESSION, Source(0, 1), [summary])])
    return asking("What did the Rat take?", graph=tally.graph, wanted=lambda node: node.id != "thefts")


def rows(request, *words):
    return [int(number) for word in words for number in re.findall(rf"^(\d+)\. [^|\n]*{word}", request.prompt, re.M)]


async def test_it_opens_a_summary_and_selects_a_hidden_child(serve):  # noqa: F811
    llm, task = await serve()
    llm.responder = lambda request: json.dumps(
        {"open": rows(request, "Thefts"), "select": [*rows(request, "ring", "Thefts", "Tobin", "ring"), 99, -1, 0]}
    )
    found = await deep_recall(task, tree_query(), Recalled(messages=["kept"]), nodes=5)
    assert [each.node.label for each in found.nodes] == ["The ring was stolen", "Tobin"]
    assert {each.why for each in found.nodes} == {Why.CHOSEN} and found.messages == ["kept"]
    first, _ = (request.prompt for request in llm.requests)
    assert "(known) (sums up 2) summary: Thefts | links: Tobin involved_in this" in first
    assert "Ann: What did the Rat take?" in first and "mule" not in first


async def test_drilling_is_bounded_and_a_large_graph_is_cut_by_fast_recalls_ranking(serve):  # noqa: F811
    llm, task = await serve(context=4096)
    people = [person(f"Man{n}x", goal="to find a quiet place by the fire") for n in range(2000)]
    links = [Link(source=people[n].id, relation="knows", target=people[n + 1].id) for n in range(20)]
    query = asking("Who? " * 5000, graph=graph_of(*people, *links))
    llm.responder = lambda request: json.dumps(
        {"open": rows(request, "Man0x", "Man1x", "Man2x", "Man3x"), "select": rows(request, "Man0x")}
    )
    fast = Recalled([FoundNode(query.graph.nodes[people[0].id], Why.WORDS)])
    assert [each.node.title for each in (await deep_recall(task, query, fast, nodes=5)).nodes] == ["Man0x"]
    assert len(llm.requests) == ROUNDS and 10 < len(rows(llm.requests[0], "Man")) < 200


@pytest.mark.parametrize("nonsense", ["Certainly!", '{"open": [], "select": [41]}'])
async def test_nonsense_is_a_failure_and_an_empty_graph_costs_no_call(serve, nonsense):  # noqa: F811
    llm, task = await serve()
    llm.responder = lambda _: nonsense
    assert not (await deep_recall(task, asking("Who?"), Recalled(), nodes=5)).nodes and not llm.requests
    with pytest.raises(TaskFailed):
        await deep_recall(task, tree_query(), Recalled(), nodes=5)
