import asyncio

import pytest

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.discovery import find_local_model
from innkeep.core.llm.models import open_model
from innkeep.core.llm.queue import FairQueue, Ticket
from innkeep.core.prompt.scene import ChatMessage, Request
from tests.core.test_prompt import PRESET
from tests.rig import FakeDiscord, FakeLLM, Reply

MESSAGES = [("system", "A"), ("system", "B"), ("assistant", "Hi"), ("system", "Lore"), ("user", "Hello")]
REQUEST = Request([ChatMessage(*message) for message in MESSAGES], 50, PRESET)
BASIC = {"temperature": 1.0, "top_p": 1}
WIDE = BASIC | {"top_k": 0, "min_p": 0.08}
DRY = {"dry_multiplier": 0.8, "dry_base": 1.75, "dry_allowed_length": 2}


@pytest.fixture
async def llm():
    async with FakeLLM() as fake:
        yield fake


async def reply(llm):
    async with open_model(Connection(url=llm.api_url)) as model:
        return "".join([delta.text async for delta in model.stream(REQUEST, Ticket("here"))])


@pytest.mark.parametrize(
    ("owner", "samplers"),
    [
        ("someone", BASIC),
        ("library", BASIC),
        ("vllm", WIDE | {"repetition_penalty": 1.1}),
        ("llamacpp", WIDE | DRY | {"repeat_penalty": 1.1, "repeat_last_n": 1024}),
        ("koboldcpp", WIDE | DRY | {"rep_pen": 1.1, "rep_pen_range": 1024}),
    ],
)
async def test_a_server_gets_only_the_samplers_that_it_takes(llm, owner, samplers):
    llm.owner = owner
    await reply(llm)
    body = llm.requests[0].body
    assert body == samplers | {"model": llm.model, "messages": body["messages"], "max_tokens": 50, "stream": True}


async def test_a_local_server_gets_strict_turns(llm):
    llm.owner = "llamacpp"
    await reply(llm)
    assert [message["role"] for message in llm.requests[0].body["messages"]] == ["system", "user", "assistant", "user"]


async def test_a_stream_that_breaks_after_its_first_word_is_not_started_over(llm):
    llm.script(Reply("One two three", cut_after=2))
    with pytest.raises(ModelError, match="model-dropped"):
        await reply(llm)
    assert len(llm.requests) == 1


async def test_discovery_passes_over_what_is_no_model_server(llm):
    async with FakeDiscord() as other:
        ports = {name: int(server.url.rpartition(":")[2]) for name, server in (("llamacpp", other), ("ollama", llm))}
        found = await find_local_model(ports)
    assert (str(found.url), found.model, found.dialect, found.context) == (llm.api_url, llm.model, "ollama", 4096)


async def test_replies_go_before_tasks_and_spaces_take_turns():
    queue, order = FairQueue(1), []

    async def call(space, purpose="reply"):
        async with queue.place(Ticket(space, purpose=purpose)):
            order.append(space)

    async with queue.place(Ticket("first")):
        calls = [asyncio.create_task(call(*who)) for who in [("task", "memory"), "a", "a", "a", "x", "b"]]
        await asyncio.sleep(0)
        calls.pop(4).cancel()
    await asyncio.gather(*calls)
    assert order == ["a", "b", "a", "a", "task"]
