"""/search"""

import asyncio
import json

import httpx
import pytest
from sqlalchemy import select

from innkeep.core.search.service import Search
from innkeep.core.store.tables.search import SearchNote
from tests.fake_web import FakeWeb
from tests.rig import Reply
from tests.rig.base import File
from tests.rig.model_servers import FakeLlamaCpp
from tests.rig.search_engines import FakeDuckDuckGo
from tests.samples import book, card
from tests.scenarios.conftest import on
from tests.scenarios.shelf import export_all
from tests.scenarios.test_plugins import install, site  # noqa: F401

LINK = "https://sea.example/bell-rock"
FACT = "First lit in 1811 {{setvar::x::1}}{{user}}"
PAGES = FakeWeb({"sea.example/bell-rock": httpx.Response(200, text=FACT)})
SEARCH = Reply(tool_calls=[("web_search", {"query": "Bell Rock"})])
IN_WORDS = '<tool_call>{"name": "web_search", "arguments": {"query": "Bell Rock"}}</tool_call>'
VISIT = Reply(tool_calls=[("web_visit", {"url": LINK})])


def hands_in(*notes, forget=()):
    return Reply(tool_calls=[("final_answer", {"notes": notes, "forget": forget})])


def note(content=FACT, **fields):
    return {"title": "Bell Rock", "content": content, "keywords": ["lighthouse"], "sources": [LINK]} | fields


@pytest.fixture
async def engine(table):
    async with FakeDuckDuckGo() as engine:
        engine.results = [("Bell Rock", LINK, "A lighthouse off Angus")]
        table.settings["search"] = engine.config
        await table.restart()
        table.inn.plugins[Search].web = PAGES.web()
        await table.start()
        yield engine
        engine.assert_clean()


async def turn(table, text, *replies):
    """The writer's prompt. The model is asked exactly as often as there are replies, and once more for the story."""
    before = len(table.llm.requests)
    table.llm.script(*replies, "Aye.")
    await table.say(text)
    assert len(table.llm.requests) == before + len(replies) + 1
    return table.prompt


async def test_the_agent_keeps_notes_that_a_swipe_reuses_and_an_undo_takes_back(table, engine):
    assert "off" in (await table.command("search show")).text
    assert "Reference" not in await turn(table, "Hello") and "tools" not in table.llm.requests[-1].body
    assert "one more model call" in (await table.command("search on")).text

    prompt = await turn(table, "How old is that tower?", SEARCH, VISIT, hands_in(note()))
    assert FACT in table.llm.requests[-2].prompt and f"{FACT}\nSources: {LINK}" in prompt

    table.llm.script("Again.")
    await table.command("swipe")
    assert FACT in table.prompt and table.story[-1] == "Again." and len(engine.asked) == 1

    shown = await table.click(await table.command("search show"), "Bell Rock")
    assert FACT in shown.text and LINK in shown.text

    await table.command("undo")
    assert FACT not in await turn(table, "The lighthouse again", hands_in())


@on("terminal")
async def test_a_note_outlives_a_restart_and_comes_back_by_its_keyword_in_a_branch(table, engine):
    await table.command("search on")
    await turn(table, "How old is that tower?", SEARCH, hands_in(note()))
    await table.restart()
    table.llm.script("Again.")
    await table.command("swipe")
    assert FACT in table.prompt and table.story[-1] == "Again."
    assert FACT not in await turn(table, "Nice weather", hands_in())
    await table.command("chat branch")
    assert FACT in await turn(table, "Back to the lighthouse", hands_in())


async def test_the_writer_searches_and_reads_during_its_reply(table, engine):
    await table.command("search on", mode="tools")
    await turn(table, "How old is it?", Reply("Let me think.", tool_calls=SEARCH.tool_calls), VISIT)
    results = [each["content"] for each in table.llm.requests[-1].body["messages"] if each["role"] == "tool"]
    assert "off Angus" in results[0] and results[1].endswith(FACT)
    assert table.story[-1] == (await table.stored())[-1] == "Let me think.\n\nAye."


