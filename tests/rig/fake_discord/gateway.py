"""Discord's gateway websocket: handshake, sharding, intents, compression and resuming."""

from __future__ import annotations

import asyncio
import contextlib
import json
import secrets
import zlib
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from aiohttp import WSMsgType, web

from tests.rig.base import Json, Refusal, require
from tests.rig.fake_discord.model import Guild, user_json

if TYPE_CHECKING:
    from tests.rig.fake_discord.world import World

MEMBERS, PRESENCES, CONTENT = 1 << 1, 1 << 8, 1 << 15
INTENT_BITS = {
    "MESSAGE_REACTION": (10, 13),
    "MESSAGE": (9, 12),
    "TYPING": (11, 14),
    "WEBHOOKS": (5, 5),
    "GUILD_MEMBER_": (1, 1),
}


class Link:
    """One websocket, with ordered writes and the transport compression its URL asked for."""

    def __init__(self, request: web.Request) -> None:
        self.request, self.socket = request, web.WebSocketResponse(compress=False, timeout=1)
        self.outbox: asyncio.Queue[str] = asyncio.Queue()
        self.shard: Shard | None = None

    def send(self, op: int, data: object = None) -> None:
        self.outbox.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    async def pump(self) -> None:
        mode, deflate = self.request.query.get("compress"), zlib.compressobj(1)
        header = bytes.fromhex("28b52ffd0058")  # opens one endless zstd frame, filled with stored blocks
        with contextlib.suppress(ConnectionError):
            while raw := (await self.outbox.get()).encode():
                if mode == "zlib-stream":
                    await self.socket.send_bytes(deflate.compress(raw) + deflate.flush(zlib.Z_SYNC_FLUSH))
                elif mode == "zstd-stream":
                    blocks = [raw[i : i + 65536] for i in range(0, len(raw), 65536)]
                    packed = b"".join((len(block) << 3).to_bytes(3, "little") + block for block in blocks)
                    await self.socket.send_bytes(header + packed)
                    header = b""
                else:
                    await self.socket.send_str(raw.decode())


@dataclass(eq=False)
class Shard:
    """An identified event stream; it outlives its websocket so that it can be resumed."""

    index: int
    count: int
    intents: int
    link: Link | None
    seq: int = 0
    backlog: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=5000))

    def owns(self, guild: Guild | None) -> bool:
        return ((guild.id >> 22) % self.count if guild else 0) == self.index

    def push(self, name: str, data: Json) -> None:
        self.seq += 1
        self.backlog.append((self.seq, json.dumps({"op": 0, "t": name, "s": self.seq, "d": data})))
        if self.link:
            self.link.outbox.put_nowait(self.backlog[-1][1])


