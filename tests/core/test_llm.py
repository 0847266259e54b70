import asyncio
import random
from dataclasses import replace
from unittest.mock import Mock

import httpx
import pytest

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import ContextOverflow, ModelError, Report
from innkeep.core.llm.calibration import Calibration
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.discovery import find_local_model
from innkeep.core.llm.facts import settle_facts
from innkeep.core.llm.failures import failure, failure_in_stream
from innkeep.core.llm.fits import StoredFits
from innkeep.core.llm.models import open_model, open_models
from innkeep.core.llm.queue import FairQueue, Ticket
from innkeep.core.llm.templates import detect_template
from innkeep.core.prompt.scene import ChatMessage, Request
from innkeep.core.text.tokens import TokenCounter
from innkeep.errors import StorageError
from tests.core.test_backends import CHAT, OPEN, TEXT, collect, text_of
from tests.rig import FakeDiscord, FakeLLM, Reply
from tests.rig.base import respond
from tests.rig.model_servers import FakeGemini, ModelServer, event

BASIC = {"temperature": 1.2, "top_p": 1, "frequency_penalty": 0}
WIDE = BASIC | {"top_k": 0, "min_p": 0.05, "repetition_penalty": 1.1}
UNCOMPRESSED = {"id": "context-compression", "enabled": False}
FRAME = {"model", "messages", "max_tokens", "stream", "stream_options", "stop"}


@pytest.fixture
async def llm():
    async with FakeLLM() as fake:
        yield fake
        fake.assert_clean()


async def reply(llm, request=CHAT, name="", **settings):
    async with open_model(Connection(url=llm.api_url, **settings)) as model:
        return text_of(await collect(model, request, name))


@pytest.mark.parametrize(
    ("dialect", "samplers"),
    [
        ("plain", BASIC),
        ("vllm", WIDE),
        ("openrouter", BASIC | {"min_p": 0.05, "repetition_penalty": 1.1, "plugins": [UNCOMPRESSED]}),
    ],
)
async def test_a_server_gets_only_the_samplers_that_it_takes(llm, dialect, samplers):
    await reply(llm, dialect=dialect)
    assert {name: value for name, value in llm.requests[0].body.items() if name not in FRAME} == samplers


async def test_an_unknown_server_gets_the_messages_as_built_and_no_raw_text(llm):
    await reply(llm, OPEN)
    assert llm.requests[0].body["messages"] == [{"role": each.role, "content": each.content} for each in OPEN.messages]
    with pytest.raises(ModelError, match="model-no-text-mode"):
        await reply(llm, TEXT)


async def test_a_local_server_gets_strict_turns_and_its_own_way_to_continue(llm):
    llm.owner = "vllm"
    await reply(llm, replace(OPEN, messages=[*OPEN.messages[:-1], ChatMessage("assistant", "Well", "Odile")]))
    body = llm.requests[0].body
    assert [message["role"] for message in body["messages"]] == ["system", "user", "assistant", "user", "assistant"]
    assert body["continue_final_message"] and body["messages"][-1]["content"] == "Odile: Well"


@pytest.mark.parametrize(
    ("listed", "more", "facts"),
    [
        (dict(owned_by="vllm", max_model_len=65536), {}, ("vllm", 65536, None)),
        (dict(context_length=1_000_000, architecture={"instruct_type": "gemma"}), {}, ("plain", 32768, "gemma")),
        (
            dict(owned_by="tabbyAPI"),
            {"/props": {"default_generation_settings": {"n_ctx": 6000}, "chat_template": "[INST]"}},
            ("tabbyapi", 6000, "mistral"),
        ),
        (
            dict(owned_by="organization_owner"),
            {"/api/v1/models": {"models": [{"key": "m", "loaded_instances": [{"config": {"context_length": 5000}}]}]}},
            ("lmstudio", 5000, None),
        ),
    ],
)
async def test_a_compatible_server_tells_its_context_in_its_own_way(listed, more, facts):
    pages = {"/v1/models": {"data": [{"id": "m"} | listed]}} | more
    async with ModelServer() as server, open_model(Connection(url=f"{server.url}/v1", key=server.key)) as model:
        server.routes = lambda: {f"GET {path}": lambda _, page=page: page for path, page in pages.items()}
        learnt = await model.facts()
    server.assert_clean()
    assert (learnt.server, learnt.context, learnt.template) == facts


