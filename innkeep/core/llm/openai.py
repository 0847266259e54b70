"""The OpenAI completions formats, which most servers speak."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from innkeep.core.llm.backend import Delta, Facts, ModelError, Report, Usage
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import BY_HOST, BY_MODEL_OWNER, DIALECTS, ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, stop_field, thinking_fields
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.openai_messages import chat_messages, typed_fields
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.llm.tools import new_call
from innkeep.core.prompt.scene import Request


class _Model(BaseModel):
    id: str
    owned_by: str | None = None
    context: int | None = Field(
        None, validation_alias=AliasChoices("context_length", "max_model_len", AliasPath("meta", "n_ctx"))
    )
    instruct_type: str | None = Field(None, validation_alias=AliasPath("architecture", "instruct_type"))
    supported_parameters: list[str] | None = None
    inputs: list[str] | None = Field(None, validation_alias=AliasPath("architecture", "input_modalities"))

    @property
    def lacks(self) -> list[str]:
        """As OpenRouter lists it."""
        parameters = self.supported_parameters
        told = {"tools": ("tools", parameters), "schema": ("structured_outputs", parameters)}
        told["images"] = ("image", self.inputs)
        return [part for part, (name, among) in told.items() if among is not None and name not in among]


class _ModelList(BaseModel):
    data: list[_Model] | None


class _Props(BaseModel):
    """llama.cpp's description of its model, which KoboldCpp and TabbyAPI give too."""

    context: int | None = Field(None, validation_alias=AliasPath("default_generation_settings", "n_ctx"))
    chat_template: str | None = None
    tools: bool | None = Field(None, validation_alias=AliasPath("chat_template_caps", "supports_tool_calls"))
    images: bool | None = Field(None, validation_alias=AliasPath("modalities", "vision"))


class _StudioModel(BaseModel):
    key: str
    context: int | None = Field(None, validation_alias=AliasPath("loaded_instances", 0, "config", "context_length"))


class _StudioModels(BaseModel):
    models: list[_StudioModel]


class _CallPart(BaseModel):
    index: int | None = None
    id: str | None = None
    name: str | None = Field(None, validation_alias=AliasPath("function", "name"))
    arguments: str | None = Field(None, validation_alias=AliasPath("function", "arguments"))


class _Delta(BaseModel):
    tool_calls: list[_CallPart] | None = None
    reasoning_details: list[Body] | None = None
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    text: str | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = Field(
        None,
        validation_alias=AliasChoices(AliasPath("prompt_tokens_details", "cached_tokens"), "prompt_cache_hit_tokens"),
    )


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class _Vector(BaseModel):
    index: int = 0
    embedding: list[float]


class _Vectors(BaseModel):
    data: list[_Vector]


class _Calls:
    """Joins the pieces of tool calls, and the reasoning that a server wants back with them."""

    def __init__(self) -> None:
        self._calls: dict[object, _CallPart] = {}
        self._thought = ""
        self._details: list[Body] = []

    def add(self, delta: _Delta) -> None:
        self._thought += delta.reasoning_content or ""
        self._details += delta.reasoning_details or []
        for part in delta.tool_calls or []:
            call = self._calls.setdefault(part.id if part.index is None else part.index, _CallPart())
            call.id, call.name = call.id or part.id, call.name or part.name
            call.arguments = (call.arguments or "") + (part.arguments or "")

    def whole(self, server: ServerName) -> Delta:
        calls = tuple(new_call(call.name, call.arguments or "", call.id) for call in self._calls.values() if call.name)
        sealed: Body = {"reasoning_details": self._details} if self._details else {}
        sealed |= {"reasoning_content": self._thought} if server == "deepseek" else {}
        return Delta(calls=calls, sealed={server: sealed} if calls and sealed else None)


