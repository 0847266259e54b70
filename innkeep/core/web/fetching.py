"""Downloading from public addresses only, within a size and a time."""

import asyncio
import functools
import io
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from email.message import Message

import httpx

from innkeep.core.formats.limits import check_size
from innkeep.core.web.addresses import is_public, resolve
from innkeep.errors import UserError

MEGABYTES = 64
SECONDS = 60  # For all of one download, redirects included.
CONNECT_SECONDS = 10
REDIRECTS = 5
ADDRESSES_TRIED = 4
HEADERS = {"User-Agent": "Innkeep", "Accept": "*/*", "Accept-Encoding": "identity"}  # So that nothing can inflate.

_tls = functools.cache(httpx.create_ssl_context)


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes = field(repr=False)
    content_type: str = ""


def _direct() -> httpx.AsyncBaseTransport:
    """No proxy, which would look the name up again."""
    return httpx.AsyncHTTPTransport(verify=_tls())


@dataclass(frozen=True)
class Web:
    resolve: Callable[[str], Awaitable[list[str]]] = resolve
    transport: Callable[[], httpx.AsyncBaseTransport] = _direct
    megabytes: int = MEGABYTES
    seconds: float = SECONDS

    async def fetch(self, link: str) -> Download:
        url = read_link(link)
        try:
            async with asyncio.timeout(self.seconds):
                for _ in range(REDIRECTS + 1):
                    if isinstance(outcome := await self._get(url), Download):
                        return outcome
                    url = outcome
        except TimeoutError:
            raise UserError("file-link-slow", seconds=int(self.seconds)) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
            raise UserError("file-link-unreachable", host=url.host) from None
        raise UserError("file-link-redirects", limit=REDIRECTS)

    async def _get(self, url: httpx.URL) -> Download | httpx.URL:
        """The file, or where the server says that it is."""
        addresses = await self.resolve(url.raw_host.decode())
        if not addresses or not all(map(is_public, addresses)):
            raise UserError("file-link-private")
        # A transport for each hop: a pool knows connections by address, and two names may share one.
        async with await asyncio.to_thread(self.transport) as transport:
            response = await _connect(transport, url, addresses[:ADDRESSES_TRIED])
            try:
                if response.has_redirect_location:
                    return read_link(str(url.join(response.headers["Location"])))
                if response.status_code != httpx.codes.OK:
                    raise UserError("file-link-refused", host=url.host, status=str(response.status_code))
                content_type = response.headers.get("Content-Type", "")
                return Download(_file_name(url, response), await self._body(response), content_type)
            finally:
                await response.aclose()

    async def _body(self, response: httpx.Response) -> bytes:
        if response.headers.get("Content-Encoding", "identity").lower() != "identity":
            raise httpx.DecodingError("compressed, though we asked for it plain")
        if (stated := response.headers.get("Content-Length", "")).isdecimal():
            check_size(int(stated), self.megabytes)
        body = io.BytesIO()
        async for part in response.aiter_bytes():
            body.write(part)
            check_size(body.tell(), self.megabytes)
        return body.getvalue()


def read_link(link: str) -> httpx.URL:
    try:
        url = httpx.URL(link.strip().removeprefix("<").removesuffix(">"))  # Discord users put links in brackets.
        if url.scheme in ("http", "https") and url.host and not url.userinfo and 0 < (url.port or 80) < 1 << 16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise UserError("file-link-bad")


async def _connect(transport: httpx.AsyncBaseTransport, url: httpx.URL, addresses: list[str]) -> httpx.Response:
    """Go to an address that was checked, so that the name cannot be pointed elsewhere in between."""
    headers = HEADERS | {"Host": url.netloc.decode()}
    extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}}
    *firsts, last = (
        httpx.Request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
        for address in addresses
    )
    for request in firsts:
        try:
            return await transport.handle_async_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    return await transport.handle_async_request(last)


def _file_name(url: httpx.URL, response: httpx.Response) -> str:
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return header.get_filename() or url.path.rstrip("/").rpartition("/")[2] or url.host
