"""Which reply a plan belongs to, whatever becomes of that reply."""

import asyncio
import json

from sqlalchemy import func, select

from innkeep.core.store.tables import Derived
from tests.rig import Reply
from tests.scenarios.conftest import on
from tests.scenarios.crew import DOWN, Crew, agent, spec, whole
from tests.scenarios.test_search import LINK, SEARCH, engine  # noqa: F401

HALF = Reply("Half of it and then some more", stall_after=2)


async def plans_stored(table):
    async with table.inn.db.read() as session:
        return await session.scalar(select(func.count()).where(Derived.kind.startswith("agents:")))


@on("terminal")
async def test_a_plan_outlives_a_reply_that_fails_or_is_stopped_or_cut_off(table):
    crew = await Crew(table).start(spec(["lone"]))
    crew.will("writer", DOWN)
    await table.say("Hello")
    assert "<lone 1>" in whole(await table.command("agents trace", message="#2"))
    await table.command("swipe")
    assert "<lone 1>" in table.prompt and crew.counts == {"lone": 1, "writer": 2}

    crew.will("writer", HALF)
    await table.say("Go on", wait=False)
    await table.until(lambda: len(crew.asked["writer"]) == 3)
    await table.command("stop")
    await table.command("swipe")
    assert "<lone 2>" in table.prompt and crew.counts == {"lone": 2, "writer": 4}

    crew.will("writer", HALF)
    await table.say("And then", wait=False)
    async with asyncio.timeout(30):
        while await plans_stored(table) < 3:
            await asyncio.sleep(0.1)
    await table.restart()
    await table.command("swipe")
    assert "<lone 3>" in table.prompt and crew.counts == {"lone": 3, "writer": 6}


@on("terminal")
async def test_a_reply_is_never_shown_with_the_thoughts_behind_another(table):
    await Crew(table).start(spec(["lone"], thoughts=True))
    await table.say("One")
    await table.command("agents off")
    await table.say("Two")
    await table.command("agents on")
    await table.say("Three")
    shown = [(await table.command("agents thoughts", message=f"#{number}")).text for number in range(2, 8)]
    assert [("<lone 1>" in text) + 2 * ("<lone 2>" in text) for text in shown] == [1, 1, 0, 0, 2, 2]


@on("terminal")
async def test_an_agent_searches_the_web_only_where_the_chat_has_search_on(table, engine):  # noqa: F811
    crew = await Crew(table).start(spec(["lone"], presets={"lone": agent("lone", tools=["search"])}))
    await table.say("How old is that tower?")
    assert "tools" not in crew.asked["lone"][0].body

    await table.command("search on", mode="tools")
    crew.will("lone", SEARCH)
    await table.say("And who built it?")
    assert len(engine.asked) == 1 and LINK in json.dumps(crew.asked["lone"][-1].body["messages"])
    assert "web_search" in whole(await table.command("agents trace")) and "<lone 3>" in table.prompt


@on("discord-channel")
async def test_a_simulation_leaves_out_the_steps_that_its_asker_may_not_use(table, engine):  # noqa: F811
    table.settings["access"]["features"] = {"search": []}
    table.settings["access"]["game_masters"] = [f"discord:{table.player.id}"]
    await table.restart()
    crew = await Crew(table).start(spec(["lone"], presets={"lone": agent("lone", tools=["search"])}))
    await table.command("search on", mode="tools")
    for person in (table.host, table.player):
        await table.command("agents simulate", text="How old is that tower?", by=person)
    assert ["tools" in each.body for each in crew.asked["lone"]] == [True, False]
