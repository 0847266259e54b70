"""llama.cpp's server: OpenAI's format for chat, with its own sampler names, and its own format for raw text."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any
from urllib.parse import urlencode

from pydantic import AliasPath, BaseModel, Field

from innkeep.core.llm.backend import Delta, Facts, Report, Usage
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.failures import failure_in_stream
from innkeep.core.llm.fields import stop_field
from innkeep.core.llm.http import dropped, parse
from innkeep.core.llm.openai import OpenAIBackend
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.prompt.scene import Request


class _Chunk(BaseModel):
    content: str = ""
    stop: bool = False
    stop_type: str = ""
    tokens_evaluated: int | None = None
    tokens_predicted: int | None = None
    cached: int | None = Field(None, validation_alias=AliasPath("timings", "cache_n"))  # `tokens_cached` is not it.
    error: Any = None


class LlamaCppBackend(OpenAIBackend):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.server, self._api = "llamacpp", f"{self.root}/v1/"

    def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        return super().stream(request, facts) if request.text is None else self._complete_text(request, facts)

    async def _learn_more(self, report: Report) -> Report:
        # The name matters to a server that routes between several models.
        return await self._with_props(report, f"{self.root}/props?{urlencode({'model': report.model})}")

    async def _complete_text(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        body = sampler_fields(request.samplers, facts) | stop_field("stop", request, facts)
        body |= {"model": facts.model, "prompt": request.text, "n_predict": request.max_tokens}
        body |= {"stream": True, "cache_prompt": True}
        ended = False
        async with aclosing(self._events(f"{self.root}/completion", body)) as events:
            async for event in events:
                chunk = parse(_Chunk, event)
                if chunk.error:
                    raise failure_in_stream(event)
                ended = ended or chunk.stop
                usage = Usage(chunk.tokens_evaluated, chunk.cached, chunk.tokens_predicted) if chunk.stop else None
                yield Delta(chunk.content, "", chunk.stop_type == "limit", usage)
        if not ended:
            raise dropped()