class OpenAIBackend(Wire):
    """A server that has not been recognised is asked for nothing but its model list and chat completions."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.server: ServerName = connection.dialect or BY_HOST.get(self._client.base_url.host, "plain")
        self._api = ""  # Relative to the connection's address.

    async def list_models(self) -> list[str]:
        return [model.id for model in await self._models()]

    async def describe(self, model: str) -> Report:
        models = await self._models()
        name = model or next((each.id for each in models if "embed" not in each.id.lower()), "")
        listed = next((each for each in models if each.id == name), _Model(id=name))
        parameters = listed.supported_parameters if self.server == "openrouter" else None
        report = Report(name, listed.context, listed.instruct_type or "", parameters=parameters, lacks=listed.lacks)
        with suppress(ModelError):
            return await self._learn_more(report)
        return report

    def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        return self._complete(request, self._body(request, facts))

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        body = {"model": model, "input": list(texts), "encoding_format": "float"}
        vectors = await self._ask(f"{self._api}embeddings", _Vectors, body, self.connection.first_token_seconds)
        return [each.embedding for each in sorted(vectors.data, key=lambda each: each.index)]

    async def _models(self) -> list[_Model]:
        models = (await self._ask(f"{self._api}models", _ModelList)).data or []
        if self.server == "plain" and not self.connection.dialect:
            known = (BY_MODEL_OWNER.get((model.owned_by or "").lower()) for model in models)
            self.server = next(filter(None, known), "plain")
        return models

    async def _learn_more(self, report: Report) -> Report:
        if self.server == "tabbyapi":
            return await self._with_props(report, f"{self.root}/props")
        if self.server == "lmstudio":
            models = (await self._ask(f"{self.root}/api/v1/models", _StudioModels)).models
            return report._replace(context=next((each.context for each in models if each.key == report.model), None))
        return report

    async def _with_props(self, report: Report, url: str) -> Report:
        props = await self._ask(url, _Props)
        lacks = [part for part, has in (("tools", props.tools), ("images", props.images)) if has is False]
        context = props.context or report.context
        return report._replace(context=context, chat_template=props.chat_template or "", lacks=lacks)

    def _body(self, request: Request, facts: Facts) -> Body:
        dialect = DIALECTS[facts.server]
        body = sampler_fields(request.samplers, facts) | stop_field("stop", request, facts)
        body |= {"model": facts.model, dialect.length: request.max_tokens, "stream": True}
        if "stream_options" not in facts.refuses:
            body["stream_options"] = {"include_usage": True}
        if facts.server == "textgen" and "dry_sequence_breakers" in body:
            body["dry_sequence_breakers"] = json.dumps(body["dry_sequence_breakers"])
        if facts.server == "openrouter":
            body["plugins"] = [{"id": "context-compression", "enabled": False}]  # It cuts a long prompt's middle out.
        if request.text is not None:
            return body | {"prompt": request.text}
        if request.messages and request.messages[-1].role == "assistant" and not request.messages[-1].calls:
            body |= dialect.prefill or {}
        body |= dict(thinking_fields(request, facts)) | typed_fields(request)
        return body | {"messages": chat_messages(request, facts, self.connection)}

    async def _complete(self, request: Request, body: Body) -> AsyncGenerator[Delta]:
        ended, route = False, "chat/completions" if request.text is None else "completions"
        calls = _Calls()
        async with aclosing(self._events(f"{self._api}{route}", body)) as events:
            async for event in events:
                if event == "[DONE]":
                    ended = True
                    continue
                chunk = parse(_Chunk, event)
                choice = chunk.choices[0] if chunk.choices else _Choice()
                reason, delta, usage = choice.finish_reason, choice.delta or _Delta(), chunk.usage
                if chunk.error or reason == "error":
                    raise failure_in_stream(event)
                ended = ended or reason not in (None, "", "null")
                calls.add(delta)
                yield Delta(
                    delta.content or choice.text or "",
                    delta.reasoning_content or delta.reasoning or "",
                    reason == "length",
                    Usage(usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens) if usage else None,
                    busy=bool(delta.tool_calls),
                )
                if reason == "content_filter":
                    raise ModelError("model-filtered")
        if not ended:
            raise dropped()
        yield calls.whole(self.server)
