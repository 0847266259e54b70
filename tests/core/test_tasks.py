"""Typed output, tools, pictures and embeddings, on every wire format."""

import json
from contextlib import AsyncExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from innkeep.core.library.documents import Library
from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.failures import failure
from innkeep.core.llm.models import open_model
from innkeep.core.llm.plain_calls import CallReader
from innkeep.core.llm.queue import Ticket
from innkeep.core.llm.schemas import read_json
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.prompt.scene import ChatMessage, Image
from innkeep.core.tasks.conversation import dump_conversation, load_conversation
from innkeep.core.tasks.task import TaskFailed
from innkeep.core.tasks.tasks import Tasks
from innkeep.errors import UserError
from tests.rig import FakeLLM, Reply
from tests.rig.model_servers import FakeAnthropic, FakeGemini, FakeKoboldCpp, FakeLlamaCpp, FakeOllama

ALL = [FakeLlamaCpp, FakeKoboldCpp, FakeOllama, FakeAnthropic, FakeGemini]
ASKED = [ChatMessage("system", "Judge."), ChatMessage("user", "Is it calm?")]
CALM = '{"calm": true, "why": "Nobody shouts."}'
PICTURE = Image("image/png", b"\x89PNG\xff")
TICKET = Ticket("here", purpose="agents")

every = pytest.mark.parametrize("fake", ALL)


class Verdict(BaseModel):
    calm: bool
    why: str = Field(max_length=3000)
    title: str = ""


class Place(BaseModel):
    name: str


async def look(place):
    if place.name == "Nowhere":
        raise ToolError("No such place.")
    return f"{place.name} is foggy."


LOOK = Tool("look", "Look at a place.", Place, look)


def looks(*names):
    return Reply(tool_calls=[("look", {"name": name}) for name in names])


@pytest.fixture
async def serve(db):
    async with AsyncExitStack() as stack:

        async def start(fake=FakeLLM, can=None, **settings):
            server = await stack.enter_async_context(fake(tokens_per_second=1e6) if fake is FakeLLM else fake())
            stack.callback(server.assert_clean)
            vars(server).update(can or {})
            where = {"url": server.api_url} if fake is FakeLLM else server.connection
            model = await stack.enter_async_context(open_model(Connection(**where | settings)))
            return server, await Tasks(Library(db), {"default": model}).open(TICKET)

        yield start


@every
async def test_the_server_is_given_the_schema(serve, fake):
    server, task = await serve(fake)
    server.script(CALM)
    done = await task.ask(Verdict, ASKED)
    assert (done.value, done.calls) == (Verdict(calm=True, why="Nobody shouts."), 1)
    assert done.usage.prompt_tokens and done.usage.seconds
    typed = {key: value for key, value in server.body.items() if key not in ("messages", "contents")}
    assert '"title": {' in json.dumps(typed)  # A field that is named like a keyword survives.


@pytest.mark.parametrize(
    ("fake", "model"),
    [*((fake, "") for fake in (FakeLLM, *ALL)), (FakeAnthropic, FakeAnthropic.newest), (FakeGemini, FakeGemini.newest)],
)
async def test_tools_run_and_the_conversation_is_stored_and_resumed(serve, fake, model):
    server, task = await serve(fake, model=model)
    server.script(looks("Dock", "Nowhere"), looks("Tower"), "Fog everywhere.", "Still fog.")
    done = await task.converse(ASKED, [LOOK])
    assert (done.value, done.calls) == ("Fog everywhere.", 3)
    results = [call.result for message in done.messages for call in message.calls]
    assert results == ["Dock is foggy.", "Error: No such place.", "Tower is foggy."]

    stored = load_conversation(json.loads(json.dumps(dump_conversation(done.messages))))
    assert stored == done.messages
    assert (await task.converse([*stored, ChatMessage("user", "And now?")], [LOOK])).value == "Still fog."
    assert all(result in json.dumps(server.requests[-1].body) for result in results)


