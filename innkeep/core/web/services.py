"""Calling an outside service that the operator has set up. Its own words are never passed on: they may quote a key."""

import asyncio
from collections.abc import Mapping
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, Field, HttpUrl, ValidationError

from innkeep.core.llm.connection import Key
from innkeep.core.llm.http import CONNECT_SECONDS, LOOPBACK
from innkeep.errors import UserError
from innkeep.sections import Section

REFUSALS = {
    401: "service-bad-key",
    402: "service-no-credit",
    403: "service-bad-key",
    429: "service-busy",
    456: "service-no-credit",  # DeepL's own.
}

Shape = TypeVar("Shape", bound=BaseModel)


class ServiceConfig(Section):
    url: HttpUrl | None = Field(None, description="The service's address, if it is not the usual one")
    key: Key | None = Field(None, description="The service's key, if it needs one")
    seconds: float = Field(120, gt=0, description="How long to wait for the service")

    @property
    def secret(self) -> str:
        return self.key.get_secret_value() if self.key else ""

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.secret}"} if self.secret else {}


class Service:
    def __init__(self, name: str, config: ServiceConfig, usual_url: str, headers: Mapping[str, str]) -> None:
        url = config.url or HttpUrl(usual_url)
        self.name, self._seconds = name, config.seconds
        self._client = httpx.AsyncClient(
            base_url=str(url),
            headers=headers,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=url.host not in LOOPBACK,  # A system proxy cannot reach this machine's loopback.
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def call(self, method: str, path: str, **request: Any) -> bytes:
        """The body of a successful answer. `request` goes to httpx."""
        try:
            async with asyncio.timeout(self._seconds):
                response = await self._client.request(method, path, **request)
        except TimeoutError:
            raise UserError("service-slow", service=self.name, seconds=round(self._seconds)) from None
        except httpx.HTTPError:
            raise UserError("service-unreachable", service=self.name) from None
        if response.is_success:
            return response.content
        status = response.status_code
        key = REFUSALS.get(status, "service-busy" if response.is_server_error else "service-refused")
        raise UserError(key, service=self.name, status=str(status))

    async def ask(self, shape: type[Shape], method: str, path: str, **request: Any) -> Shape:
        try:
            return shape.model_validate_json(await self.call(method, path, **request))
        except ValidationError:
            raise self.garbled() from None

    def garbled(self) -> UserError:
        return UserError("service-garbled", service=self.name)
