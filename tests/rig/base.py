"""What every fake shares: a loopback server, a violation log, faults and waiting."""

import asyncio
import json
import mimetypes
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from aiohttp import web

Json = dict[str, Any]
T = TypeVar("T")
now = time.monotonic


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)

    @property
    def mime(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"


@dataclass(frozen=True)
class User:
    id: int
    name: str
    bot: bool = False
    locale: str = field(default="", compare=False)  # What their client is set to, if not English.


@dataclass(eq=False, kw_only=True)
class Post:
    """A message as a reader sees it, with every text it has shown and when."""

    id: int
    author: User
    deleted: bool = False
    history: list[tuple[float, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.history[-1][1]


P = TypeVar("P", bound=Post)


@dataclass(eq=False, kw_only=True)
class Room(Generic[P]):
    id: int
    name: str
    messages: dict[int, P] = field(default_factory=dict, repr=False)
    drafts: list[tuple[float, str]] = field(default_factory=list, repr=False)
    typing: list[float] = field(default_factory=list, repr=False)

    def replies(self, after: Post | None = None) -> list[P]:
        """The bot's messages that still exist, oldest first."""
        return [m for m in self.messages.values() if m.author.bot and m.id > (after.id if after else 0)]


@dataclass(frozen=True)
class Violation:
    rule: str
    detail: str
    where: str = ""


class Refusal(Exception):
    """The service turns the call down. `rule` names the violation; `code` is Discord's JSON error code."""

    def __init__(self, rule: str, detail: str, status: int = 400, code: int = 50035, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.rule, self.detail, self.status, self.code, self.retry_after = rule, detail, status, code, retry_after


def require(ok: object, rule: str, detail: str, status: int = 400, code: int = 50035) -> None:
    if not ok:
        raise Refusal(rule, detail, status, code)


def respond(data: object, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    # No charset suffix: discord.py compares the content type verbatim.
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers, content_type="application/json")


async def read_body(request: web.Request) -> tuple[Any, dict[str, File]]:
    """The JSON or form fields of a request, and its uploads by field name."""
    if request.content_type == "application/json":
        return json.loads(await request.read() or "{}"), {}
    form = await request.post()
    files = {}
    for key, value in form.items():
        if isinstance(value, web.FileField):
            with value.file as upload:
                files[key] = File(value.filename, upload.read())
    return {k: v.decode() if isinstance(v, bytes | bytearray) else v for k, v in form.items() if k not in files}, files


class Server:
    """Use as `async with`; listens on a free loopback port, unless `port` is set."""

    def __init__(self) -> None:
        self.url, self.port = "", 0
        self.latency = 0.0
        self.calls: list[tuple[float, str, int]] = []
        self.violations: list[Violation] = []
        self._faults: list[tuple[str, int, bool]] = []

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=64 << 20)
        app.router.add_route("*", "/{tail:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        raise NotImplementedError

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        call, arrived = f"{request.method} {request.path}", now()
        if fault := next((f for f in self._faults if f[0] in call), None):
            self._faults.remove(fault)
        if self.latency:
            await asyncio.sleep(self.latency)
        if fault is None or fault[2]:
            response = await self.handle(request)
        if fault:
            response = respond({"ok": False, "error_code": fault[1], "description": "Injected fault"}, fault[1])
        self.calls.append((arrived, call, response.status))
        return response

    def fail_next(self, count: int = 1, status: int = 500, match: str = "", applied: bool = False) -> None:
        """Fail the next calls whose "METHOD /path" contains `match`; with `applied` they take effect anyway."""
        self._faults += [(match, status, applied)] * count

    def flag(self, rule: str, detail: str, where: str = "") -> None:
        self.violations.append(Violation(rule, detail, where))

    def assert_clean(self, *ignore: str) -> None:
        if found := [v for v in self.violations if v.rule not in ignore]:
            raise AssertionError("\n".join(map(str, found)))

    async def wait_for(self, probe: Callable[[], T | None], timeout: float = 60, every: float = 0.02) -> T:
        """Poll `probe` until it returns something true, and return that."""
        deadline = now() + timeout
        while not (found := probe()):
            if now() > deadline:
                raise TimeoutError(f"last calls: {self.calls[-5:]}; last violations: {self.violations[-5:]}")
            await asyncio.sleep(every)
        return found

    async def wait_reply(self, room: Room[P], text: str = "", after: Post | None = None, timeout: float = 60) -> P:
        """Wait for a message from the bot that contains `text`."""
        return await self.wait_for(lambda: next((m for m in room.replies(after) if text in m.text), None), timeout)
