"""Reviews, reruns, agendas, and every way in which a run can fall short."""

import asyncio
from unittest.mock import patch

import pytest

from tests.scenarios.conftest import on
from tests.scenarios.crew import DOWN, STALL, Crew, agent, reject, reviewer, spec, whole

pytestmark = on("terminal")

REVIEWED = spec(["a", "b"], ["c"], [reviewer()], ["end"])
SECONDS = 777
AGENDA = {"planner": {}, "agents": {name: agent(name) for name in ("scout", "poet", "finalizer")}}


def plan(*agents, then="plan_again", inputs=(), todo=()):
    sent = [{"agent": name, "brief": f"Ask {name}", "inputs": inputs} for name in agents]
    return {"todo": [{"item": item} for item in todo], "dispatch": sent, "then": then}


def warned(table, text):
    return any(text in " ".join(each.text.split()) for each in table.notices())


async def with_limits(table, **limits):
    table.settings["agents"] = limits
    await table.restart()
    return Crew(table)


async def run_out_of_time(table, stuck):
    """A turn whose limit of `SECONDS` is reached once its agents are `stuck`, however slow the machine."""
    timeout, deadlines = asyncio.timeout, {}

    def noted(seconds):
        deadlines[seconds] = timeout(seconds)
        return deadlines[seconds]

    with patch.object(asyncio, "timeout", noted):
        await table.say("Hello", wait=False)
        await table.until(stuck)
    await asyncio.sleep(0.5)  # Time for any agent that should not be sent.
    deadlines[SECONDS].reschedule(0)
    await table.settled()


async def agenda(table, crew=None, **limits):
    return await (crew or Crew(table)).start(AGENDA | {"limits": limits}, version=2, mode="agenda")


async def test_an_imported_workflow_keeps_its_stage_order(table):
    profile = spec(["a", "b"], ["c", "d"], [reviewer()], ["end", "coda"])
    profile["spec"]["stages"][1]["mode"] = "serial"
    crew = await Crew(table).start(profile)
    await table.say("Hello")
    assert "<a 1>" not in crew.prompt("b") and all(f"<{name} 1>" in crew.prompt("d") for name in "abc")
    assert "A reviewer adds: Sound" in crew.prompt("end")
    assert "<end 1>" in table.prompt and "<coda 1>" in table.prompt and "<d 1>" not in table.prompt


async def test_a_rejection_reruns_its_target_and_what_was_built_on_it(table):
    crew = await Crew(table).start(REVIEWED)
    crew.will("judge", reject("a"))
    await table.say("Hello")
    assert crew.counts == {"a": 2, "b": 1, "c": 2, "judge": 2, "end": 1, "writer": 1}
    assert "Too tame" in crew.prompt("a") and "<a 1>" not in crew.prompt("end") and "<c 1>" not in crew.prompt("end")
    assert table.notice is None


async def test_a_rejection_that_names_nobody_means_the_latest_work(table):
    crew = await Crew(table).start(REVIEWED)
    crew.will("judge", reject("nobody"))
    await table.say("Hello")
    assert crew.counts == {"a": 1, "b": 1, "c": 2, "judge": 2, "end": 1, "writer": 1}


async def test_at_the_rerun_limit_what_was_rejected_is_left_out(table):
    crew = await Crew(table).start()
    crew.will("critic", *[reject("planner")] * 5)
    await table.say("Hello")
    assert crew.counts["planner"] == crew.counts["critic"] == 3
    assert "<planner" not in crew.prompt("synthesizer") and "<distiller 1>" in crew.prompt("synthesizer")
    assert f"<synthesizer {crew.counts['synthesizer']}>" in table.prompt and warned(table, "after the last rerun")
    asked = len(table.llm.requests)
    await table.command("swipe")
    assert len(table.llm.requests) == asked + 1


async def test_two_reviewers_share_the_reruns(table):
    profile = spec(["a"], [reviewer("first")], ["b"], [reviewer("second")], ["end"], reviewRerunMaxRounds=1)
    crew = await Crew(table).start(profile)
    crew.will("first", reject("a"))
    crew.will("second", reject("a"))
    await table.say("Hello")
    assert crew.counts == {"a": 2, "first": 2, "b": 1, "second": 1, "writer": 1}
    assert "<a " not in table.prompt and "<b " not in table.prompt and warned(table, "no guidance")


async def test_a_deadline_during_a_rerun_leaves_the_rejected_work_out(table):
    crew = await (await with_limits(table, seconds=SECONDS)).start(REVIEWED)
    crew.will("judge", reject("a"))
    crew.will("a", {"text": "Rejected words"}, STALL)
    await run_out_of_time(table, lambda: len(crew.asked["a"]) == 2)
    assert "<b 1>" in table.prompt and "Rejected words" not in table.prompt and "<c 1>" not in table.prompt
    assert table.story[-1] == "Story 1" and warned(table, "ran out of time")
    await table.until(lambda: crew.asked["a"][-1].disconnected)
    assert "out of time" in (await table.command("agents trace")).text


async def test_a_workflow_may_shorten_the_deadline(table):
    crew = await Crew(table).start(spec(["a"], wall_clock_budget_ms=100))
    crew.will("a", STALL)
    await table.say("Hello")
    assert len(table.story) == 2 and warned(table, "ran out of time")


@pytest.mark.parametrize(
    ("failing", "guidance"), [("a", ["<end 1>"]), ("judge", ["<end 1>"]), ("end", ["<a 1>", "<b 1>", "<c 1>"])]
)
async def test_the_rest_go_on_when_one_agent_fails(table, failing, guidance):
    crew = await Crew(table).start(REVIEWED)
    crew.will(failing, DOWN)
    await table.say("Hello")
    assert all(text in table.prompt for text in guidance) and warned(table, "An agent failed")


