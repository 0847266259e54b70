"""Telling what kind of model server an address has, and finding one that already runs on this machine."""

import asyncio
from collections.abc import Iterable
from contextlib import aclosing, suppress
from urllib.parse import urlsplit

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import USUAL_URLS, Connection, Kind
from innkeep.core.llm.dialects import ServerName
from innkeep.core.llm.openai import OpenAIBackend

USUAL_PORTS = {"koboldcpp": 5001, "llamacpp": 8080, "ollama": 11434, "lmstudio": 1234}
PATIENCE_SECONDS = 2
HOSTED: tuple[Kind, ...] = ("anthropic", "gemini")
NATIVE: dict[ServerName, Kind] = {"llamacpp": "llamacpp", "koboldcpp": "koboldcpp", "ollama-v1": "ollama"}


async def find_local_model(ports: Iterable[int] = USUAL_PORTS.values()) -> Connection | None:
    return next(filter(None, await asyncio.gather(*map(_probe, ports))), None)


async def recognise(connection: Connection) -> Connection:
    """The connection with the native kind of its server, if it has one. Raises ModelError."""
    for kind in HOSTED:
        if connection.url and connection.url.host == urlsplit(USUAL_URLS[kind]).hostname:
            return Connection(kind=kind, key=connection.key)
    return (await _ask_who(connection))[0]


async def _ask_who(connection: Connection) -> tuple[Connection, str]:
    """Every local server has OpenAI's model list, and signs it. Returns its first model too."""
    async with aclosing(OpenAIBackend(connection)) as backend:
        model = (await backend.describe("")).model
    usual = "ollama" if connection.url and connection.url.port == USUAL_PORTS["ollama"] else "openai"
    return connection.model_copy(update={"kind": NATIVE.get(backend.server, usual)}), model


async def _probe(port: int) -> Connection | None:
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            connection, model = await _ask_who(Connection.model_validate({"url": f"http://127.0.0.1:{port}/v1"}))
            return connection.model_copy(update={"model": model}) if model else None
    return None