@pytest.mark.parametrize(
    ("fake", "can", "settings"),
    [
        (FakeLlamaCpp, {"has_tools": False}, {}),
        (FakeOllama, {"has_tools": False}, {}),
        (FakeAnthropic, {}, {"refuses": ["tools"]}),
        (FakeKoboldCpp, {}, {"mode": "text"}),
    ],
)
async def test_a_model_without_tools_calls_them_in_words(serve, fake, can, settings):
    server, task = await serve(fake, can, **settings)
    thought = '<think>Maybe <tool_call>{"name": "look", "arguments": {"name": "Moon"}}</tool_call></think>'
    server.script(thought + "One moment. <tool_call>{'name': 'look', 'arguments': {'name': 'Dock'}", "Fog.", CALM)
    done = await task.converse(ASKED, [LOOK])
    assert [(each.content, [call.result for call in each.calls]) for each in done.messages[2:]] == [
        ("One moment.", ["Dock is foggy."]),
        ("Fog.", []),
    ]
    assert "tools" not in server.body and "<tool_result>\\nDock is foggy." in json.dumps(server.body)
    assert (await task.ask(Verdict, ASKED)).value.calm


async def test_a_refused_schema_becomes_a_tool_and_then_plain_text(serve):
    server, task = await serve()
    server.script(Reply(status=400), Reply(tool_calls=[("final_answer", json.loads(CALM))]))
    assert (await task.ask(Verdict, ASKED)).value.calm
    server.script(Reply(status=400), Reply(status=400), f"Here you are:\n```json\n{CALM}\n```")
    assert (await task.ask(Verdict, ASKED)).value.calm
    sent = [[key for key in ("response_format", "tools") if key in each.body] for each in server.requests]
    assert sent == [["response_format"], ["tools"], ["response_format"], ["tools"], []]

    server.responder = lambda _: Reply(status=400)
    with pytest.raises(ModelError, match="model-refused"):
        await task.ask(Verdict, ASKED)