async def test_raw_text_goes_to_a_compatible_servers_completions_route():
    def complete(body):
        pieces = [{"text": text} for text, _ in server.take(body)] + [{"text": "", "finish_reason": "stop"}]
        return [event({"choices": [piece]}) for piece in pieces]

    async with ModelServer() as server, open_model(Connection(url=f"{server.url}/v1", key=server.key)) as model:
        models = {"data": [{"id": "m", "owned_by": "vllm"}]}
        server.routes = lambda: {"GET /v1/models": lambda _: models, "POST /v1/completions": complete}
        assert text_of(await collect(model, TEXT)) == "Well met."
    assert server.body["prompt"] == TEXT.text and "messages" not in server.body


async def test_claude_gets_cache_markers_through_openrouter(llm):
    await reply(llm, replace(CHAT, cache_marks=[1]), "anthropic/claude-sonnet-4.5", dialect="openrouter")
    marked = {"type": "text", "text": "Persona", "cache_control": {"type": "ephemeral"}}
    assert [each["content"] for each in llm.requests[0].body["messages"][:2]] == ["Card", [marked]]


async def test_a_chat_picks_only_among_the_allowed_models(llm):
    for name in ("cheap", "costly"):
        await reply(llm, name=name, model="usual", models=["cheap"])
    assert [each.body["model"] for each in llm.requests] == ["cheap", "usual"]


async def test_what_a_model_refuses_is_left_out_from_then_on():
    class Fussy(FakeLLM):
        async def handle(self, request):
            if request.method == "POST" and "temperature" in await request.json():
                return respond({"error": {"message": "Unsupported value: 'temperature' does not support 1.2"}}, 400)
            return await super().handle(request)

    async with Fussy() as llm, open_model(Connection(url=llm.api_url)) as model:
        for _ in range(2):
            await collect(model, CHAT)
        assert [status for _, _, status in llm.calls].count(400) == 1
        assert "top_p" in llm.requests[1].body and "temperature" not in (await model.facts()).samplers


async def test_half_an_emoji_does_not_stop_a_request(llm):
    await reply(llm, replace(CHAT, messages=[ChatMessage("user", "Hi \ud83d")]))
    assert llm.requests[0].prompt == "Hi ?"


async def test_a_fallback_answers_with_a_prompt_of_its_own_but_never_after_the_first_word(llm):
    async def rebuild(facts):
        return replace(CHAT, messages=[ChatMessage("user", f"For {facts.context}")])

    async with FakeGemini() as spare:
        connections = {"main": Connection(url=llm.api_url, fallback="spare"), "spare": Connection(**spare.connection)}
        async with open_models(connections) as models:
            llm.script(Reply(status=503), Reply("One two three", cut_after=2))
            deltas = await collect(models["main"], CHAT, "a-chats-own-model", rebuild)
            assert (text_of(deltas), deltas[-1].usage.connection) == ("Well met.", "spare")
            assert spare.body["contents"][0]["parts"] == [{"text": "For 4096"}]
            with pytest.raises(ModelError, match="model-dropped"):
                await collect(models["main"], CHAT)
            assert (len(llm.requests), len(spare.requests)) == (2, 1)


async def test_a_silent_server_is_passed_over_for_a_while(llm, monkeypatch):
    loop = asyncio.get_running_loop()
    clock = loop.time

    def silent_for_a_minute(_):
        monkeypatch.setattr(loop, "time", lambda: clock() + 60)
        return Reply("Never", stall_after=0)

    llm.responder = silent_for_a_minute
    async with FakeLLM() as spare:
        main = Connection(url=llm.api_url, fallback="spare", first_token_seconds=60)
        async with open_models({"main": main, "spare": Connection(url=spare.api_url)}) as models:
            for _ in range(2):
                await collect(models["main"], CHAT)
        assert (len(llm.requests), len(spare.requests)) == (1, 2)