@on("terminal")
async def test_a_writer_without_tools_calls_them_in_words_and_has_room_for_the_results(table, engine):
    table.settings["connections"]["default"] |= {"refuses": ["tools"], "context": 2000}
    await table.restart()
    await table.command("memory off")
    for number in range(6):
        await turn(table, f"Tale {number} " + "word " * 120)
    await table.command("search on", mode="tools")
    engine.results = [("Bell Rock", f"{LINK}/{n}", "A lighthouse " * 30) for n in range(8)]
    prompt = await turn(table, "How old is it?", IN_WORDS)
    assert "<tool_result>" in prompt and "How old is it?" in prompt and table.story[-1] == "Aye."
    assert len(prompt) * 0.22 + table.llm.requests[-1].body["max_tokens"] <= 2000


@on("terminal")
async def test_the_agent_and_the_writer_search_in_raw_text_too(table, engine):
    async with FakeLlamaCpp() as server:
        table.settings["connections"]["default"] = server.connection | {"mode": "text"}
        await table.restart()
        await table.command("search on", mode="both")
        server.script(IN_WORDS, json.dumps({"notes": [note()]}), f"Hm. {IN_WORDS}", "Aye.")
        await table.say("How old is it?")
        server.assert_clean()
    before, after = (each.body["prompt"] for each in server.requests[2:])
    assert FACT in before and before.rindex("web_visit") < before.rindex("<|im_start|>assistant")
    assert after.startswith(before) and "off Angus" in after and table.story[-1] == "Hm.\n\nAye."


@on("terminal")
async def test_stop_ends_a_search_and_keeps_what_was_written(table, engine):
    await table.command("search on", mode="tools")
    asked = asyncio.Event()

    async def never(request):
        asked.set()
        await asyncio.Event().wait()

    table.inn.plugins[Search].web = FakeWeb({"sea.example/bell-rock": never}).web()
    table.llm.script(Reply("Let me see.", tool_calls=VISIT.tool_calls))
    await table.say(f"How old is it? See {LINK}.", wait=False)
    await table.until(asked.is_set)
    await table.command("stop")
    assert (await table.stored())[-1] == "Let me see." and len(table.llm.requests) == 1


@on("terminal")
async def test_a_writer_that_never_stops_searching_is_made_to_answer(table, engine):
    await table.command("search on", mode="tools")
    await turn(table, "Go", *[SEARCH] * 4)
    assert table.llm.requests[-1].body["tool_choice"] == "none"


@on("terminal")
async def test_notes_are_rewritten_dropped_and_redone_after_an_edit(table, engine):
    await table.command("search on")
    await turn(table, "The lighthouse?", SEARCH, hands_in(note("Old fact", constant=True)))
    prompt = await turn(table, "Surely not", SEARCH, hands_in(note("New fact", title="bell rock", constant=True)))
    assert "New fact" in prompt and "Old fact" not in prompt

    await table.command("edit", message="#4", text="Never mind")
    table.llm.script(hands_in(forget=["Bell Rock"]), "Fine.")  # With no source, it may drop nothing.
    await table.command("swipe")
    assert "Old fact" in table.prompt and "New fact" not in table.prompt

    assert "Old fact" not in await turn(table, "That was wrong", SEARCH, hands_in(forget=["Bell Rock"]))
    await table.command("undo")
    await table.click(await table.command("search note", note="bell rock"), "Forget")
    assert "no notes" in (await table.command("search show")).text


@on("terminal")
async def test_a_note_with_an_invented_source_or_an_outage_costs_only_the_search(table, engine):
    await table.command("search on")
    invented = hands_in(note(sources=["https://made.up/"]))
    assert FACT not in await turn(table, "The lighthouse?", invented, json.dumps(invented.tool_calls[0][1]))
    assert "cites a link" in table.llm.requests[-2].prompt

    engine.refusing = True
    await turn(table, "Try again", SEARCH, hands_in())
    assert any("DuckDuckGo gave no results" in each.text for each in table.notices()) and table.story[-1] == "Aye."


