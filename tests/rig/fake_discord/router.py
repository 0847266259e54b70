"""The front of Discord's REST API: routing, authentication, rate limits and error bodies."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from aiohttp import web

from tests.rig.base import File, Refusal, read_body, require, respond
from tests.rig.fake_discord.model import Channel, Message, Perm
from tests.rig.fake_discord.world import World

T = TypeVar("T")
UNKNOWN = {"Channel": 10003, "Guild": 10004, "Member": 10007, "Message": 10008, "User": 10013, "Webhook": 10015}


def known(value: T | None, kind: str) -> T:
    if value is None:
        raise Refusal(f"unknown_{kind.lower()}", f"Unknown {kind}", 404, UNKNOWN[kind])
    return value


@dataclass
class Call:
    world: World
    args: dict[str, str]
    query: Mapping[str, str]
    body: Any
    files: list[File]

    def channel(self, needs: int = 0) -> Channel:
        channel = known(self.world.channels.get(int(self.args["channel"])), "Channel")
        has = channel.permissions(self.world.bot)
        require(has, "permissions", "Missing Access", 403, 50001)
        missing = Perm(int(needs) & ~int(has))
        require(channel.guild or not missing, "permissions", "Cannot execute action on a DM channel", 403, 50003)
        require(not missing, "permissions", f"Missing Permissions ({missing.name})", 403, 50013)
        return channel

    def message(self, needs: int = 0) -> Message:
        return known(self.channel(needs).messages.get(int(self.args["message"])), "Message")


Handler = Callable[[World, Call], Any]
ROUTES: list[tuple[re.Pattern[str], str | None, Handler]] = []


def route(template: str, bucket: str | None = None) -> Callable[[Handler], Handler]:
    """Register "METHOD /path": `{name}` matches an id, `<name>` any segment; `bucket` names a DiscordLimits field."""
    pattern = re.sub(r"{(\w+)}", r"(?P<\1>\\d+)", re.sub(r"(?<!P)<(\w+)>", r"(?P<\1>[^/]+)", template))

    def register(handler: Handler) -> Handler:
        ROUTES.append((re.compile(pattern), bucket, handler))
        return handler

    return register


def throttle(world: World, args: dict[str, str], bucket: str | None, signed: bool, out: dict) -> None:
    """Count the call against its limits and put the rate-limit headers in `out`."""
    if world.limits.overall and args.get("token") not in world.interactions:
        left, reset = world.limiter.window(("overall", signed), *world.limits.overall)  # unsigned: counted by address
        if left < 0:
            out.update({"X-RateLimit-Global": "true", "X-RateLimit-Scope": "global"})
            raise Refusal("rate_limit_global", "over the global limit", 429, retry_after=reset)
    if bucket and (rate := getattr(world.limits, bucket)):
        left, reset = world.limiter.window((bucket, args.get("channel"), args.get("token")), *rate)
        values = {"Limit": rate[0], "Remaining": max(left, 0), "Bucket": bucket.encode().hex()}
        values |= {"Reset": f"{time.time() + reset:.3f}", "Reset-After": math.ceil(reset * 1000) / 1000}
        out.update({f"X-RateLimit-{name}": str(value) for name, value in values.items()})
        if left < 0:
            out["X-RateLimit-Scope"] = "user"
            raise Refusal("rate_limit", f"over the {bucket} limit", 429, retry_after=reset)


async def serve(world: World, request: web.Request) -> web.Response:
    call = f"{request.method} {request.path.removeprefix('/api/v10')}"
    headers = {"Via": "1.1 rig"}  # discord.py takes a 429 without Via for a ban and does not retry
    try:
        body, files = await read_body(request)
        body = json.loads(body["payload_json"]) if "payload_json" in body else body
        hits = ((m, bucket, handler) for pattern, bucket, handler in ROUTES if (m := pattern.fullmatch(call)))
        if not (hit := next(hits, None)) or not request.path.startswith("/api/v10/"):
            raise Refusal("unmodelled", "The rig does not model this route", 404, 0)
        args = {name: value for name, value in hit[0].groupdict().items() if value}
        signed = request.headers.get("Authorization") == f"Bot {world.token}"
        require(signed or "token" in args or call == "GET /gateway", "auth", "401: Unauthorized", 401, 0)
        throttle(world, args, hit[1], signed, headers)
        result = hit[2](world, Call(world, args, request.query, body, list(files.values())))
        if isinstance(result, Message):
            result = result.json(world.bot)
        return web.Response(status=204, headers=headers) if result is None else respond(result, 200, headers)
    except (Refusal, LookupError, TypeError, ValueError, AttributeError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal("malformed", repr(error))
    world.flag(refusal.rule, refusal.detail, call)
    data: dict[str, Any] = {"message": refusal.detail, "code": refusal.code}
    if refusal.status == 429:
        headers["Retry-After"] = str(math.ceil(refusal.retry_after))
        data = {"message": "You are being rate limited.", "retry_after": math.ceil(refusal.retry_after * 1000) / 1000}
        data["global"] = "X-RateLimit-Global" in headers
    elif refusal.code == 50035:
        reason = {"code": refusal.rule.upper(), "message": refusal.detail}
        data.update(message="Invalid Form Body", errors={refusal.rule: {"_errors": [reason]}})
    return respond(data, refusal.status, headers)
