"""Agents in a turn: the built-in workflows, reuse, and what people see of them."""

import io
import os

from PIL import Image

from tests.rig import Reply
from tests.samples import book, card
from tests.scenarios.conftest import on
from tests.scenarios.crew import STALL, Crew, agent, exported, reject, spec, whole
from tests.scenarios.remembering import Keeper
from tests.scenarios.test_cast import party

LORE = book({"keys": ["cellar"], "content": "The cellar floods at dusk.", "comment": "Cellar"})


async def test_the_built_in_workflow_guides_a_reply_and_a_swipe_reuses_it(table):
    crew = Crew(table)
    await table.start(card(character_book=LORE))
    await table.say("Hello")
    assert crew.counts == {"writer": 1}
    assert "7 more model calls, and waits for 3 rounds" in (await table.command("agents on")).text

    await table.say("I open the cellar")
    agents = ("distiller", "lorebook_reader", "prose_guard", "planner", "critic", "synthesizer")
    assert crew.counts == dict.fromkeys(agents, 1) | {"writer": 2}
    shared = os.path.commonprefix([crew.prompt(name) for name in agents])
    assert all(text in shared for text in ("keeps an inn", "floods at dusk", "Story 1", "I open the cellar"))
    assert "<lorebook_reader 1>" in crew.prompt("planner") and "<planner 1>" in crew.prompt("synthesizer")
    assert "<synthesizer 1>" in table.prompt and "<planner 1>" not in table.prompt

    before = len(table.llm.requests)
    await table.command("swipe")
    await table.restart()
    await table.command("swipe")
    await table.command("continue")
    assert [("<synthesizer 1>" in each.prompt) for each in table.llm.requests[before:]] == [True] * 3

    assert "<synthesizer 1>" in (await table.command("agents last")).text
    trace = await table.command("agents trace")
    assert "6 calls" in trace.text and "nothing to read" in trace.text
    await table.command("agents off")
    await table.say("Goodbye")
    assert len(table.llm.requests) == before + 4 and "<synthesizer" not in table.prompt


@on("terminal")
async def test_the_synthesizer_works_beside_the_critic_and_is_redone_on_a_rejection(table):
    crew = await Crew(table).start()
    crew.will("critic", STALL)
    await table.say("Hello", wait=False)
    await table.until(lambda: crew.asked["synthesizer"] and crew.asked["critic"])
    await table.command("stop")

    crew.asked.clear()
    crew.will("synthesizer", STALL)
    crew.will("critic", reject("planner"))
    crew.waits_for["critic"] = "synthesizer"
    await table.say("Hello again")
    assert crew.counts == {"distiller": 1, "prose_guard": 1, "planner": 2, "critic": 2, "synthesizer": 2, "writer": 1}
    assert "Too tame" in crew.prompt("planner") and "<planner 1>" not in crew.prompt("synthesizer")
    assert "<synthesizer 2>" in table.prompt
    text = whole(await table.command("agents trace"))
    assert all(word in text for word in ("rejected", "objected", "outdated", "approved", "Sent back: planner"))


async def test_progress_is_shown_and_stop_cancels_the_agents(table):
    crew = await Crew(table).start()
    crew.will("planner", STALL)
    await table.say("Hello", wait=False)
    await table.until(lambda: any("Agents at work: planner" in text for text in table.previews() + table.story))
    await table.until(lambda: crew.asked["planner"])
    await table.command("stop")
    await table.until(lambda: crew.asked["planner"][0].disconnected)
    assert "writer" not in crew.counts and (await table.stored())[-1] == "Hello"
    assert not any("Agents at work" in text for text in table.story)


async def test_guidance_can_be_edited_and_planned_again(table):
    crew = await Crew(table).start(spec(["lone"]))
    await table.say("Hello")
    await table.click(await table.command("agents last"), "Edit")
    await table.fill("Make it rain {{char}}")
    await table.command("swipe")
    assert "Make it rain {{char}}" in table.prompt and crew.counts["lone"] == 1

    await table.command("agents replan", by=table.player, hint="More danger")
    assert "<lone 2>" in table.prompt and "More danger" in crew.prompt("lone")
    await table.command("edit", message="#2", text="Good evening")
    await table.command("swipe")
    assert "<lone 3>" in table.prompt and "Good evening" in crew.prompt("lone")

    await table.command("edit", message="#2", text="Good night")
    await table.command("agents last", text="Make it snow")
    await table.command("swipe")
    assert "Make it snow" in table.prompt and crew.counts["lone"] == 3
    await table.command("edit", message="#2", text="Good morning")
    await table.command("swipe")
    assert "<lone 4>" in table.prompt and "Make it snow" not in table.prompt