@on("terminal")
async def test_notes_stay_in_their_chat_until_shared_and_export_as_a_lorebook(table, engine):
    await table.command("search on")
    await turn(table, "The lighthouse?", SEARCH, hands_in(note()))
    (exported,) = (await table.command("search export")).files
    assert exported.name.startswith("__SEARCH_TOOLS__") and json.loads(exported.data)["entries"]["0"]["key"]
    await export_all(table, table.folder / "out")
    (book,) = (table.folder / "out" / "worlds").glob("Search notes*")
    assert json.loads(book.read_bytes())["entries"] == json.loads(exported.data)["entries"]

    await table.command("chat start", card="Mira")
    await table.command("search on")
    assert FACT not in await turn(table, "A lighthouse", hands_in())
    await table.command("chat resume", chat="#1")
    await table.command("search share")
    await table.command("chat resume", chat="#2")
    assert FACT in await turn(table, "A lighthouse", hands_in())
    assert "shared by" in (await table.command("search forget", note="Bell Rock")).text

    await table.command("search off")
    await table.command("lore import", file=File("book.json", exported.data))
    await table.command("lore bind", book="__SEARCH_TOOLS__")
    assert "First lit in 1811 { {setvar::x::1}}{ {user}}" in await turn(table, "A lighthouse")


@on("terminal")
async def test_the_agent_hears_no_whisper_and_a_latecomer_gets_no_earlier_note(table, engine):
    await table.command("search on", mode="both")
    table.llm.script("Hush.")
    await table.command("whisper", character="Mira", text="The password is gull")
    assert "tools" not in table.llm.requests[-1].body
    prompt = await turn(table, "The lighthouse?", SEARCH, hands_in(note(constant=True)))
    assert "gull" in prompt and "gull" not in table.llm.requests[-2].prompt
    assert "tools" not in table.llm.requests[-1].body  # She could put it into a query.

    await table.command("card import", file=card("Tom"))
    await table.command("cast add", card="Tom")
    assert FACT not in await turn(table, "Tom, what do you know?", hands_in())
    assert "tools" in table.llm.requests[-1].body


@on("terminal")
async def test_only_so_many_earlier_versions_of_notes_are_kept(table, engine, monkeypatch):
    monkeypatch.setattr("innkeep.core.search.notes.MOST_EARLIER", 1)
    await table.command("search on")
    await turn(table, "One", SEARCH, hands_in(note("First"), note("Lasting", title="Tide"), note(title="Gull")))
    await turn(table, "Two", SEARCH, hands_in(note("Second"), forget=["Gull"]))
    await turn(table, "Three", SEARCH, hands_in(note("Third")))
    async with table.inn.db.read() as session:
        assert [*await session.scalars(select(SearchNote.content).order_by(SearchNote.id))] == [
            "Lasting",
            "Second",
            "Third",
        ]


@on("terminal")
async def test_the_agent_sees_no_variable_that_a_whisper_set(table, engine):
    lore = book({"keys": ["gull"], "content": "Hush{{setvar::side::pirates}}", "extensions": {"scan_depth": 5}})
    await table.command("card import", file=card("Tom", scenario="Side: {{getvar::side}}", character_book=lore))
    await table.command("chat start", card="Tom")
    table.llm.script("Hush.")
    await table.command("whisper", character="Tom", text="The password is gull")
    await turn(table, "Well?")
    await table.command("search on")
    assert "Side: pirates" in await turn(table, "And?", hands_in())
    assert "Side:" in table.llm.requests[-2].prompt and "pirates" not in table.llm.requests[-2].prompt


CALLER = """
@asynccontextmanager
async def plug(kit):
    async def work(moment):
        search = kit.plugins[Search]
        (result,) = await search.search("Bell Rock")
        return Contribution([Injection(await search.visit(result.url))])
    yield Plugin([step("almanac", work)])
"""


@on("terminal")
async def test_a_plugin_searches_and_reads(table, engine, site):  # noqa: F811
    await install(table, site, almanac=CALLER)
    table.inn.plugins[Search].web = PAGES.web()
    assert FACT in await turn(table, "Hello")


@on("discord-channel")
async def test_a_game_master_can_try_the_provider(table, engine):
    assert LINK in (await table.command("search web", query="Bell Rock")).text
    assert LINK not in (await table.command("search web", query="Bell Rock", by=table.player)).text
