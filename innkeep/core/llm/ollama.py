"""Ollama's own format. Its OpenAI-compatible one cannot set the context size, and drops old messages unseen."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from pydantic import BaseModel

from innkeep.core.llm.backend import Delta, Facts, Report, Usage
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, stop_field, thinking_fields
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.roles import strict_turns
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.prompt.scene import Request

OPEN_ENDED = ("$last", ".Response")  # A template with neither closes the last message, whoever's it is.


class _Tag(BaseModel):
    name: str


class _Tags(BaseModel):
    models: list[_Tag] | None


class _Shown(BaseModel):
    template: str = ""
    model_info: dict[str, Any] = {}


class _Message(BaseModel):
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
        return Report(model, context if isinstance(context, int) else None, shown.template, prefill)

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
                yield Delta(said.content, said.thinking, chunk.done_reason == "length", usage)
        if not ended:
            raise dropped()


def _body(request: Request, facts: Facts) -> Body:
    options = sampler_fields(request.samplers, facts) | stop_field("stop", request, facts)
    options |= {"num_predict": request.max_tokens, "num_ctx": facts.whole_context}
    body = {"model": facts.model, "options": options, "stream": True, "truncate": False, "shift": False}
    if request.text is not None:
        return body | {"prompt": request.text, "raw": True}
    messages = [{"role": run.role, "content": run.text} for run in strict_turns(request.messages)]
    return body | dict(thinking_fields(request, facts)) | {"messages": messages}