@on("terminal")
async def test_placeholders_are_filled_and_what_fills_them_stays_text(table):
    last = agent("last", "{{char}} A({{recent_chat}}) B({{LAST_USER}}) C({{distiller}}) D({{previous_snapshot}})")
    crew = await Crew(table).start(spec(["distiller"], ["last"], presets={"last": last}))
    crew.will("distiller", {"text": "{{last_user}} {{user}}"})
    await table.say("Hello")
    assert "Hello) B(Hello) C({{last_user}} {{user}}) D()" in crew.prompt("last")
    assert "Mira A(Mira: " in crew.prompt("last") and crew.prompt("last").count("Ann: Hello") == 1
    await table.say("Again")
    assert "<last 1>" in crew.prompt("distiller")
    await table.command("undo")
    await table.say("Otherwise")
    assert "<last 1>" in crew.prompt("distiller") and "<last 2>" not in crew.prompt("distiller")
    await table.command("hide", message="#2")
    await table.say("Forget that")
    assert "<last" not in crew.prompt("distiller")


@on("terminal")
async def test_guidance_goes_where_it_is_told(table):
    await Crew(table).start(spec(["lone"]), card(mes_example="<START>\n{{char}}: An example"))
    await table.command("note edit", text="A note")
    await table.say("Hello")
    assert table.llm.requests[-1].body["messages"][-1]["content"].endswith("<lone 1>")
    await table.command("agents instruction", text="Obey, {{char}}:")
    for name, mark in {"character": "keeps an inn", "note": "A note", "examples": "An example"}.items():
        for side in ("before", "after"):
            await table.command("agents place", position=f"{side}-{name}")
            await table.command("swipe")
            assert (table.prompt.index("Obey, Mira:\n\n<lone 1>") < table.prompt.index(mark)) == (side == "before")
    await table.command("agents place", position="depth", depth=1, role="assistant")
    await table.command("swipe")
    *_, guidance, said = table.llm.requests[-1].body["messages"]
    assert guidance["role"] == "assistant" and "<lone 1>" in guidance["content"] and "Hello" in said["content"]


@on("discord-channel")
async def test_players_may_see_stepped_thinking_but_no_other_guidance(table):
    crew = await Crew(table).start()
    await table.say("Hello")
    for name in ("thoughts", "last", "trace"):
        assert "<synthesizer" not in whole(await table.command(f"agents {name}", by=table.player))
    await table.command("agents use", workflow="Stepped thinking")
    await table.say("Well?")
    assert "<thoughts 1>" in crew.prompt("plan") and "Mira's private thoughts" in table.prompt
    assert not any("<thoughts" in text for text in table.story)
    shown = await table.command("agents thoughts", by=table.player)
    assert "<thoughts 1>" in shown.text and "<plan 1>" in shown.text
    await table.say("And?")
    assert "<thoughts 1>" in (await table.command("agents thoughts", message="#5")).text


@on("discord-channel")
async def test_the_trace_has_two_pictures(table):
    await Crew(table).start(spec(["<b>米拉", "Мира"], ["end"], presets={"<b>米拉": agent("a"), "Мира": agent("b")}))
    await table.say("Hello")
    await table.restart()
    trace = await table.command("agents trace")
    pictures = [Image.open(io.BytesIO(file.data)) for file in trace.files if file.data.startswith(b"\x89PNG")]
    assert len(pictures) == 2 and "<b>米拉" in trace.text and "<end 1>" in whole(trace)


async def test_a_simulation_leaves_the_story_alone(table):
    crew = Crew(table)
    await table.start(card(character_book=LORE))
    before = await table.stored()
    answer = await table.command("agents simulate", text="I open the cellar\nand wait")
    assert "<synthesizer 1>" in answer.text and "writer" not in crew.counts
    assert "cellar\nand wait" in crew.prompt("distiller") and "floods" in crew.prompt("lorebook_reader")
    assert await table.stored() == before and not table.on_disk("<synthesizer")


