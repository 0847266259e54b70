"""The HTTP client of a connection, and what its failures mean."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from httpx_sse import SSEError
from pydantic import ValidationError

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import Connection

CONNECT_SECONDS = 10
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
OVERFLOW_SIGNS = ("exceed_context_size", "context_length_exceeded", "maximum context length")


def open_client(connection: Connection, headers: dict[str, str]) -> httpx.AsyncClient:
    assert connection.url
    return httpx.AsyncClient(
        base_url=str(connection.url),
        headers=headers,
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),  # `Models.stream` times the rest.
        limits=httpx.Limits(max_connections=connection.concurrency + 1, max_keepalive_connections=20),
        trust_env=connection.url.host not in LOOPBACK,  # A system proxy cannot reach this machine's loopback.
    )


@contextmanager
def translating_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout):
        raise ModelError("model-unreachable", retry_after=0) from None
    except httpx.TimeoutException:
        raise ModelError("model-stalled") from None
    except (SSEError, ValidationError):
        raise ModelError("model-not-an-api") from None
    except httpx.HTTPError:
        raise ModelError("model-dropped", retry_after=0) from None


async def raise_for_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    await response.aread()
    status, body, wait = response.status_code, response.text, response.headers.get("retry-after", "")
    if status == 402 or "insufficient_quota" in body:
        raise ModelError("model-no-credit")
    if any(sign in body for sign in OVERFLOW_SIGNS):
        raise ModelError("model-overflow")
    if status in (408, 429) or status >= 500:
        raise ModelError("model-busy", retry_after=int(wait) if wait.isdecimal() else 0, status=status)
    raise ModelError({401: "model-bad-key", 404: "model-not-found"}.get(status, "model-refused"), status=status)