@pytest.mark.parametrize(
    ("server", "model", "prefill", "temperature", "thinks"),
    [
        ("anthropic", "claude-sonnet-4-20250514", True, True, False),
        ("anthropic", "claude-haiku-4-5", True, True, False),
        ("anthropic", "claude-sonnet-4-6", False, True, False),
        ("openrouter", "anthropic/claude-opus-4.7", False, False, False),
        ("anthropic", "claude-sonnet-5", False, False, True),
        ("gemini", "gemini-2.5-pro", True, True, True),
        ("gemini", "gemini-3.5-flash-lite", False, False, True),
        ("openai", "gpt-4o", False, True, False),
        ("openai", "gpt-5-mini", False, False, True),
        ("llamacpp", "Qwen3-claude-opus-4.7-distill", True, True, False),
    ],
)
def test_quirks_go_by_the_model_and_yield_to_the_config(server, model, prefill, temperature, thinks):
    facts = settle_facts(Connection(url="http://rig"), server, Report(model))
    assert (facts.prefill, "temperature" in facts.samplers, facts.thinking_tokens > 0) == (prefill, temperature, thinks)
    facts = settle_facts(
        Connection(url="http://rig", prefill=True, refuses=[], thinking_tokens=0), server, Report(model)
    )
    assert facts.prefill and "temperature" in facts.samplers and not facts.thinking_tokens


@pytest.mark.parametrize(
    ("source", "model", "template"),
    [
        ("{{ '<|start_header_id|>' + role }}", "Hermes-3", "llama3"),
        ("{{ '<start_of_turn>' + role }}", "", "gemma"),
        ("{{ '[INST] ' + content }}", "", "mistral"),
        ("{{ '<|im_start|>' + role }}", "Mistral-Nemo", "chatml"),
        ("{{ '<|user|>' + content + '<|end|>' }}", "Llama-3-Phi", None),
        ("alpaca", "some/model", "alpaca"),
        ("{{ .Prompt }}", "llama3.1:8b", "llama3"),
        ("", "Hermes-3-Llama-3.1-8B", "chatml"),
        ("", "Ministral-8B", "mistral"),
        ("", "MythoMax-L2-13b", "alpaca"),
        ("", "google_gemma-3-4b-it", "gemma"),
        ("", "llama-30b", None),
    ],
)
def test_a_template_is_told_by_its_tags_before_the_models_name(source, model, template):
    assert detect_template(source, model) == template


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
        "maximum context length is 8192 tokens. However, you requested 9300 tokens (9000 in the messages, 300 in the",
        "This model's maximum context length is 8192 tokens. However, your request has 9000 input tokens.",
        "input length and `max_tokens` exceed context limit: 9000 + 300 > 8192",
        "Prompt length 9000 is greater than max_seq_len 8192",
    ],
)
def test_an_overflow_is_recognised_in_a_refusal_and_in_a_stream(message):
    for error in (failure(400, message), failure_in_stream(message)):
        assert isinstance(error, ContextOverflow) and (error.prompt_tokens, error.context) == (9000, 8192)


@pytest.mark.parametrize(
    ("status", "body", "headers", "wait"),
    [
        (529, "", {}, 0),
        (429, "", {"retry-after-ms": "1500", "retry-after": "2"}, 1.5),
        (503, "", {"retry-after": "Wed, 21 Oct 2026 07:28:00 GMT"}, 0),
        (500, "", {"x-should-retry": "false"}, None),
        (429, "insufficient_quota", {}, None),
        (403, "", {}, None),
    ],
)
def test_only_what_may_pass_is_tried_again(status, body, headers, wait):
    assert failure(status, body, httpx.Headers(headers)).retry_after == wait


