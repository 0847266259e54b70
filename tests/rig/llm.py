"""FakeLLM: an OpenAI-compatible endpoint with scripted replies, pacing and faults. One word is one token."""

import asyncio
import json
import math
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from aiohttp import web

from tests.rig.base import Json, Server, now, respond


@dataclass
class Reply:
    text: str = ""
    reasoning: str = ""
    tool_calls: list[tuple[str, Json]] = field(default_factory=list)  # (name, arguments)
    finish_reason: str | None = None
    status: int = 200  # 429 comes with Retry-After: 1
    stall_after: int | None = None  # go silent after this many tokens, until the client hangs up
    until: Callable[[], object] | None = None  # or until this is true
    cut_after: int | None = None  # drop the connection after this many tokens

    def calls(self) -> list[Json]:
        functions = [{"name": name, "arguments": json.dumps(args)} for name, args in self.tool_calls]
        return [{"id": f"call_{i}", "type": "function", "function": f} for i, f in enumerate(functions)]

    def deltas(self) -> Iterator[Json]:
        for key, text in (("reasoning_content", self.reasoning), ("content", self.text)):
            yield from ({key: word} for word in re.findall(r"\s*\S+|\s+", text))
        for index, call in enumerate(self.calls()):
            yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
            for piece in re.findall(".{1,8}", call["function"]["arguments"]):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


@dataclass
class Request:
    body: Json
    headers: dict[str, str] = field(repr=False)
    arrived: float = field(default_factory=now)
    first_token: float | None = None
    last_token: float | None = None
    disconnected: float | None = None

    @property
    def prompt(self) -> str:
        contents = [message.get("content") or "" for message in self.body["messages"]]
        return "\n".join(c if isinstance(c, str) else "\n".join(p.get("text", "") for p in c) for c in contents)


class FakeLLM(Server):
    def __init__(self, first_token_delay: float = 0, tokens_per_second: float = 200, model: str = "rig-model") -> None:
        super().__init__()
        self.first_token_delay, self.tokens_per_second, self.model = first_token_delay, tokens_per_second, model
        self.responder: Callable[[Request], Reply | str] = lambda _: f"Reply number {len(self.requests)}."
        self.owner = "rig"  # Real servers tell who they are in their model list.
        self.key = ""  # If set, other keys get 401.
        self.requests: list[Request] = []
        self._script: deque[Reply | str] = deque()

    @property
    def api_url(self) -> str:
        return f"{self.url}/v1"

    def script(self, *replies: Reply | str) -> None:
        """Queue replies; `responder` answers once they run out."""
        self._script.extend(replies)

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if self.key and request.headers.get("Authorization") != f"Bearer {self.key}":
            return respond({"error": {"message": "Incorrect API key provided"}}, 401)
        if (request.method, request.path) == ("GET", "/v1/models"):
            return respond(
                {"object": "list", "data": [dict(id=self.model, object="model", created=0, owned_by=self.owner)]}
            )
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            self.flag("unmodelled", "The rig does not model this route", request.path)
            return respond({"error": {"message": "Not found"}}, 404)
        record = Request(await request.json(), dict(request.headers))
        if not (record.body.get("model") and record.body.get("messages")):
            self.flag("malformed", "model and messages are required", request.path)
            return respond({"error": {"message": "model and messages are required"}}, 400)
        self.requests.append(record)
        reply = self._script.popleft() if self._script else self.responder(record)
        reply = Reply(reply) if isinstance(reply, str) else reply
        if reply.status != 200:
            headers = {"Retry-After": "1"} if reply.status == 429 else None
            return respond({"error": {"message": "Injected fault", "code": reply.status}}, reply.status, headers)
        try:
            return await self._generate(request, record, reply)
        except (asyncio.CancelledError, ConnectionError):
            record.disconnected = None if reply.cut_after is not None else now()
            raise asyncio.CancelledError from None

    async def _generate(self, request: web.Request, record: Request, reply: Reply) -> web.StreamResponse:
        deltas, streaming = list(reply.deltas()), record.body.get("stream")
        head = dict(id=f"chatcmpl-{len(self.requests)}", created=int(time.time()), model=self.model)
        finish = reply.finish_reason or ("tool_calls" if reply.tool_calls else "stop")
        usage = dict(prompt_tokens=len(record.prompt.split()), completion_tokens=len(deltas))
        usage["total_tokens"] = sum(usage.values())
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

        async def emit(delta: Json | None, reason: str | None = None, **extra: object) -> None:
            if streaming:
                choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": reason}]
                chunk = {**head, "object": "chat.completion.chunk", "choices": choices, **extra}
                await response.write(f"data: {json.dumps(chunk)}\n\n".encode())

        if streaming:
            await response.prepare(request)
        await emit({"role": "assistant", "content": ""})
        for index, delta in enumerate([*deltas, None]):
            if index == reply.cut_after and request.transport:
                request.transport.close()
            if index == reply.stall_after and reply.until:
                await self.wait_for(reply.until, math.inf)
            elif index in (reply.stall_after, reply.cut_after):
                await asyncio.Event().wait()
            if delta:
                await asyncio.sleep(record.arrived + self.first_token_delay + index / self.tokens_per_second - now())
                await emit(delta)
                record.first_token, record.last_token = record.first_token or now(), now()
        if not streaming:
            message: Json = {"role": "assistant", "content": reply.text or None}
            message |= {k: v for k, v in (("tool_calls", reply.calls()), ("reasoning_content", reply.reasoning)) if v}
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return respond({**head, "object": "chat.completion", "choices": [choice], "usage": usage})
        await emit({}, finish)
        if (record.body.get("stream_options") or {}).get("include_usage"):
            await emit(None, usage=usage)
        await response.write_eof(b"data: [DONE]\n\n")
        return response
