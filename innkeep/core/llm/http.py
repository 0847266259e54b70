"""What the wire formats share: a connection's HTTP client, and reading its answers and streams."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from typing import TypeVar

import httpx
from httpx_sse import EventSource, SSEError
from pydantic import BaseModel, ValidationError

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.failures import failure
from innkeep.core.llm.fields import Body, merged

CONNECT_SECONDS = 10
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
API_PATH = re.compile(r"(/api)?(/v1|/v1beta)?/?$")

Shape = TypeVar("Shape", bound=BaseModel)


class Wire:
    def __init__(self, connection: Connection) -> None:
        assert connection.url
        self.connection = connection
        self.root = API_PATH.sub("", str(connection.url), count=1)  # People paste an address with or without /v1.
        self._client = httpx.AsyncClient(
            base_url=str(connection.url),
            headers=self._headers(connection.key.get_secret_value() if connection.key else ""),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # `Model.stream` times the rest.
            # A reply may have a second call beside it, to count or to abort.
            limits=httpx.Limits(max_connections=2 * connection.concurrency + 1, max_keepalive_connections=20),
            trust_env=connection.url.host not in LOOPBACK,  # A system proxy cannot reach this machine's loopback.
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    def _headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    async def _ask(
        self, url: str, shape: type[Shape], body: Body | None = None, seconds: float = CONNECT_SECONDS
    ) -> Shape:
        """GET, or POST if there is a body."""
        with _translating_errors():
            async with self._open(url, body, seconds) as response:
                return shape.model_validate_json(await response.aread())

    async def _events(self, url: str, body: Body) -> AsyncGenerator[str]:
        """The data of each server-sent event."""
        with _translating_errors():
            async with (
                self._open(url, merged(body, self.connection.extra)) as response,
                aclosing(EventSource(response).aiter_sse()) as events,
            ):
                async for event in events:
                    if event.data:
                        yield event.data

    async def _lines(self, url: str, body: Body) -> AsyncGenerator[str]:
        """Each line of JSON. httpx's own `aiter_lines` also splits at U+2028, which a JSON string may hold."""
        with _translating_errors():
            async with self._open(url, merged(body, self.connection.extra)) as response:
                rest = ""
                async for text in response.aiter_text():
                    *lines, rest = (rest + text).split("\n")
                    for line in filter(None, lines):
                        yield line

    @asynccontextmanager
    async def _open(self, url: str, body: Body | None, seconds: float | None = None) -> AsyncIterator[httpx.Response]:
        # Half an emoji, which a card may hold, has no UTF-8 form.
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace") if body else None
        method, headers = ("POST", {"Content-Type": "application/json"}) if body else ("GET", {})
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
        request = self._client.build_request(method, url, content=content, headers=headers, timeout=timeout)
        response = await self._client.send(request, stream=True)
        try:
            if not response.is_success:
                await response.aread()
                raise failure(response.status_code, response.text, response.headers)
            yield response
        finally:
            await response.aclose()
            del response.stream  # It points back, so the prompt would stay in memory until a rare search for garbage.


@contextmanager
def _translating_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise ModelError("model-unreachable", retry_after=0) from None
    except httpx.TimeoutException:
        raise ModelError("model-stalled") from None
    except (SSEError, ValidationError):
        raise ModelError("model-not-an-api") from None
    except httpx.HTTPError:
        raise dropped() from None


def parse(shape: type[Shape], event: str) -> Shape:
    try:
        return shape.model_validate_json(event)
    except ValidationError:
        raise ModelError("model-not-an-api") from None


def dropped() -> ModelError:
    """For a stream that ended without saying so."""
    return ModelError("model-dropped", retry_after=0)
