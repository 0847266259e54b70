"""Google's generateContent format."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any
from urllib.parse import quote

from pydantic import AliasPath, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from innkeep.core.llm.backend import Delta, Facts, ModelError, Report, Usage
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import Body, encoded, stop_field
from innkeep.core.llm.http import Wire, dropped, parse
from innkeep.core.llm.roles import Run, strict_turns
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.llm.schemas import for_grammar, read_object, spelled
from innkeep.core.llm.tools import new_call
from innkeep.core.prompt.scene import Request

# The adjustable filters stop ordinary fiction in mid-sentence. An operator can set others with `extra`.
SAFETY = [
    {"category": f"HARM_CATEGORY_{harm}", "threshold": "OFF"}
    for harm in ("HARASSMENT", "HATE_SPEECH", "SEXUALLY_EXPLICIT", "DANGEROUS_CONTENT")
]
FILTERED = ("SAFETY", "PROHIBITED_CONTENT", "RECITATION", "BLOCKLIST", "SPII")
CHOICES = {"auto": "AUTO", "required": "ANY", "none": "NONE"}
UNSIGNED = "skip_thought_signature_validator"  # Its word for a call that another model made.


class _Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Model(_Camel):
    name: str
    input_token_limit: int | None = None
    supported_generation_methods: list[str] = []


class _Models(_Camel):
    models: list[_Model]


class _Vector(_Camel):
    values: list[float]


class _Vectors(_Camel):
    embeddings: list[_Vector]


class _Call(_Camel):
    id: str | None = None
    name: str
    args: Body = {}


class _Part(_Camel):
    function_call: _Call | None = None
    thought_signature: str | None = None
    text: str = ""
    thought: bool = False


class _Usage(_Camel):
    prompt_token_count: int | None = None
    cached_content_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Chunk(_Camel):
    parts: list[_Part] = Field([], validation_alias=AliasPath("candidates", 0, "content", "parts"))
    finish_reason: str | None = Field(None, validation_alias=AliasPath("candidates", 0, "finishReason"))
    block_reason: str | None = Field(None, validation_alias=AliasPath("promptFeedback", "blockReason"))
    usage_metadata: _Usage | None = None
    error: Any = None


class GeminiBackend(Wire):
    server: ServerName = "gemini"

    async def list_models(self) -> list[str]:
        return list(await self._contexts())

    async def describe(self, model: str) -> Report:
        contexts = await self._contexts()
        model = model.removeprefix("models/") or next(iter(contexts), "")
        return Report(model, contexts.get(model))

    async def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        url = f"{self.root}/v1beta/models/{quote(facts.model, safe='')}:streamGenerateContent?alt=sse"
        ended = False
        async with aclosing(self._events(url, _body(request, facts))) as events:
            async for event in events:
                chunk = parse(_Chunk, event)
                if chunk.error:
                    raise failure_in_stream(event)
                ended = ended or chunk.finish_reason is not None
                yield _delta(chunk)
                if chunk.block_reason or chunk.finish_reason in FILTERED:
                    raise ModelError("model-filtered")
        if not ended:
            raise dropped()

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        name = model.removeprefix("models/")
        body = {"requests": [{"model": f"models/{name}", "content": {"parts": [{"text": text}]}} for text in texts]}
        url = f"{self.root}/v1beta/models/{quote(name, safe='')}:batchEmbedContents"
        vectors = await self._ask(url, _Vectors, body, self.connection.first_token_seconds)
        return [each.values for each in vectors.embeddings]

    def _headers(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    async def _contexts(self) -> dict[str, int | None]:
        models = (await self._ask(f"{self.root}/v1beta/models?pageSize=1000", _Models)).models
        writers = [model for model in models if "generateContent" in model.supported_generation_methods]
        return {model.name.removeprefix("models/"): model.input_token_limit for model in writers}


def _body(request: Request, facts: Facts) -> Body:
    # Many of its models refuse a penalty, even one of zero.
    config = {k: v for k, v in sampler_fields(request.samplers, facts).items() if v or not k.endswith("Penalty")}
    config |= stop_field("stopSequences", request, facts) | {"maxOutputTokens": request.max_tokens}
    config |= {"thinkingConfig": {"includeThoughts": True}} if facts.thinking_tokens else {}
    if request.schema:
        config |= {"responseMimeType": "application/json", "responseJsonSchema": for_grammar(request.schema)}
    body: Body = {"generationConfig": config, "safetySettings": SAFETY, "contents": []} | _tools(request)
    for run in strict_turns(request.messages):
        parts = {"parts": _parts(run)}
        if run.role == "system":
            body["systemInstruction"] = parts
        else:
            body["contents"].append({"role": "user" if run.role == "user" else "model", **parts})
    return body


def _tools(request: Request) -> Body:
    functions = [
        {"name": name, "description": about, "parametersJsonSchema": for_grammar(schema)}
        for name, about, schema in request.tools
    ]
    config = {"functionCallingConfig": {"mode": CHOICES[request.tool_choice]}}
    return {"tools": [{"functionDeclarations": functions}], "toolConfig": config} if functions else {}


def _parts(run: Run) -> list[Body]:
    calls: list[Body] = [
        {"functionCall": {"id": call.id, "name": call.name, "args": read_object(call.arguments)}} for call in run.calls
    ]
    if calls:  # Of calls made side by side, the first is signed.
        calls[0]["thoughtSignature"] = (run.sealed or {}).get("gemini", UNSIGNED)
    return [
        *({"functionResponse": {"id": c.id, "name": c.name, "response": {"output": c.result}}} for c in run.results),
        *([{"text": run.text}] if run.pieces else []),
        *({"inlineData": {"mimeType": image.media_type, "data": encoded(image)}} for image in run.images),
        *calls,
    ]


def _delta(chunk: _Chunk) -> Delta:
    usage = None
    if counts := chunk.usage_metadata:
        written = counts.candidates_token_count + counts.thoughts_token_count
        usage = Usage(counts.prompt_token_count, counts.cached_content_token_count, written)
    text, thought = ("".join(part.text for part in chunk.parts if part.thought is kind) for kind in (False, True))
    made = [part.function_call for part in chunk.parts if part.function_call]
    calls = tuple(new_call(call.name, spelled(call.args), call.id) for call in made)
    seals = (
        {"gemini": part.thought_signature} for part in chunk.parts if part.function_call and part.thought_signature
    )
    return Delta(text, thought, chunk.finish_reason == "MAX_TOKENS", usage, calls, next(seals, None), bool(calls))
