"""Ollama's own format. Its OpenAI-compatible one cannot set the context size, and drops old messages unseen."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from typing import Any

from pydantic import AliasPath, BaseModel, Field

from innkeep.core.llm.backend import Delta, Facts, Report, Usage
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, encoded, function_tools, stop_field, thinking_fields
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.roles import Run, strict_turns
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.llm.schemas import for_grammar, read_object, spelled
from innkeep.core.llm.tools import new_call
from innkeep.core.prompt.scene import Request

OPEN_ENDED = ("$last", ".Response")  # A template with neither closes the last message, whoever's it is.


class _Tag(BaseModel):
    name: str


class _Tags(BaseModel):
    models: list[_Tag] | None


class _Shown(BaseModel):
    template: str = ""
    model_info: dict[str, Any] = {}
    capabilities: list[str] = ["tools", "vision"]  # Older versions do not say.


class _Vectors(BaseModel):
    embeddings: list[list[float]]


class _Call(BaseModel):
    name: str = Field(validation_alias=AliasPath("function", "name"))
    arguments: Body | None = Field(None, validation_alias=AliasPath("function", "arguments"))


class _Message(BaseModel):
    tool_calls: list[_Call] | None = None
    content: str = ""
    thinking: str = ""


class _Chunk(BaseModel):
    message: _Message | None = None
    response: str = ""
    thinking: str = ""
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int | None = None
    eval_count: int | None = None
    error: Any = None


class OllamaBackend(Wire):
    server: ServerName = "ollama"

    async def list_models(self) -> list[str]:
        tags = await self._ask(f"{self.root}/api/tags", _Tags)
        return [tag.name for tag in tags.models or [] if "embed" not in tag.name.lower()]

    async def describe(self, model: str) -> Report:
        if not (model := model or next(iter(await self.list_models()), "")):
            return Report("")
        shown = await self._ask(f"{self.root}/api/show", _Shown, {"model": model})
        context = shown.model_info.get(f"{shown.model_info.get('general.architecture')}.context_length")
        prefill = any(sign in shown.template for sign in OPEN_ENDED)
        lacks = [ours for ours, name in (("tools", "tools"), ("images", "vision")) if name not in shown.capabilities]
        return Report(model, context if isinstance(context, int) else None, shown.template, prefill, lacks=lacks)

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        body = {"model": model, "input": list(texts)}
        vectors = await self._ask(f"{self.root}/api/embed", _Vectors, body, self.connection.first_token_seconds)
        return vectors.embeddings

    async def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        ended, route = False, "chat" if request.text is None else "generate"
        async with aclosing(self._lines(f"{self.root}/api/{route}", _body(request, facts))) as lines:
            async for line in lines:
                chunk = parse(_Chunk, line)
                if chunk.error:
                    raise failure_in_stream(line)
                said = chunk.message or _Message(content=chunk.response, thinking=chunk.thinking)
                ended = ended or chunk.done
                usage = Usage(chunk.prompt_eval_count, None, chunk.eval_count) if chunk.done else None
                calls = tuple(new_call(call.name, spelled(call.arguments or {})) for call in said.tool_calls or [])
                yield Delta(said.content, said.thinking, chunk.done_reason == "length", usage, calls, busy=bool(calls))
        if not ended:
            raise dropped()


def _body(request: Request, facts: Facts) -> Body:
    options = sampler_fields(request.samplers, facts) | stop_field("stop", request, facts)
    options |= {"num_predict": request.max_tokens, "num_ctx": facts.whole_context}
    body = {"model": facts.model, "options": options, "stream": True, "truncate": False, "shift": False}
    if request.text is not None:
        return body | {"prompt": request.text, "raw": True}
    if request.schema:
        body["format"] = for_grammar(request.schema)
    if request.tools and request.tool_choice != "none":  # It has no such field.
        body["tools"] = function_tools(request.tools)
    messages = [message for run in strict_turns(request.messages) for message in _messages(run)]
    return body | dict(thinking_fields(request, facts)) | {"messages": messages}


def _messages(run: Run) -> Iterator[Body]:
    yield from ({"role": "tool", "tool_name": call.name, "content": call.result} for call in run.results)
    if not run.only_results:
        calls = [{"function": {"name": call.name, "arguments": read_object(call.arguments)}} for call in run.calls]
        others = {"images": [encoded(image) for image in run.images], "tool_calls": calls}
        yield {"role": run.role, "content": run.text} | {key: value for key, value in others.items() if value}
