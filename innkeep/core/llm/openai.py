"""The OpenAI chat completions format, which most servers speak."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from httpx_sse import aconnect_sse
from pydantic import BaseModel

from innkeep.core.llm.backend import Delta, ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import BY_HOST, BY_MODEL_OWNER, DIALECTS, Dialect
from innkeep.core.llm.http import CONNECT_SECONDS, open_client, raise_for_status, translating_errors
from innkeep.core.llm.roles import alternate_roles
from innkeep.core.prompt.scene import Request


class _Model(BaseModel):
    id: str
    owned_by: str | None = None


class _ModelList(BaseModel):
    data: list[_Model] | None


class _Delta(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    error: Any = None


class OpenAIBackend:
    def __init__(self, connection: Connection) -> None:
        headers = {"Authorization": f"Bearer {connection.key.get_secret_value()}"} if connection.key else {}
        self._client = open_client(connection, headers)
        self._dialect = connection.dialect or BY_HOST.get(connection.url.host if connection.url else None)
        self.model = connection.model

    async def list_models(self) -> list[str]:
        """Also learns which server this is, and takes its first model if the config names none."""
        with translating_errors():
            response = await self._client.get("models", timeout=CONNECT_SECONDS)
            await raise_for_status(response)
            models = _ModelList.model_validate_json(response.content).data or []
        known = (BY_MODEL_OWNER.get((model.owned_by or "").lower()) for model in models)
        self._dialect = self._dialect or next(filter(None, known), "plain")
        self.model = self.model or (models[0].id if models else "")
        return [model.id for model in models]

    async def stream(self, request: Request) -> AsyncGenerator[Delta]:
        body, ended = _body(request, await self._learn_dialect()) | {"model": self.model}, False
        with translating_errors():
            async with aconnect_sse(self._client, "POST", "chat/completions", json=body) as source:
                await raise_for_status(source.response)
                async with aclosing(source.aiter_sse()) as events:
                    async for event in events:
                        if event.data == "[DONE]":
                            ended = True
                        elif event.data and (choice := _choice(event.data)):
                            ended = ended or choice.finish_reason is not None
                            delta = choice.delta or _Delta()
                            reasoning = delta.reasoning_content or delta.reasoning or ""
                            yield Delta(delta.content or "", reasoning, choice.finish_reason == "length")
        if not ended:
            raise ModelError("model-dropped", retry_after=0)

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _learn_dialect(self) -> Dialect:
        if not (self._dialect and self.model):
            try:
                await self.list_models()
            except ModelError as error:
                if error.retry_after is not None or not self.model:
                    raise
                self._dialect = "plain"  # A server may chat without listing its models.
        return DIALECTS[self._dialect or "plain"]


def _body(request: Request, dialect: Dialect) -> dict[str, Any]:
    messages = alternate_roles(request.messages) if dialect.alternate_roles else request.messages
    body: dict[str, Any] = {theirs: getattr(request.samplers, ours) for ours, theirs in dialect.samplers.items()}
    body["messages"] = [{"role": m.role, "content": m.content} | ({"name": m.name} if m.name else {}) for m in messages]
    body |= {dialect.length: request.max_tokens, "stream": True, "stop": request.stops[: dialect.max_stops] or None}
    return {key: value for key, value in body.items() if value is not None}


def _choice(data: str) -> _Choice | None:
    chunk = _Chunk.model_validate_json(data)
    choice = chunk.choices[0] if chunk.choices else None
    if chunk.error or (choice and choice.finish_reason == "error"):
        raise ModelError("model-dropped", retry_after=0)
    return choice