async def test_when_no_agent_answers_the_reply_comes_and_a_swipe_tries_again(table):
    crew = await Crew(table).start(REVIEWED)
    crew.will("a", DOWN)
    crew.will("b", *["No JSON here"] * 3)
    await table.say("Hello")
    assert crew.counts == {"a": 1, "b": 3, "writer": 1} and warned(table, "no guidance")
    assert "skipped" in (await table.command("agents trace")).text
    await table.command("swipe")
    assert "<end 1>" in table.prompt


async def test_the_operator_limits_the_runs(table):
    crew = await (await with_limits(table, max_runs=3)).start(REVIEWED)
    await table.say("Hello")
    assert crew.counts == {"a": 1, "b": 1, "c": 1, "writer": 1} and "<c 1>" in table.prompt
    assert warned(table, "limit of work")


async def test_an_agent_has_its_own_connection_or_else_the_usual_one(table):
    table.settings["connections"]["small"] = {"url": table.llm.api_url, "model": "small-model"}
    await table.restart()
    presets = {"a": agent("a", apiPresetName="small"), "b": agent("b", apiPresetName="Gone", promptPresetName="Lost")}
    crew = await Crew(table).start(spec(["a", "b"], presets=presets))
    await table.say("Hello")
    assert [crew.asked[name][0].body["model"] for name in "ab"] == ["small-model", table.llm.model]
    assert warned(table, "connection “Gone”") and warned(table, "preset “Lost”") and "<b 1>" in table.prompt


async def test_long_messages_and_notes_are_cut_to_fit_the_agents_context(table):
    table.settings["connections"]["small"] = {"url": table.llm.api_url, "model": "small-model", "context": 2048}
    await table.restart()
    table.llm.tokens_per_second = 100_000
    end = agent("end", "{{last_user}} {{distiller}} {{previous_outputs}}", apiPresetName="small")
    crew = await Crew(table).start(spec(["distiller", "b"], ["end"], presets={"end": end}))
    crew.will("distiller", {"text": "Lengthy" * 1000})
    await table.say("Talkative" * 600)
    assert "<end 1>" in table.prompt and "<b 1>" in crew.prompt("end") and "Lengthy" in crew.prompt("end")


async def test_endless_guidance_does_not_cost_the_reply(table):
    table.settings["connections"]["default"]["context"] = 2048
    await table.restart()
    crew = await Crew(table).start(spec(["a"]))
    crew.will("a", {"text": "Lengthy" * 2000})
    await table.say("Hello")
    assert table.story[-1] == "Story 1" and "Lengthy" in table.prompt


async def test_an_agenda_plans_sends_agents_out_and_finishes(table):
    crew = await agenda(table)
    crew.will("planner", plan("scout", "scout", todo=["Find the key"]), plan("ghost"))
    crew.will("planner", plan("poet", inputs=["[scout #2]"]), plan(then="finalize"))
    await table.say("Hello")
    assert "Find the key" in crew.prompt("planner", 1) and "<scout 1>" in crew.prompt("planner", 1)
    assert "the only agents are scout, poet" in crew.prompt("planner", 2)
    assert "Ask poet" in crew.prompt("poet") and crew.prompt("poet").count("<scout ") == 1
    assert "<poet 1>" in crew.prompt("finalizer") and "<finalizer 1>" in table.prompt and table.notice is None
    assert "Asked: Ask poet" in whole(await table.command("agents trace"))


@pytest.mark.parametrize(("limits", "scouts", "plans"), [({"plannerMaxRounds": 2}, 4, 2), ({"maxTotalRuns": 3}, 3, 2)])
async def test_an_agenda_keeps_within_its_limits(table, limits, scouts, plans):
    crew = await agenda(table, **limits)
    crew.will("planner", *[plan("scout", "scout")] * 9)
    await table.say("Hello")
    assert crew.counts == {"planner": plans, "scout": scouts, "finalizer": 1, "writer": 1}


async def test_an_agenda_leaves_room_for_its_last_agent_under_the_operators_limit(table):
    crew = await agenda(table, await with_limits(table, max_runs=5))
    crew.will("planner", *[plan(*["scout"] * 9)] * 9)
    await table.say("Hello")
    assert len(table.llm.requests) <= 6 and "<finalizer 1>" in table.prompt


async def test_an_agenda_sends_only_so_many_at_once(table):
    crew = await agenda(table, await with_limits(table, seconds=SECONDS), maxConcurrentAgents=2)
    crew.will("planner", plan("poet", "scout", "scout", "scout"))
    crew.will("scout", STALL, STALL, STALL)
    await run_out_of_time(table, lambda: len(crew.asked["scout"]) >= 2)
    assert crew.counts == {"planner": 1, "poet": 1, "scout": 2, "writer": 1} and "<poet 1>" in table.prompt


async def test_an_agenda_whose_planner_fails_still_gives_guidance(table):
    crew = await agenda(table)
    crew.will("planner", DOWN)
    await table.say("Hello")
    assert "<finalizer 1>" in table.prompt and warned(table, "An agent failed")


@pytest.mark.parametrize(("name", "guidance"), [("Single agent", "<adviser 1>"), ("Agenda", "<finalizer 1>")])
async def test_the_other_built_in_workflows_run(table, name, guidance):
    crew = await Crew(table).start()
    crew.will("planner", plan("researcher", "plotter", then="finalize"))
    await table.command("agents use", workflow=name)
    await table.say("Hello")
    assert guidance in table.prompt and table.notice is None