@pytest.mark.parametrize(
    ("status", "words", "part"),
    [
        (500, "tools param requires --jinja flag", "tools"),
        (400, "registry.ollama.ai/library/gemma3:4b does not support tools", "tools"),
        (404, "No endpoints found that support tool use", "tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice', "tools"),
        (400, "'response_format' of type 'json_schema' is not supported with this model", "schema"),
        (400, "This response_format type is unavailable now", "schema"),
        (500, "image input is not supported - hint: you may need to provide the mmproj", "images"),
        (400, "Invalid content type. image_url is only supported by certain models.", "images"),
    ],
)
def test_what_a_server_says_it_lacks_is_understood(status, words, part):
    assert failure(status, json.dumps({"error": {"message": words}})).parts == [part]


async def test_a_wrong_answer_is_asked_for_again_with_the_reason_a_bounded_number_of_times(serve):
    server, task = await serve()

    def check(verdict):
        if not verdict.calm:
            raise ValueError("be calm")

    server.script('{"why": "x"}', '{"calm": false, "why": "x"}', CALM)
    done = await task.ask(Verdict, ASKED, check)
    assert done.calls == 3 and done.usage.prompt_tokens == sum(len(each.prompt.split()) for each in server.requests)
    assert "calm: Field required" in server.requests[1].prompt and "be calm" in server.requests[2].prompt

    with pytest.raises(TaskFailed) as failed:
        await task.ask(Verdict, ASKED)
    assert len(server.requests) == 6 and failed.value.usage.reply_tokens


async def test_an_answer_that_was_cut_off_is_not_mended_into_a_shorter_one(serve):
    server, task = await serve()
    schema = {"type": "object", "properties": {"facts": {"type": "array", "items": {"type": "integer"}}}}
    server.script(Reply('{"facts": [1, 2', finish_reason="length"), '{"facts": ["x"]}', '{"facts": [1, 2, 3]}')
    assert (await task.ask_json(schema, ASKED)).value == {"facts": [1, 2, 3]}
    assert "cut off" in server.requests[1].prompt and "$.facts[0]" in server.requests[2].prompt


async def test_the_loop_ends_after_its_rounds(serve):
    server, task = await serve()
    server.responder = lambda _: Reply("Again.", tool_calls=[("look", {"name": "Dock"}), ("look", {}), ("rm", {})])
    done = await task.converse(ASKED, [LOOK], rounds=2)
    assert [each.body["tool_choice"] for each in server.requests] == ["auto", "auto", "none"]
    assert not done.messages[-1].calls and "name: Field required" in server.requests[-1].prompt

    with pytest.raises(TaskFailed):
        await task.ask(Verdict, ASKED, tools=[LOOK], rounds=2, tries=2)
    assert ["response_format" in each.body for each in server.requests[3:]] == [False, False, False, True]


@every
async def test_a_model_that_answers_in_prose_after_its_tools_is_held_to_the_schema(serve, fake):
    server, task = await serve(fake)
    server.script(looks("Dock"), "It seems calm to me.", CALM)
    assert (await task.ask(Verdict, ASKED, tools=[LOOK])).value.calm
    assert "tools" not in server.body and "Dock is foggy" in json.dumps(server.body)


async def test_long_results_and_old_turns_give_way_to_the_context(serve):
    server, task = await serve(context=1500)
    old = [ChatMessage(role, f"turn{n} " + "word " * 100) for n in range(20) for role in ("user", "assistant")]
    server.script(looks("Dock " * 20), "Fog.")

    async def ramble(place):
        return place.name * 500

    done = await task.converse([ASKED[0], *old, ASKED[1]], [Tool("look", "Look.", Place, ramble)])
    sent = server.requests[-1].prompt
    assert sent.startswith("Judge.") and "Is it calm?" in sent and "turn0" not in sent and "cut to fit" in sent
    assert task.count(sent) < 1500 and done.messages[1] == old[0]

    with pytest.raises(UserError, match="task-too-large"):
        await task.write(old)


@pytest.mark.parametrize(("fake", "sees"), [*((fake, True) for fake in ALL), *((fake, False) for fake in ALL[:3])])
async def test_a_picture_reaches_a_model_that_can_see(serve, fake, sees):
    server, task = await serve(fake, {"sees": sees})
    done = await task.write([ChatMessage("user", "What is this?", images=(PICTURE,))])
    assert (task.facts.sees, server.pictures) == (sees, [PICTURE.data] * sees) and done.usage.saw == sees
    assert load_conversation(dump_conversation(done.messages)) == done.messages


@every
async def test_each_text_gets_its_own_vector(serve, fake):
    _, task = await serve(fake)
    texts = ["x" * length for length in range(1, 150)]
    if fake is FakeAnthropic:
        with pytest.raises(ModelError, match="model-no-embeddings"):
            await task.model.embed(texts, TICKET)
    else:
        assert [each[0] for each in await task.model.embed(texts, TICKET, "embedding-001")] == [*range(1, 150)]


PIECES = [
    "<tool_call>",
    "</tool_call>",
    "<think>",
    "</think>",
    "<tool",
    "<",
    '{"name": "look"}',
    "Hi ",
    "[",
    '"\\ud83d"',
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.integers(1, 9))
def test_calls_are_the_same_however_the_stream_is_cut(text, step):
    def read(size):
        reader = CallReader()
        said = "".join(reader.feed(text[at : at + size]) for at in range(0, len(text), size))
        rest, calls = reader.finish()
        return said + rest, [call[1:] for call in calls]

    assert read(step) == read(len(text) + 1) and text.startswith(read(step)[0])


def test_json_that_no_database_would_take_is_cleaned():
    assert read_json('{"a": ["x\\u0000y\\ud83d"]}') == {"a": ["xy?"]}
    with pytest.raises(ValueError, match=r"nesting|JSON"):
        read_json("[" * 100_000)