class Gateway:
    def __init__(self, world: World, shard_count: int) -> None:
        self.world, self.shard_count = world, shard_count
        self.privileged = MEMBERS | PRESENCES | CONTENT  # the switches in the developer portal
        self.heartbeat = 41.25
        self.identifies = self.resumes = self.heartbeats = 0
        self.shards: dict[str, Shard] = {}
        self.last: dict[str, tuple[str, Json, Guild | None]] = {}

    @property
    def url(self) -> str:
        return self.world.url.replace("http", "ws", 1) + "/gateway"

    @property
    def ready(self) -> bool:
        live = [shard for shard in self.shards.values() if shard.link]
        return bool(live) and len({shard.index for shard in live}) == live[-1].count

    def dispatch(self, name: str, data: Json, guild: Guild | None) -> None:
        self.last[name] = (name, data, guild)
        bit = next((bits[guild is None] for prefix, bits in INTENT_BITS.items() if name.startswith(prefix)), 0)
        for shard in self.shards.values():
            if shard.owns(guild) and (shard.intents >> bit & 1 or name == "INTERACTION_CREATE"):
                hide = guild and "content" in data and not shard.intents & CONTENT
                if hide and all(u["id"] != str(self.world.bot.id) for u in [data["author"], *data["mentions"]]):
                    shard.push(name, data | dict(content="", embeds=[], attachments=[], components=[]))
                else:
                    shard.push(name, data)

    def redeliver(self, name: str) -> None:
        """Send the latest event of this name a second time."""
        self.dispatch(*self.last[name])

    async def drop(self, code: int | None = 4000, resumable: bool = True) -> None:
        """Close every websocket with `code`, or cut it without a close frame if that is None."""
        links = [shard.link for shard in self.shards.values() if shard.link]
        for shard in self.shards.values():
            shard.link = None
        if not resumable:
            self.shards.clear()
        for link in links:
            if code:
                await link.socket.close(code=code)
            elif link.request.transport:
                link.request.transport.abort()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        link, close_code = Link(request), None
        await link.socket.prepare(request)
        pump = asyncio.create_task(link.pump())
        link.send(10, {"heartbeat_interval": int(self.heartbeat * 1000)})
        try:
            while (frame := await link.socket.receive(timeout=self.heartbeat * 2)).type == WSMsgType.TEXT:
                require(len(frame.data.encode()) <= 4096, "gateway", "payload over 4096 bytes", code=4002)
                require(self.world.limiter.window(link, 120, 60)[0] >= 0, "gateway", "over 120 a minute", code=4008)
                payload = json.loads(frame.data)
                self._receive(link, payload["op"], payload.get("d"))
            close_code = frame.data
        except (Refusal, TimeoutError) as error:
            refusal = error if isinstance(error, Refusal) else Refusal("gateway", "no heartbeat", code=4009)
            self.world.flag(refusal.rule, refusal.detail, "gateway")
            await link.socket.close(code=refusal.code)
        finally:
            pump.cancel()
            if link.shard and link.shard.link is link:
                link.shard.link = None
                if close_code in (1000, 1001):
                    self.shards = {key: shard for key, shard in self.shards.items() if shard is not link.shard}
        return link.socket

    def _receive(self, link: Link, op: int, data: Json) -> None:
        if op == 1:
            self.heartbeats += 1
            link.send(11)
        elif op in (2, 6):
            require(data["token"].removeprefix("Bot ") == self.world.token, "auth", "wrong token", code=4004)
            require(not link.shard, "gateway", "already authenticated", code=4005)
            (self._identify if op == 2 else self._resume)(link, data)
        elif not link.shard:
            raise Refusal("gateway", "not authenticated", code=4003)
        elif op == 8:
            guild = self.world.guilds[int(data["guild_id"])]
            ids = {int(user_id) for user_id in data.get("user_ids") or []}
            users = [u for u in guild.members if (u.id in ids if ids else u.name.startswith(data.get("query") or ""))]
            chunk = dict(guild_id=str(guild.id), chunk_index=0, chunk_count=1, nonce=data.get("nonce"))
            link.shard.push("GUILD_MEMBERS_CHUNK", chunk | {"members": [guild.member_json(u) for u in users]})
        elif op != 3:
            self.world.flag("unmodelled", f"opcode {op}", "gateway")

    def _identify(self, link: Link, data: Json) -> None:
        (index, count), intents, bot = data.get("shard") or (0, 1), data["intents"], self.world.bot
        require(0 <= index < count, "gateway", "invalid shard", code=4010)
        forbidden = intents & (MEMBERS | PRESENCES | CONTENT) & ~self.privileged
        require(not forbidden, "intents", "privileged intent is switched off", code=4014)
        self.shards = {key: shard for key, shard in self.shards.items() if shard.link or shard.index != index}
        key = secrets.token_hex(16)
        shard = link.shard = self.shards[key] = Shard(index, count, intents, link)
        guilds = [guild for guild in self.world.guilds.values() if shard.owns(guild)]
        ready = dict(v=10, user=user_json(bot), session_id=key, resume_gateway_url=self.url, shard=[index, count])
        ready.update(application={"id": str(bot.id), "flags": 0})
        shard.push("READY", ready | {"guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds]})
        for guild in guilds:
            shard.push("GUILD_CREATE", guild.json(list(guild.members) if intents & PRESENCES else [bot]))
        self.identifies += 1

    def _resume(self, link: Link, data: Json) -> None:
        shard = self.shards.get(data["session_id"])
        if not shard or not shard.backlog[0][0] - 1 <= (data["seq"] or 0) <= shard.seq:
            link.send(9, False)
            return
        link.shard, shard.link = shard, link
        for seq, frame in shard.backlog:
            if seq > (data["seq"] or 0):
                link.outbox.put_nowait(frame)
        shard.push("RESUMED", {})
        self.resumes += 1
