import asyncio
import json

import aiohttp
import pytest

from tests.rig import FakeLLM, Reply


@pytest.fixture
async def llm():
    async with FakeLLM() as fake:
        yield fake


async def ask(llm, **more):
    body = {"model": llm.model, "messages": [{"role": "user", "content": "hi"}], **more}
    async with (
        aiohttp.ClientSession(raise_for_status=True) as http,
        http.post(f"{llm.api_url}/chat/completions", json=body) as response,
    ):
        if not more.get("stream"):
            return await response.json()
        *events, done = (await response.text()).split("data: ")[1:]
        assert done.strip() == "[DONE]"
        return [json.loads(event) for event in events]


async def test_script_responder_and_pacing(llm):
    llm.first_token_delay, llm.tokens_per_second = 0.2, 20
    llm.script("one two\nthree")
    llm.responder = lambda request: request.prompt.upper()
    *chunks, usage = await ask(llm, stream=True, stream_options={"include_usage": True})
    assert "".join(c["choices"][0]["delta"].get("content", "") for c in chunks) == "one two\nthree"
    assert usage["usage"]["completion_tokens"] == 3 and chunks[-1]["choices"][0]["finish_reason"] == "stop"
    request = llm.requests[0]
    assert request.first_token - request.arrived >= 0.19 and request.last_token - request.arrived >= 0.29
    assert (await ask(llm))["choices"][0]["message"]["content"] == "HI" and not request.disconnected


async def test_tool_calls(llm):
    llm.script(*[Reply(tool_calls=[("roll", {"dice": "2d6+1"})])] * 2)
    calls = [call for c in await ask(llm, stream=True) for call in c["choices"][0]["delta"].get("tool_calls", [])]
    assert json.loads("".join(call["function"]["arguments"] for call in calls)) == {"dice": "2d6+1"}
    assert (await ask(llm))["choices"][0]["finish_reason"] == "tool_calls"


async def test_faults(llm):
    llm.script(Reply(status=429), Reply(status=500), Reply("a b c", cut_after=2), Reply("a b c", stall_after=1))
    for status in (429, 500):
        with pytest.raises(aiohttp.ClientResponseError, match=str(status)):
            await ask(llm)
    with pytest.raises(aiohttp.ClientPayloadError):
        await ask(llm, stream=True)
    stalled = asyncio.create_task(ask(llm, stream=True))
    await llm.wait_for(lambda: llm.requests[3:])
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(stalled, 0.3)
    await llm.wait_for(lambda: llm.requests[3].disconnected)
    assert not llm.requests[2].disconnected
