"""Finding a model server that already runs on this machine."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing, suppress

import httpx

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DialectName
from innkeep.core.llm.openai import OpenAIBackend

USUAL_PORTS: Mapping[DialectName, int] = {"koboldcpp": 5001, "llamacpp": 8080, "ollama": 11434}
PATIENCE_SECONDS = 2
SMALL_CONTEXT = 4096  # Ollama's default, and a safe guess for a server that does not say.


async def find_local_model(ports: Mapping[DialectName, int] = USUAL_PORTS) -> Connection | None:
    found = await asyncio.gather(*(_probe(dialect, port) for dialect, port in ports.items()))
    return next(filter(None, found), None)


async def _probe(dialect: DialectName, port: int) -> Connection | None:
    root = f"http://127.0.0.1:{port}"
    # Port 8080 is everybody's, so there the server's own answer decides the dialect.
    connection = Connection.model_validate({"url": f"{root}/v1", "dialect": None if dialect == "llamacpp" else dialect})
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS), aclosing(OpenAIBackend(connection)) as backend:
            if models := [name for name in await backend.list_models() if "embed" not in name.lower()]:
                return connection.model_copy(update={"model": models[0], "context": await _context(root)})
    return None


async def _context(root: str) -> int:
    """llama.cpp and KoboldCpp both tell their context size at /props."""
    with suppress(httpx.HTTPError, ValueError, LookupError, TypeError):
        async with httpx.AsyncClient(trust_env=False) as client:
            return int((await client.get(f"{root}/props")).json()["default_generation_settings"]["n_ctx"])
    return SMALL_CONTEXT
