"""Every native wire format, against its strict fake."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace

import pytest

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import ContextOverflow, ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.discovery import find_local_model
from innkeep.core.llm.models import open_model
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.scene import ChatMessage, Request
from tests.rig import Reply
from tests.rig.model_servers import FakeAnthropic, FakeGemini, FakeKoboldCpp, FakeLlamaCpp, FakeOllama

LOCAL = [FakeLlamaCpp, FakeKoboldCpp, FakeOllama]
ALL = [*LOCAL, FakeAnthropic, FakeGemini]
TICKET = Ticket("here")
SAMPLERS = Samplers.model_validate(
    dict(temp=1.2, top_p=1, top_k=0, min_p=0.05, rep_pen=1.1, rep_pen_range=-1, freq_pen=0, nsigma=0, seed=-1)
    | dict(dry_multiplier=0.8, dry_penalty_last_n=0, dry_sequence_breakers="[]", xtc_threshold=0.1, xtc_probability=0.5)
    | dict(samplers=["temperature", "top_k", "tfs_z", "top_p", "min_p", "dry", "penalties", "xtc"])
)
TURNS = [("system", "Card"), ("system", "Persona"), ("assistant", "Hi"), ("system", "Lore"), ("system", " ")]
CHAT = Request([ChatMessage(*turn) for turn in (*TURNS, ("user", "Hello"))], 50, SAMPLERS, [*"abcdefg", "\n"])
TEXT = replace(CHAT, messages=[], text="<|im_start|>user\nHello")
OPEN = replace(CHAT, messages=[*CHAT.messages, ChatMessage("assistant", "Well, ")])

every = pytest.mark.parametrize("fake", ALL)
every_mode = pytest.mark.parametrize(
    ("fake", "asked"), [(fake, CHAT) for fake in ALL] + [(fake, TEXT) for fake in LOCAL]
)


@pytest.fixture
async def serve():
    async with AsyncExitStack() as stack:

        async def start(fake, **settings):
            server = await stack.enter_async_context(fake())
            stack.callback(server.assert_clean)
            return server, await stack.enter_async_context(open_model(Connection(**server.connection | settings)))

        yield start


async def collect(model, request, name="", rebuild=None):
    return [delta async for delta in model.stream(request, TICKET, name, rebuild)]


def text_of(deltas):
    return "".join(delta.text for delta in deltas)


@every_mode
async def test_a_reply_arrives_whole_with_its_usage(serve, fake, asked):
    server, model = await serve(fake)
    server.script(Reply("Привет,\u2028 你好 🙂", finish_reason="length"))
    deltas = await collect(model, asked)
    assert text_of(deltas) == "Привет,\u2028 你好 🙂" and deltas[-1].out_of_tokens
    assert deltas[-1].usage.prompt_tokens >= 2 and deltas[-1].usage.model == server.model
    assert not (await collect(model, asked))[-1].out_of_tokens


@every
async def test_reasoning_is_kept_apart(serve, fake):
    server, model = await serve(fake)
    server.script(Reply("Yes.", reasoning="Let me see."))
    deltas = await collect(model, CHAT)
    assert (text_of(deltas), "".join(delta.reasoning for delta in deltas)) == ("Yes.", "Let me see.")


@pytest.mark.parametrize(
    ("fake", "asked", "size"),
    [(FakeLlamaCpp, CHAT, 6), (FakeLlamaCpp, TEXT, 2), (FakeAnthropic, CHAT, 6), (FakeGemini, CHAT, 6)],
)
async def test_cached_tokens_are_a_part_of_the_prompts(serve, fake, asked, size):
    server, model = await serve(fake)
    server.cached = 1
    assert (await collect(model, asked))[-1].usage[:3] == (size, 1, 2)


@every
async def test_facts_are_learnt_once(serve, fake):
    server, model = await serve(fake, context=100_000)
    facts = (await asyncio.gather(*(model.facts() for _ in range(5))))[0]
    asked = [call for _, call, _ in server.calls]
    assert (facts.model, facts.context) == (server.model, 4096) and len(asked) == len(set(asked))
    assert (facts.text_mode, facts.template) == ((True, "chatml") if fake in LOCAL else (False, None))
    assert await model.facts() == facts and len(server.calls) == len(asked)
    assert (await model.list_models())[0] == server.model


@every_mode
async def test_a_stream_without_its_end_has_failed(serve, fake, asked):
    server, model = await serve(fake)
    server.script(Reply("One two three four five", cut_after=3))
    with pytest.raises(ModelError, match="model-dropped"):
        await collect(model, asked)
    assert len(server.requests) == 1


@every_mode
async def test_stop_reaches_the_server(serve, fake, asked):
    server, model = await serve(fake)
    server.script(Reply("One two three four five", stall_after=3))
    heard = asyncio.Event()

    async def listen():
        async with aclosing(model.stream(asked, TICKET)) as deltas:
            async for _ in deltas:
                heard.set()

    listening = asyncio.create_task(listen())
    await heard.wait()
    listening.cancel()
    await asyncio.wait([listening])
    await server.wait_for(lambda: server.requests[0].disconnected)
    assert fake is not FakeKoboldCpp or server.aborted == [server.body["genkey"]]


@every_mode
@pytest.mark.parametrize("letter", "aя字")
async def test_a_prompt_that_overflows_is_never_cut_but_built_again(serve, fake, asked, letter):
    server, model = await serve(fake)
    price = {"a": 0.38, "я": 1.15, "字": 2.8}  # Each above the first estimate.
    server.count = lambda text: int(sum(price.get(each, 0.3) for each in text))

    async def fill(facts):
        text = letter * int((facts.context - 100) * 1000 / facts.count_tokens(letter * 1000))
        return replace(asked, text=text) if asked.text else replace(asked, messages=[ChatMessage("user", text)])

    assert text_of(await collect(model, await fill(await model.facts()), rebuild=fill)) == "Well met."
    usage = (await collect(model, await fill(await model.facts())))[-1].usage
    assert len(server.requests) == 3 and 3000 < usage.prompt_tokens < 4096 - 50


@pytest.mark.parametrize("fake", [FakeLlamaCpp, FakeKoboldCpp, FakeAnthropic, FakeGemini])
async def test_an_overflow_has_the_servers_numbers(serve, fake):
    _, model = await serve(fake)
    with pytest.raises(ContextOverflow) as error:
        await collect(model, replace(CHAT, messages=[ChatMessage("user", "word " * 5000)]))
    assert 5000 <= error.value.prompt_tokens <= 5005 and error.value.context == 4096


async def test_a_prompt_built_on_a_guess_is_built_again_but_only_once(serve):
    server, model = await serve(FakeLlamaCpp)
    huge, contexts = replace(CHAT, messages=[ChatMessage("user", "lantern " * 5000)]), []

    async def rebuild(facts):
        contexts.append(facts.context)
        return huge

    server.fail_next(status=503)
    assert (await model.facts()).context == 8192
    with pytest.raises(ContextOverflow):
        await collect(model, huge, rebuild=rebuild)
    assert contexts == [4096]


@every
async def test_a_wrong_key_is_named(serve, fake):
    _, model = await serve(fake, key="wrong")
    with pytest.raises(ModelError, match="model-bad-key"):
        await collect(model, CHAT)


async def test_llamacpp_gets_the_presets_order_with_no_sampler_switched_off(serve):
    server, model = await serve(FakeLlamaCpp)
    await collect(model, TEXT)
    order = ["temperature", "top_k", "typ_p", "top_p", "min_p", "dry", "top_n_sigma", "penalties", "xtc"]
    wanted = dict(samplers=order, repeat_last_n=4096, dry_penalty_last_n=4096, xtc_probability=0.5, n_predict=50)
    assert server.body == server.body | wanted and "seed" not in server.body
    await collect(model, replace(TEXT, samplers=Samplers(dynatemp=True, min_temp=0.5, max_temp=1.5)))
    assert server.body == server.body | dict(top_k=0, top_p=1, min_p=0, temperature=1, dynatemp_range=0.5)


async def test_koboldcpp_gets_the_order_in_its_numbers(serve):
    server, model = await serve(FakeKoboldCpp)
    await collect(model, TEXT)
    assert server.body == server.body | dict(sampler_order=[5, 0, 4, 2, 6, 1, 3], rep_pen=1.1, max_context_length=4096)
    assert server.aborted == []


async def test_room_for_thinking_comes_out_of_the_prompts(serve):
    server, model = await serve(FakeKoboldCpp, thinking_tokens=1000)
    assert (await model.facts()).context == 3096
    await collect(model, replace(TEXT, text="word " * 3000))
    assert server.body == server.body | dict(max_length=1050, max_context_length=4096)


async def test_ollama_is_not_asked_for_more_context_than_the_config_allows(serve):
    server, model = await serve(FakeOllama, extra={"options": {"num_gpu": 0}, "think": False})
    server.context, server.OPTIONS = 131072, server.OPTIONS | {"num_gpu"}
    await collect(model, CHAT)
    assert server.body["options"] == server.body["options"] | dict(num_ctx=8192, num_gpu=0, min_p=0.05)


@pytest.mark.parametrize(
    ("fake", "name", "continues"),
    [
        (FakeLlamaCpp, "", True),
        (FakeOllama, "", False),
        (FakeAnthropic, "", True),
        (FakeAnthropic, FakeAnthropic.newest, False),
        (FakeGemini, "", True),
        (FakeGemini, FakeGemini.newest, False),
    ],
)
async def test_an_open_reply_is_continued_or_else_asked_for(serve, fake, name, continues):
    server, model = await serve(fake)
    await collect(model, OPEN, name)
    last = str((server.body.get("messages") or server.body["contents"])[-1])
    assert ("Well," in last, OPEN.nudge in last) == (continues, not continues)


async def test_anthropic_gets_a_system_field_cache_markers_and_the_presets_prefill(serve):
    server, model = await serve(FakeAnthropic, cache="1h")
    await collect(model, replace(CHAT, cache_marks=[1, 2, 4], prefill="Sure: "))
    mark = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}

    def block(text):
        return {"type": "text", "text": text}

    assert server.body["system"] == [block("Card"), block("Persona") | mark] and server.body["temperature"] == 1
    assert server.body["messages"][1:] == [
        {"role": "assistant", "content": [block("Hi") | mark]},
        {"role": "user", "content": [block("Lore"), block("Hello")]},
        {"role": "assistant", "content": [block("Sure:")]},
    ]


@pytest.mark.parametrize(("fake", "reason"), [(FakeAnthropic, "refusal"), (FakeGemini, "PROHIBITED_CONTENT")])
async def test_a_providers_filter_is_named(serve, fake, reason):
    server, model = await serve(fake)
    server.script(Reply(finish_reason=reason))
    with pytest.raises(ModelError, match="model-filtered"):
        await collect(model, CHAT)


@pytest.mark.parametrize("fake", LOCAL)
async def test_discovery_picks_the_native_kind(fake):
    async with fake() as server:
        server.authorised = lambda _: True
        found = await find_local_model([int(server.url.rpartition(":")[2])])
        async with open_model(found) as model:
            assert (found.kind, text_of(await collect(model, CHAT))) == (fake.kind, "Well met.")
        server.assert_clean()
