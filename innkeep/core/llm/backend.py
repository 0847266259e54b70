"""What every wire format provides."""

from collections.abc import AsyncGenerator
from typing import NamedTuple, Protocol

from innkeep.core.prompt.scene import Request
from innkeep.errors import UserError


class Delta(NamedTuple):
    text: str = ""
    reasoning: str = ""
    out_of_tokens: bool = False


class ModelError(UserError):
    """A backend's failure, in our own words: its own may quote a key or the story."""

    def __init__(self, key: str, /, *, retry_after: float | None = None, **details: str | int) -> None:
        super().__init__(key, **details)
        self.retry_after = retry_after  # None where trying again cannot help.


class Backend(Protocol):
    @property
    def model(self) -> str: ...

    async def list_models(self) -> list[str]: ...

    def stream(self, request: Request) -> AsyncGenerator[Delta]:
        """The reply, piece by piece. Closing the generator aborts it. Raises ModelError unless it ends properly."""
        ...

    async def aclose(self) -> None: ...
