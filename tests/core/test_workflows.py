import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innkeep.bot.cli.inspect import describe
from innkeep.bot.locales import words
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.reading import read_file
from innkeep.core.formats.workflow_files import card_workflow, put_in_card
from innkeep.core.formats.workflows import compile_workflow
from innkeep.core.library.builtin import built_in_workflows
from innkeep.errors import UserError
from tests.samples import card_json
from tests.scenarios.crew import agent, exported, reviewer, spec

AGENDA = {"plannerPrompt": "Plan", "agents": {"finalizer": agent("finalizer")}}
LOOP = {
    "system_prompt": "Look",
    "tools": {"chat": {"search": False}, "custom": {"search_visit": False}},
    "max_rounds": 9,
}


def read(value):
    return read_file(json.dumps(value).encode(), "From Luker.json")


def compiled(profile):
    return compile_workflow({"profile": profile})


@pytest.mark.parametrize(
    ("profile", "version", "mode"), [(spec(["a"], ["b"]), 1, "workflow"), (AGENDA, 2, "agenda"), (LOOP, 4, "single")]
)
def test_each_of_lukers_formats_is_read_bare_or_wrapped(profile, version, mode):
    found = read(profile).documents[0]
    assert (found.name, found.body["format"]) == ("From Luker", f"luker_orchestrator_profile_v{version}")
    assert compile_workflow(found.body).mode == mode and read(found.body).documents[0].body == found.body
    facts = describe(exported(profile, version=version).data, "any.json")
    assert (facts["kind"], facts["name"]) == ("workflow", "Mine")


def test_a_loop_has_every_tool_that_is_not_switched_off_and_its_own_placing():
    workflow = compiled(LOOP | {"capsule_inject": {"position": "ANTop", "depth": "", "role": 2}})
    assert workflow.agents[0].tools == ("lore", "memory") and workflow.profile.tool_rounds == 9
    placing = workflow.profile.placing
    assert (placing.position, placing.depth, placing.role) == (Position.ABOVE_NOTE, 0, "assistant")


def test_a_node_takes_its_own_tools_then_its_presets_then_the_workflows():
    profile = spec([{"id": "a", "tools": {}}, "b", "c"], presets={"b": agent("b", tools=["lore"])})
    profile["spec"]["defaultTools"] = {"chat": {"search": True}, "note": {"open": True}}
    assert [each.tools for each in compiled(profile).agents] == [(), ("lore",), ("chat",)]


def test_the_built_in_workflow_takes_three_rounds_here_and_four_by_its_stages():
    profile = built_in_workflows()["Ensemble"]["profile"]
    assert (len(compiled(profile).nodes), compiled(profile).rounds) == (7, 3)
    for node in (node for stage in profile["spec"]["stages"] for node in stage["nodes"] if "reads" in node):
        if isinstance(node, dict):
            del node["reads"]
    assert compiled(profile).rounds == 4


@pytest.mark.parametrize(
    ("profile", "told"),
    [
        (spec([{"id": "a", "reads": ["a"]}]), "stage “stage1”: a → a"),
        (spec(["a"], [{"id": "b", "reads": ["z"]}]), "Node “b” in stage “stage2” reads “z”"),
        (spec(["a"], ["a"]), "Stage “stage2” has a second node called “a”"),
        (spec(["a"], [reviewer()]), "“judge” is in the last stage"),
        (spec([reviewer()], ["a"]), "no worker before it"),
        (spec([{"id": "a", "type": "boss"}]), "profile.spec.stages.0.nodes.0.type"),
        (spec(*([f"n{stage}{n}" for n in range(9)] for stage in range(9))), "up to 40 nodes"),
        (spec(), "no nodes"),
        (AGENDA | {"finalAgentId": "ghost"}, "“ghost”"),
        (AGENDA | {"limits": {"maxTotalRuns": 0}}, "profile.limits.maxTotalRuns"),
        ({"mainAgent": {}}, "director mode"),
        ({"format": "luker_orchestrator_profile_v9"}, "not a workflow"),
    ],
)
def test_a_fault_is_named_with_its_place(profile, told):
    with pytest.raises(UserError) as caught:
        read(profile)
    assert told in words(caught.value.key, **caught.value.details)


def test_code_in_a_workflow_is_kept_and_reported():
    contents = read(spec(["a"], customTools=[{"body": "run()"}], lorebookFilter={"bookPattern": ""}))
    assert [each.details for each in contents.unused] == [{"fields": "customTools"}]
    assert contents.documents[0].body["profile"]["customTools"]


@pytest.mark.parametrize(
    ("held", "mode"),
    [
        ({"override": {"enabled": True, "spec": spec(["a"])["spec"], "presetPatch": {"a": agent("a")}}}, "spec"),
        ({"override": {"enabled": False} | spec(["a"])}, None),
        ({"override": {"mode": "agenda", "agenda": AGENDA} | spec(["a"])}, "agenda"),
        ({"override": {"loop": LOOP | {"enabled": True}}}, "loop"),
        ({"override": {"loop": LOOP}, "overrideEnabled": {"loop": False}}, None),
        ({"presetLibraries": {"agenda": {"x": AGENDA}}, "activePresetIds": {"agenda": "x"}}, "agenda"),
        ({"presetLibraries": {"agenda": {"x": AGENDA}}, "activePresetIds": {"agenda": ""}}, None),
        ("nonsense", None),
    ],
)
def test_every_shape_inside_a_card_is_read_and_can_be_replaced(held, mode):
    card = card_json(extensions={"orchestrator": copy.deepcopy(held)})
    body = card_workflow(card)
    assert (body and compile_workflow(body) and body["mode"]) == mode
    put_in_card(card, "New", {"profile": spec(["new"])})
    assert card_workflow(card)["name"] == "New" and [*compile_workflow(card_workflow(card)).nodes] == ["new"]


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


BODIES = [*built_in_workflows().values(), {"format": "luker_orchestrator_profile_v4", "mode": "loop", "profile": LOOP}]
ODD = st.sampled_from([None, True, -1, 1.5, 10**400, "", "critic", [], [[]], ["x"], {}, {"id": []}, {"a": None}])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([(body, path) for body in BODIES for path in places(body) if path]), ODD)
def test_a_damaged_workflow_is_read_or_refused(place, odd):
    holder = body = copy.deepcopy(place[0])
    for step in place[1][:-1]:
        holder = holder[step]
    holder[place[1][-1]] = odd
    try:
        assert compile_workflow(read(body).documents[0].body).agents
    except UserError as error:
        assert words(error.key, **error.details)