@pytest.mark.parametrize(("letter", "price"), [("a", 0.23), ("a", 0.4), ("я", 0.35), ("字", 0.8), ("字", 2.4)])
def test_estimates_settle_just_above_the_truth_and_stay_there(letter, price):
    calibration, chance, seen = Calibration(), random.Random(1), []
    request = Request([], 50, Samplers(), text=letter * 3000)
    for _ in range(100):
        calibration.observe(request, int(3000 * price * chance.uniform(0.97, 1.03)), exact=True)
        seen.append(calibration.counter)
    assert len(set(seen)) == 1 and 1.03 < seen[0](request.text) / (3000 * price) < 1.15
    assert sum(a != b for a, b in zip(seen[0], TokenCounter(), strict=True)) == 1


def story_of(characters, letter="a"):
    return Request([], 50, Samplers(), text=letter * characters)


def fitted_to(count, letter="a", calibration=None):
    """The estimates after each of forty growing prompts, on a server whose counts may be partial."""
    calibration, seen = calibration or Calibration(), []
    for characters in range(20_000, 60_000, 1000):
        calibration.observe(story_of(characters, letter), int(count(characters)), exact=False)
        seen.append(calibration.counter)
    return seen


def test_an_unknown_server_is_believed_once_its_counts_grow_with_the_prompt():
    seen = fitted_to(lambda characters: characters * 0.23)
    assert seen[1] == TokenCounter() and set(seen[2:]) == {TokenCounter(plain=0.248)}


@pytest.mark.parametrize(
    ("letter", "price", "count"),
    [
        ("a", 0.28, lambda _: 4096),  # It cuts every prompt to one length,
        ("a", 0.28, lambda characters: 4096 - characters % 700 * 0.28),  # or drops whole messages.
        ("a", 0.28, lambda characters: 280 if characters > 20_000 else 5600),  # It leaves out all that it had cached,
        ("a", 0.24, lambda characters: characters * 0.24 - 1200),  # or the same beginning each time.
        ("я", 0.6, lambda characters: characters / 4),  # It only guesses.
        ("字", 1.5, lambda characters: characters / 4),
    ],
)
def test_partial_counts_never_bring_an_estimate_below_the_truth(letter, price, count):
    assert min(counter(letter * 1000) for counter in fitted_to(count, letter)) >= 1000 * price


def test_a_server_that_starts_cutting_or_refusing_is_believed_no_longer():
    seen = fitted_to(lambda characters: min(characters * 0.23, 6000))
    assert seen[5] != TokenCounter() == seen[-1]
    refusing = Calibration(seen[5])
    refusing.refused = True
    assert set(fitted_to(lambda characters: characters * 0.23, calibration=refusing)) == {TokenCounter()}


async def test_a_fit_is_shared_through_the_database_and_belongs_to_one_model(llm, db):
    connection = Connection(url=llm.api_url, model=llm.model, context=32768)
    async with open_model(connection, fits=StoredFits(db)) as model:
        for words in (1000, 1500, 2000):
            await collect(model, Request([ChatMessage("user", "word " * words)], 50, Samplers()))
        fitted = (await model.facts()).count_tokens
    async with open_model(connection, fits=StoredFits(db)) as model:
        await collect(model, Request([ChatMessage("user", "word " * 2000)], 50, Samplers()))
        assert (await model.facts()).count_tokens == fitted == TokenCounter(plain=0.22)
        assert (await model.facts("another")).count_tokens == TokenCounter()


async def test_a_model_is_asked_even_while_its_fit_cannot_be_read(llm, db, monkeypatch):
    monkeypatch.setattr(db, "read", Mock(side_effect=StorageError("storage-away")))
    async with open_model(Connection(url=llm.api_url, model=llm.model), fits=StoredFits(db)) as model:
        await collect(model, Request([ChatMessage("user", "Hello")], 50, Samplers()))
    assert len(llm.requests) == 1


async def test_discovery_passes_over_what_is_no_model_server(llm):
    async with FakeDiscord() as other:
        found = await find_local_model(int(server.url.rpartition(":")[2]) for server in (other, llm))
    assert (found.kind, str(found.url), found.model) == ("openai", llm.api_url, llm.model)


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


def test_chinese_is_priced_for_small_models_before_anything_is_learnt():
    assert TokenCounter()("客栈" * 500) >= 2050
