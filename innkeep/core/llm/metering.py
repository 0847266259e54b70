"""Asking before each model call whether it may be made, and telling afterwards what it cost."""

from typing import NamedTuple

from innkeep.core.llm.backend import Facts, ModelError, Usage
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.scene import Request
from innkeep.core.text.tokens import MESSAGE_OVERHEAD


class Cost(NamedTuple):
    prompt_tokens: int  # The cached ones included.
    cached_tokens: int = 0
    reply_tokens: int = 0
    estimated: bool = False


class Meter:
    """As it stands, this lets everything pass and keeps no account."""

    async def admit(self, ticket: Ticket, connection: str) -> None:
        """Raises UserError, and never ModelError: a refusal is neither retried nor passed to a fallback."""

    async def use_service(self, ticket: Ticket) -> None:
        """Count one web search, voice note or transcription, which cost money but no tokens. Raises UserError."""

    def charge(self, ticket: Ticket, connection: str, cost: Cost, first_token_seconds: float | None = None) -> None:
        """It must not wait, for it is also called while a reply is being stopped."""

    def failed(self, connection: str, error: ModelError) -> None:
        """One try failed."""


def cost_of(request: Request, written: str, usage: Usage, facts: Facts) -> Cost:
    """What the server reported, and an estimate of the rest: some report nothing, and none does if it is stopped."""
    prompt = usage.prompt_tokens or _estimate(request, facts)
    reply = usage.reply_tokens or facts.count_tokens(written)
    reported = prompt == usage.prompt_tokens and reply == usage.reply_tokens
    return Cost(prompt, min(usage.cached_tokens or 0, prompt), reply, not reported)


def _estimate(request: Request, facts: Facts) -> int:
    if request.text is not None:
        return facts.count_tokens(request.text)
    texts = [str(tool) for tool in request.tools]
    for message in request.messages:
        texts += [message.content, *(call.arguments + call.result for call in message.calls)]
    pictures = sum(image.tokens for message in request.messages for image in message.images)
    return facts.count_tokens("".join(texts)) + MESSAGE_OVERHEAD * len(request.messages) + pictures
