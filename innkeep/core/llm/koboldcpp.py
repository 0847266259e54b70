"""KoboldCpp: OpenAI's format for chat, with its own sampler names, and its own format for raw text.

It cuts the front off a prompt that is too long without a word, and may write on after the client has hung up. So each
prompt is counted while the model reads it, and an unfinished reply is aborted by its key.
"""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from pydantic import BaseModel

from innkeep.core.llm.backend import ContextOverflow, Delta, Facts, ModelError, Report, Usage
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.fields import Body, stop_field
from innkeep.core.llm.http import dropped, parse
from innkeep.core.llm.openai import OpenAIBackend
from innkeep.core.llm.plain_calls import as_said
from innkeep.core.llm.samplers import sampler_fields
from innkeep.core.prompt.scene import Request
from innkeep.core.text.tokens import MESSAGE_OVERHEAD

ABORT_SECONDS = 2


class _Number(BaseModel):
    value: int


class _Token(BaseModel):
    token: str = ""
    finish_reason: str | None = None


class _Version(BaseModel):
    vision: bool = False


class _Anything(BaseModel):
    pass


class KoboldCppBackend(OpenAIBackend):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.server, self._api = "koboldcpp", f"{self.root}/v1/"

    async def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        own = {"genkey": f"KCPP{secrets.token_hex(8)}", "max_context_length": facts.whole_context}
        if request.text is None:
            deltas = self._complete(request, self._body(request, facts) | own)
        else:
            deltas = self._generate(request, facts, own)
        counting, finished, usage = asyncio.create_task(self._count(request)), False, None
        try:
            async with aclosing(deltas):
                async for delta in deltas:
                    if (tokens := await counting) and tokens + request.max_tokens > facts.whole_context:
                        raise ContextOverflow(tokens, facts.whole_context)
                    usage = delta.usage or usage
                    yield delta
            finished = True
            yield Delta(usage=usage or Usage(await counting))
        finally:
            counting.cancel()
            if not finished:
                await self._abort(own["genkey"])

    async def _learn_more(self, report: Report) -> Report:
        with suppress(ModelError):  # Older versions have no such route.
            report = await self._with_props(report, f"{self.root}/props")
        context = await self._ask(f"{self.root}/api/extra/true_max_context_length", _Number)
        version = await self._ask(f"{self.root}/api/extra/version", _Version)
        return report._replace(context=context.value, lacks=() if version.vision else ["images"])

    async def _generate(self, request: Request, facts: Facts, own: Body) -> AsyncGenerator[Delta]:
        body = sampler_fields(request.samplers, facts) | stop_field("stop_sequence", request, facts) | own
        body |= {"prompt": request.text, "max_length": request.max_tokens}
        ended = False
        async with aclosing(self._events(f"{self.root}/api/extra/generate/stream", body)) as events:
            async for event in events:
                piece = parse(_Token, event)
                if piece.finish_reason == "error":
                    raise dropped()
                ended = ended or piece.finish_reason in ("stop", "length")
                yield Delta(piece.token, "", piece.finish_reason == "length")
        if not ended:
            raise dropped()

    async def _count(self, request: Request) -> int | None:
        text, tags = request.text, 0
        if text is None:
            text, tags = (
                "\n\n".join(said.content for each in request.messages for said in as_said(each)),
                len(request.messages) * MESSAGE_OVERHEAD,
            )
        with suppress(ModelError):
            return (await self._ask(f"{self.root}/api/extra/tokencount", _Number, {"prompt": text})).value + tags
        return None

    async def _abort(self, key: object) -> None:
        with suppress(ModelError, TimeoutError):
            async with asyncio.timeout(ABORT_SECONDS):
                await self._ask(f"{self.root}/api/extra/abort", _Anything, {"genkey": key})
