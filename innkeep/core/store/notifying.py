"""Peers that talk through PostgreSQL's LISTEN and NOTIFY."""

import asyncio
import json
import logging
import secrets
from contextlib import suppress
from typing import Any, Self

import asyncpg
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncEngine

from innkeep.background import Background
from innkeep.core.store import postgres
from innkeep.core.store.locks import PRESENCE
from innkeep.core.store.peers import Peers
from innkeep.errors import StorageError

EVERYONE = "innkeep"
PIECE = 7900  # A notification holds under 8,000 bytes.
CHECK_SECONDS, RETRY_SECONDS = 10, 1
NOTIFY = text("SELECT pg_notify(:channel, piece) FROM unnest(CAST(:pieces AS text[])) AS piece")
LOST = (StorageError, OSError, asyncpg.PostgresError, asyncpg.InterfaceError)

log = logging.getLogger(__name__)


class NotifyingPeers(Peers):
    def __init__(self, url: str, engine: AsyncEngine) -> None:
        super().__init__()
        self.name = f"innkeep_{secrets.token_hex(6)}"
        self._url, self._engine = url, engine
        self._pieces: list[str] = []
        self._questions: dict[str, asyncio.Future[Any]] = {}
        self._background = Background()

    async def __aenter__(self) -> Self:
        await self._connect()
        self._background.spawn(self._stay_connected())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._background.aclose()
        with suppress(*LOST):
            await self._connection.close(timeout=postgres.CONNECT_SECONDS)

    def catch_up(self) -> None:
        for reload in self._catching_up:
            self._background.spawn(reload())

    async def tell(self, topic: str, message: Any = None) -> None:
        await self._send(EVERYONE, topic=topic, message=message)

    async def ask(self, topic: str, message: Any, to: str | None = None, seconds: float = 2) -> Any:
        answer = self._questions[question := secrets.token_hex(6)] = asyncio.Future()
        try:
            await self._send(to or EVERYONE, topic=topic, message=message, question=question)
            await asyncio.wait([answer], timeout=seconds)
            return answer.result() if answer.done() else None
        finally:
            del self._questions[question]

    async def _send(self, channel: str, **letter: Any) -> None:
        """One transaction's notifications arrive together and in order. They are numbered, or like ones would merge."""
        spelled = json.dumps(letter | {"sender": self.name})
        starts = range(0, len(spelled), PIECE)
        pieces = [f"{len(starts) - number} {spelled[start : start + PIECE]}" for number, start in enumerate(starts, 1)]
        async with self._engine.begin() as connection:
            await connection.execute(NOTIFY, {"channel": channel, "pieces": pieces})

    def _receive(self, _connection: object, _pid: int, _channel: str, payload: str) -> None:
        to_come, _, piece = payload.partition(" ")
        self._pieces.append(piece)
        if to_come == "0":
            spelled, self._pieces = "".join(self._pieces), []
            self._open(json.loads(spelled))

    def _open(self, letter: dict[str, Any]) -> None:
        if (answer := self._questions.get(letter.get("answers", ""))) and not answer.done():
            answer.set_result(letter["message"])
        elif letter["sender"] != self.name and letter.get("topic") in self._handlers:
            self._background.spawn(self._handle(letter))

    async def _handle(self, letter: dict[str, Any]) -> None:
        answer = await self._handlers[letter["topic"]](letter["message"])
        if answer is not None and "question" in letter:
            await self._send(letter["sender"], answers=letter["question"], message=answer)

    async def _connect(self) -> None:
        self._connection = await postgres.connect(self._url)
        self._pieces, self._closed = [], asyncio.Event()
        self._connection.add_termination_listener(lambda _: self._closed.set())
        await self._connection.execute(f"SELECT pg_advisory_lock_shared({PRESENCE}, 0)")  # A restore looks for it.
        for channel in (EVERYONE, self.name):
            await self._connection.add_listener(channel, self._receive)

    async def _stay_connected(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closed.wait(), CHECK_SECONDS)
            try:
                await self._connection.execute("SELECT 1", timeout=postgres.CONNECT_SECONDS)
            except LOST:
                log.warning("The database has gone away; waiting for it")
                await self._reconnect()
                log.warning("The database is back")
                self.catch_up()

    async def _reconnect(self) -> None:
        while True:
            self._connection.terminate()
            with suppress(*LOST):
                return await self._connect()
            await asyncio.sleep(RETRY_SECONDS)