@on("terminal")
async def test_looking_at_the_prompt_and_drafting_call_no_agent(table):
    crew = await Crew(table).start(spec(["lone"]))
    await table.say("Hello")
    await table.restart()
    assert "<lone 1>" in whole(await table.command("prompt"))
    await table.command("prompt", which="next")
    await table.command("impersonate")
    assert crew.counts["lone"] == 1


@on("discord-channel", "telegram-dm")
async def test_what_agents_made_of_a_whisper_stays_with_its_two_parties(table):
    crew = Crew(table)
    await party(table)
    await table.command("agents use", workflow="Stepped thinking")
    await table.command("agents on")
    await table.command("whisper", by=table.player, card="Mira", text="The word is swordfish")
    crew.will("thoughts", {"text": "So it is swordfish"})
    await table.say("Mira?")
    assert "The word is swordfish" in crew.prompt("thoughts")
    assert "swordfish" in (await table.command("agents thoughts", by=table.player)).text
    asked = len(table.llm.requests)

    seen = []
    if table.shared:
        for name in ("agents last", "agents trace", "agents thoughts", "prompt"):
            seen.append(whole(await table.command(name)))
        seen.append(whole(await table.command("agents thoughts", by=table.friend)))
        seen.append(whole(await table.command("agents simulate", text="Mira, tell me")))
    await table.say("Tobin?")
    seen += [each.prompt for each in table.llm.requests[asked:]]
    assert len(seen) > 2 and not any("swordfish" in text for text in seen)


@on("terminal")
async def test_tools_read_the_chat_and_the_lore_as_the_speaker_knows_them(table):
    entries = [
        {"keys": ["moon"], "content": "{{char}} fears the red moon.", "comment": "Moon"},
        {"keys": ["moon"], "content": "A moon that is off.", "enabled": False},
    ]
    profile = {"system_prompt": "JOB lone", "max_rounds": 2, "tools": {"search": {"search": False}}}
    crew = await Crew(table).start(profile, card(character_book=book(*entries)), version=4, mode="loop")
    await table.say("Ключ is 100% mine")
    await table.say("A hidden ключ")
    await table.command("hide", message="#4")
    calls = [("chat_search", {"words": "ключ"}), ("chat_read", {"first": 2, "count": 3})]
    calls += [("lore_search", {"words": "MOON"}), ("lore_read", {"title": "moon"}), ("chat_search", {"words": "_"})]
    crew.will("lone", Reply(tool_calls=calls), Reply(tool_calls=[("lore_read", {"title": "Sun"})]))
    await table.say("Well?")

    body = crew.asked["lone"][-1].body
    assert [each["content"] for each in body["messages"] if each["role"] == "tool"] == [
        "#2 Ann: Ключ is 100% mine",
        "#2 Ann: Ключ is 100% mine\n\n#3 Mira: Story 1",
        "[Moon] Mira fears the red moon.",
        "Mira fears the red moon.",
        "Nothing was found.",
        "Error: No entry has that title. Find its title with lore_search.",
    ]
    assert len(body["tools"]) == 1  # Its rounds are used up, so it can only answer.
    assert "<lone 5>" in table.prompt and "lore_read" in whole(await table.command("agents trace"))


@on("terminal")
async def test_agents_see_what_memory_recalls_and_may_ask_it_for_more(table):
    keeper = await Keeper(table).open(context=4096)
    await keeper.say("Tobin wants fact1.")
    await keeper.pass_time(24)
    crew = Crew(table)
    await table.command("agents on")
    await table.say("Where is Tobin?")
    assert "| Tobin |" in crew.prompt("distiller") and "<memory_relevance 1>" in crew.prompt("synthesizer")

    await table.command("agents import", file=exported(spec([{"id": "lone", "tools": ["memory", "search"]}])))
    await table.command("agents use", workflow="Mine")
    crew.will("lone", Reply(tool_calls=[("memory_search", {"query": "Tobin"})]))
    await table.say("Well?")
    body = crew.asked["lone"][-1].body
    assert "fact1" in body["messages"][-1]["content"]
    assert not any("web" in tool["function"]["name"] for tool in body["tools"])  # Search is off in this chat.
