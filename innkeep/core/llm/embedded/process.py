"""Running the embedded model in a child process, where its crashes, threads and chatter cannot reach the bot."""

import asyncio
import json
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE

from pydantic import HttpUrl, SecretStr

from innkeep.core.llm.connection import Connection
from innkeep.core.llm.facts import SMALL_CONTEXT
from innkeep.errors import UserError

SERVER = "innkeep.core.llm.embedded.server"


@asynccontextmanager
async def serving(connection: Connection) -> AsyncIterator[Connection]:
    """Serve the GGUF file that `connection.model` names, and yield an ordinary connection to it."""
    key, context = secrets.token_urlsafe(), connection.context or SMALL_CONTEXT
    # Its own session keeps it clear of the Ctrl+C that stops a reply in the terminal.
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", SERVER, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
    )
    assert child.stdin and child.stdout
    try:
        settings = {"path": connection.model, "context": context, "key": key}
        child.stdin.write(f"{json.dumps(settings)}\n".encode())
        if not (address := (await child.stdout.readline()).decode().strip()):
            raise UserError("model-embedded-failed", path=connection.model)
        served = {"url": HttpUrl(f"{address}/v1"), "key": SecretStr(key), "model": "", "context": context}
        yield connection.model_copy(update=served | {"concurrency": 1})
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.communicate()
