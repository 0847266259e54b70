"""What every wire format provides."""

from collections.abc import AsyncGenerator, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from innkeep.core.llm.dialects import ServerName
from innkeep.core.prompt.scene import Request, ToolCall
from innkeep.core.store.tables import Json
from innkeep.core.text.tokens import TokenCounter
from innkeep.errors import UserError


@dataclass(frozen=True)
class Facts:
    """What is known of one model on one connection."""

    model: str
    context: int  # Tokens for the prompt and the reply together.
    template: str | None = None  # An instruct template's name: the connection's own choice, or else the detected one.
    text_mode: bool = False  # It can take a raw text prompt.
    prefers_text: bool = False  # The connection asks for text mode whatever the preset is.
    prefill: bool = False  # It can go on with an open reply. If not, it is asked to in words.
    samplers: frozenset[str] = frozenset()  # The fields of `Samplers` that reach it.
    count_tokens: TokenCounter = field(default_factory=TokenCounter)
    server: ServerName = "plain"
    refuses: frozenset[str] = frozenset()  # Parts of a request to leave out; see `Unsupported`.
    thinking_tokens: int = 0  # Allowed on top of the reply's length, for a model that thinks unasked.

    @property
    def whole_context(self) -> int:
        return self.context + self.thinking_tokens

    @property
    def sees(self) -> bool:
        """Whether it takes pictures. A server that does not say is taken to, until it refuses one."""
        return "images" not in self.refuses


class Usage(NamedTuple):
    """What a call cost. A count is None where the server does not report it."""

    prompt_tokens: int | None = None  # The whole prompt, cached part included.
    cached_tokens: int | None = None
    reply_tokens: int | None = None  # Reasoning included.
    first_token_seconds: float = 0  # From the request; time in the queue is left out.
    seconds: float = 0
    connection: str = ""  # Who answered, which may be a fallback.
    model: str = ""
    saw: bool = True  # False if any pictures were left out of the request.

    def plus(self, later: "Usage") -> "Usage":
        """What two calls cost together."""
        prompt, cached, reply = (a if b is None else (a or 0) + b for a, b in zip(self[:3], later[:3], strict=True))
        first = self.first_token_seconds or later.first_token_seconds
        return Usage(
            prompt, cached, reply, first, self.seconds + later.seconds, later.connection, later.model, later.saw
        )


class Delta(NamedTuple):
    text: str = ""
    reasoning: str = ""
    out_of_tokens: bool = False
    usage: Usage | None = None
    calls: tuple[ToolCall, ...] = ()  # Each is whole.
    sealed: Json | None = None  # See `ChatMessage`.
    busy: bool = False  # It wrote part of a call, so it has not stalled.


class ModelError(UserError):
    """A backend's failure, in our own words: its own may quote a key or the story."""

    def __init__(self, key: str, /, *, retry_after: float | None = None, **details: str | int) -> None:
        super().__init__(key, **details)
        self.retry_after = retry_after  # None where trying again cannot help.


class ContextOverflow(ModelError):
    """The prompt did not fit. The model's facts have been corrected, so one built from them anew should."""

    def __init__(self, prompt_tokens: int | None = None, context: int | None = None) -> None:
        if prompt_tokens and context:
            super().__init__("model-overflow-by", tokens=prompt_tokens, context=context)
        else:
            super().__init__("model-overflow")
        self.prompt_tokens, self.context = prompt_tokens, context  # The server's own numbers, if it gave them.


class Unsupported(ModelError):
    """The model refused parts of the request that it can do without."""

    def __init__(self, parts: Collection[str], status: int) -> None:
        super().__init__("model-refused", status=status)
        self.parts = parts  # Fields of `Samplers`, "prefill", or one of `connection.PARTS`.


class Report(NamedTuple):
    """What a server tells of a model. None is for what it does not tell."""

    model: str
    context: int | None = None
    chat_template: str = ""  # Its source, or a name.
    prefill: bool | None = None
    parameters: Collection[str] | None = None  # The fields that it takes, in the server's names.
    lacks: Collection[str] = ()  # Those of "tools", "schema" and "images" that it says it has not.


class Backend(Protocol):
    server: ServerName

    async def list_models(self) -> list[str]: ...

    async def describe(self, model: str) -> Report:
        """With no name given, the server's first model. May correct `server`."""
        ...

    def stream(self, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
        """The reply, piece by piece. Closing the generator aborts it. Raises ModelError unless it ends properly."""
        ...

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]: ...

    async def aclose(self) -> None: ...
