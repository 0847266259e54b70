"""Anthropic's Messages format."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from pydantic import BaseModel

from innkeep.core.llm.backend import Delta, Facts, ModelError, Report, Usage
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, cache_marks, encoded, stop_field
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.roles import Run, strict_turns
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.llm.schemas import closed, read_object
from innkeep.core.llm.tools import new_call
from innkeep.core.prompt.scene import ChatMessage, Request

VERSION = "2023-06-01"
OUT_OF_TOKENS = ("max_tokens", "model_context_window_exceeded")
CHOICES = {"auto": "auto", "required": "any", "none": "none"}


class _Model(BaseModel):
    id: str
    max_input_tokens: int | None = None


class _Models(BaseModel):
    data: list[_Model]


class _Usage(BaseModel):
    input_tokens: int | None = None  # Only those after the last cache marker.
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens: int | None = None


class _Message(BaseModel):
    usage: _Usage


class _Delta(BaseModel):
    text: str = ""
    thinking: str = ""
    signature: str = ""
    partial_json: str = ""
    stop_reason: str | None = None


class _Event(BaseModel):
    type: str
    message: _Message | None = None
    delta: _Delta | None = None
    usage: _Usage | None = None
    index: int = 0
    content_block: Body | None = None


class _Blocks:
    """Joins the pieces of tool calls, and of the signed thinking that must go back with them."""

    def __init__(self) -> None:
        self._blocks: dict[int, Body] = {}

    def add(self, event: _Event) -> None:
        block = self._blocks.setdefault(event.index, event.content_block or {})
        for key in ("thinking", "signature", "partial_json"):
            if piece := getattr(event.delta, key, ""):
                block[key] = block.get(key, "") + piece

    def whole(self) -> Delta:
        uses = [block for block in self._blocks.values() if block.get("type") == "tool_use"]
        calls = tuple(new_call(use.get("name", ""), use.get("partial_json", ""), use.get("id")) for use in uses)
        thoughts = [block for block in self._blocks.values() if block.get("type") in ("thinking", "redacted_thinking")]
        return Delta(calls=calls, sealed={"anthropic": thoughts} if calls and thoughts else None)


class AnthropicBackend(Wire):
    server: ServerName = "anthropic"

    async def list_models(self) -> list[str]:
        return [model.id for model in await self._models()]

    async def describe(self, model: str) -> Report:
        # An alias such as claude-sonnet-4-5 is listed with its date.
        found = [each for each in await self._models() if each.id.startswith(model)]
        return Report(model or found[0].id, found[0].max_input_tokens) if found else Report(model)

    async def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        ended, usage, blocks = False, Usage(), _Blocks()
        async with aclosing(self._events(f"{self.root}/v1/messages", self._body(request, facts))) as events:
            async for data in events:
                event = parse(_Event, data)
                if event.type == "error":
                    raise failure_in_stream(data)
                ended = ended or event.type == "message_stop"
                if event.type.startswith("content_block"):
                    blocks.add(event)
                if event.message:
                    usage = _prompt_usage(event.message.usage)
                elif delta := event.delta:
                    if delta.stop_reason == "refusal":
                        raise ModelError("model-filtered")
                    total = usage._replace(reply_tokens=event.usage.output_tokens) if event.usage else None
                    cut = delta.stop_reason in OUT_OF_TOKENS
                    yield Delta(delta.text, delta.thinking, cut, total, busy=bool(delta.partial_json))
        if not ended:
            raise dropped()
        yield blocks.whole()

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        raise ModelError("model-no-embeddings")

    def _headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})

    async def _models(self) -> list[_Model]:
        return (await self._ask(f"{self.root}/v1/models?limit=1000", _Models)).data

    def _body(self, request: Request, facts: Facts) -> Body:
        messages = list(request.messages)
        if request.prefill and facts.prefill and not (messages and messages[-1].role == "assistant"):
            messages.append(ChatMessage("assistant", request.prefill))
        marks = cache_marks(request, self.connection)
        turns: list[Body] = [{"role": run.role, "content": _content(run, marks)} for run in strict_turns(messages)]
        if turns[-1]["role"] == "assistant":  # It refuses an open reply that ends in white space.
            turns[-1]["content"][-1]["text"] = turns[-1]["content"][-1]["text"].rstrip()
        body = _samplers(request, facts) | stop_field("stop_sequences", request, facts) | _typed(request)
        body |= {"system": turns.pop(0)["content"]} if turns[0]["role"] == "system" else {}
        return body | {"model": facts.model, "messages": turns, "max_tokens": request.max_tokens, "stream": True}


def _content(run: Run, marks: dict[int, Body]) -> list[Body]:
    sources = ({"type": "base64", "media_type": image.media_type, "data": encoded(image)} for image in run.images)
    return [
        *(run.sealed or {}).get("anthropic", []),
        *({"type": "tool_result", "tool_use_id": call.id, "content": call.result} for call in run.results),
        *({"type": "text", "text": text} | marks.get(at, {}) for at, text in run.pieces),
        *({"type": "image", "source": source} for source in sources),
        *({"type": "tool_use", "id": c.id, "name": c.name, "input": read_object(c.arguments)} for c in run.calls),
    ]


def _typed(request: Request) -> Body:
    if request.schema and (schema := closed(request.schema)):
        return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
    tools = [{"name": name, "description": about, "input_schema": schema} for name, about, schema in request.tools]
    return {"tools": tools, "tool_choice": {"type": CHOICES[request.tool_choice]}} if tools else {}


def _samplers(request: Request, facts: Facts) -> Body:
    """It takes temperature or top-p, never both, and no temperature above 1."""
    fields = sampler_fields(request.samplers, facts)
    fields.pop("temperature" if fields.get("top_p", 1) < 1 else "top_p", None)
    return fields | ({"temperature": min(fields["temperature"], 1)} if "temperature" in fields else {})


def _prompt_usage(usage: _Usage) -> Usage:
    parts = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return Usage(sum(filter(None, parts)), usage.cache_read_input_tokens or 0)
