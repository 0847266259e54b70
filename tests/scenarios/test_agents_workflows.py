"""Workflows as documents: in and out, bound, edited and refused."""

import json

from tests.rig import File
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.crew import Crew, agent, exported, spec, whole


def carrying(profile, name="Mira"):
    shelves = {"presetLibraries": {"spec": {"default": profile | {"name": "Carried"}}}}
    held = shelves | {"override": {"mode": "spec"}, "activePresetIds": {"spec": "default"}}
    return card(name, extensions={"orchestrator": held})


async def guided_by(table):
    await table.say("Hello")
    return table.prompt.rpartition("<")[2].split()[0]


async def test_a_workflow_comes_in_is_edited_in_chat_and_goes_out_whole(table):
    crew = await Crew(table).start()
    file = exported(spec(["lone"], future={"kept": [1]}))
    await table.click(await table.command("agents import", file=file), "Use Mine in this chat")
    assert json.loads((await table.command("agents export")).files[0].data) == json.loads(file.data)

    fields = await table.click(await table.command("agents edit"), "lone")
    await table.click(fields, "Template")
    await table.fill("Consider {{last_user}}")
    await table.say("the weather")
    assert "Consider the weather" in crew.prompt("lone")

    change = await table.click(await table.command("agents history", workflow="Mine"), "Show change 1")
    await table.click(change, change.buttons[0])
    assert json.loads((await table.command("agents export")).files[0].data) == json.loads(file.data)


async def test_a_cycle_or_a_missing_preset_is_refused_with_its_place(table):
    await table.start()
    circle = spec([{"id": "a", "reads": ["c"]}], ["b"], [{"id": "c", "reads": ["b"]}])
    text = (await table.command("agents import", file=exported(circle))).text
    assert "cycle" in text and "stage1" in text and "a → c → b → a" in text
    lacking = spec(["a"], [{"id": "b", "preset": "beats"}])
    text = (await table.command("agents import", file=exported(lacking))).text
    assert "Node “b” in stage “stage2” uses the agent preset “beats”" in text
    assert "Mine" not in (await table.command("agents list")).text


@on("terminal")
async def test_the_chat_beats_the_card_which_beats_the_space(table):
    await Crew(table).start(file=carrying(spec(["inside"])))
    for name in ("space", "card", "chat"):
        await table.command("agents import", file=exported(spec([name]), name))
    await table.command("agents bind", workflow="space")
    assert await guided_by(table) == "inside"
    await table.command("agents bind", workflow="card", card="Mira")
    assert await guided_by(table) == "card"
    await table.command("agents use", workflow="chat")
    assert await guided_by(table) == "chat"

    await table.command("agents unbind")
    await table.command("agents unbind", card="Mira")
    assert await guided_by(table) == "inside"
    await table.click(await table.command("agents unbind", card="Mira"), "Take it out")
    assert await guided_by(table) == "space"
    await table.click(await table.command("agents delete", workflow="space"), "Delete")
    assert await guided_by(table) == "synthesizer"
    assert "No workflow is bound" in (await table.command("agents unbind")).text


@on("terminal")
async def test_a_bound_workflow_travels_with_its_card(table):
    await Crew(table).start(file=carrying(spec(["inside"])))
    await table.command("agents import", file=exported(spec(["bound"])))
    await table.command("agents bind", workflow="Mine", card="Mira")
    written = (await table.command("card export", card="Mira")).files[0]
    await table.click(await table.command("agents delete", workflow="Mine"), "Delete")
    await table.command("card import", file=File("again.png", written.data))
    await table.command("chat start", card="Mira (2)")
    await table.command("agents on")
    assert await guided_by(table) == "bound"


@on("terminal")
async def test_a_card_whose_workflow_cannot_run_says_so_and_plays(table):
    Crew(table)
    answer = await table.command("card import", file=carrying(spec(["a"]) | {"presets": {}} | {"spec": {"stages": []}}))
    assert "has no nodes" in answer.text
    await table.command("chat start", card="Mira")
    await table.command("agents on")
    assert await guided_by(table) == "synthesizer"


@on("terminal")
async def test_editing_the_built_in_workflow_or_a_cards_makes_a_copy_that_takes_its_place(table):
    await Crew(table).start()
    for name, shown in (("synthesizer", "default workflow here"), ("inside", "bound to the card")):
        asked = await table.command("agents edit", agent=name, field="instructions", text="JOB changed")
        await table.click(asked, asked.buttons[0])
        assert await guided_by(table) == "changed" and shown in (await table.command("agents show")).text
        await table.start(carrying(spec(["inside"]), "Tobin"), "Tobin")
        await table.command("agents on")


@on("discord-channel")
async def test_a_layout_is_changed_by_form_or_file_and_a_broken_one_is_handed_back(table):
    crew = await Crew(table).start(spec(["a"]))
    await table.command("agents edit", agent="b", field="instructions", text="JOB b")
    await table.command("agents edit", agent="b", field="tools", text="chat")
    for nodes, outcome in ((["a", "ghost"], "agent preset “ghost”"), (["a", "b"], "Saved")):
        await table.command("agents edit", agent="layout")
        answer = await table.fill(typed := json.dumps({"spec": {"stages": [{"nodes": nodes}]}}))
        assert outcome in answer.text and (typed in whole(answer)) == (outcome != "Saved")
    await table.say("Hello")
    assert "<a 1>" in table.prompt and "<b 1>" in table.prompt
    assert [tool["function"]["name"] for tool in crew.asked["b"][0].body["tools"][:-1]] == ["chat_search", "chat_read"]

    refusals = [("instructions", "-", "Node “b”"), ("preset", "Lost", "“Lost”"), ("connection", "Gone", "“Gone”")]
    for field, text, refusal in [*refusals, ("tools", "shell", "chat, lore")]:
        assert refusal in (await table.command("agents edit", agent="b", field=field, text=text)).text
    assert "not a workflow" in (await table.command("agents edit", file=card())).text
    agenda = {"planner": {}, "agents": {"finalizer": agent("new")}}
    await table.command("agents edit", file=exported(agenda, "Other", 2, "agenda"))
    body = json.loads((await table.command("agents export")).files[0].data)
    assert body == json.loads(exported(agenda, "Mine", 2, "agenda").data)


@on("discord-channel")
async def test_players_neither_switch_agents_on_nor_change_them(table):
    crew = Crew(table)
    await table.start()
    for name, options in (("on", {}), ("edit", {}), ("simulate", {"text": "Hi"}), ("replan", {})):
        await table.command(f"agents {name}", by=table.player, **options)
    await table.say("Hello")
    assert crew.counts == {"writer": 1}


@on("discord-channel")
async def test_someone_who_may_not_use_agents_is_answered_without_them(table):
    table.settings["access"]["features"] = {"agents": ["game_masters"]}
    await table.restart()
    crew = await Crew(table).start(spec(["lone"]))
    await table.say("Hello", by=table.player)
    await table.command("agents replan", by=table.player)
    assert crew.counts == {"writer": 1}
    await table.say("Hello", by=table.host)
    assert "<lone 1>" in table.prompt
