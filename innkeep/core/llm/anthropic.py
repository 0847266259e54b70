"""Anthropic's Messages format."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic import BaseModel

from innkeep.core.llm.backend import Delta, Facts, ModelError, Report, Usage
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, cache_marks, stop_field
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.roles import strict_turns
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.prompt.scene import ChatMessage, Request

VERSION = "2023-06-01"
OUT_OF_TOKENS = ("max_tokens", "model_context_window_exceeded")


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
    stop_reason: str | None = None


class _Event(BaseModel):
    type: str
    message: _Message | None = None
    delta: _Delta | None = None
    usage: _Usage | None = None


class AnthropicBackend(Wire):
    server: ServerName = "anthropic"

    async def list_models(self) -> list[str]:
        return [model.id for model in await self._models()]

    async def describe(self, model: str) -> Report:
        # An alias such as claude-sonnet-4-5 is listed with its date.
        found = [each for each in await self._models() if each.id.startswith(model)]
        return Report(model or found[0].id, found[0].max_input_tokens) if found else Report(model)

    async def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        ended, usage = False, Usage()
        async with aclosing(self._events(f"{self.root}/v1/messages", self._body(request, facts))) as events:
            async for data in events:
                event = parse(_Event, data)
                if event.type == "error":
                    raise failure_in_stream(data)
                ended = ended or event.type == "message_stop"
                if event.message:
                    usage = _prompt_usage(event.message.usage)
                elif delta := event.delta:
                    if delta.stop_reason == "refusal":
                        raise ModelError("model-filtered")
                    total = usage._replace(reply_tokens=event.usage.output_tokens) if event.usage else None
                    yield Delta(delta.text, delta.thinking, delta.stop_reason in OUT_OF_TOKENS, total)
        if not ended:
            raise dropped()

    def _headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})

    async def _models(self) -> list[_Model]:
        return (await self._ask(f"{self.root}/v1/models?limit=1000", _Models)).data

    def _body(self, request: Request, facts: Facts) -> Body:
        messages = list(request.messages)
        if request.prefill and facts.prefill and not (messages and messages[-1].role == "assistant"):
            messages.append(ChatMessage("assistant", request.prefill))
        marks = cache_marks(request, self.connection)
        turns: list[Body] = [
            {
                "role": run.role,
                "content": [{"type": "text", "text": text} | marks.get(at, {}) for at, text in run.pieces],
            }
            for run in strict_turns(messages)
        ]
        if turns[-1]["role"] == "assistant":  # It refuses an open reply that ends in white space.
            turns[-1]["content"][-1]["text"] = turns[-1]["content"][-1]["text"].rstrip()
        body = _samplers(request, facts) | stop_field("stop_sequences", request, facts)
        body |= {"system": turns.pop(0)["content"]} if turns[0]["role"] == "system" else {}
        return body | {"model": facts.model, "messages": turns, "max_tokens": request.max_tokens, "stream": True}


def _samplers(request: Request, facts: Facts) -> Body:
    """It takes temperature or top-p, never both, and no temperature above 1."""
    fields = sampler_fields(request.samplers, facts)
    fields.pop("temperature" if fields.get("top_p", 1) < 1 else "top_p", None)
    return fields | ({"temperature": min(fields["temperature"], 1)} if "temperature" in fields else {})


def _prompt_usage(usage: _Usage) -> Usage:
    parts = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return Usage(sum(filter(None, parts)), usage.cache_read_input_tokens or 0)
