"""Settling which model to use before play begins, and checking that it answers."""

import asyncio
import sys
from contextlib import aclosing
from pathlib import Path

from rich.prompt import Confirm

from innkeep.bot.locales import words
from innkeep.bot.wording import noticed
from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import Facts, ModelError
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.discovery import NATIVE, find_local_model
from innkeep.core.llm.embedded.catalogue import BETTER, DOWNLOADS, SMALL, fetch, require_extra
from innkeep.core.llm.models import Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.scene import ChatMessage, Request
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

ADVICE = {"model-bad-key": "setup-model-key", "model-unreachable": "setup-model-unreachable"}
TRIAL = Request([ChatMessage("user", "Say hello.")], 16, Samplers())
CUTTING = ("ollama-v1", "koboldcpp")  # Through OpenAI's format, these shorten a long prompt without a word.


def tell(key: str, /, **details: str | int) -> None:
    print(words(key, **details), file=sys.stderr, flush=True)


def at_the_keyboard() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def any_model() -> Connection:
    """A server that already runs on this machine or, failing that, an embedded model."""
    if connection := asyncio.run(find_local_model()):
        tell("setup-found", model=connection.model, host=connection.host)
        return connection
    return embedded("")


def embedded(model: str) -> Connection:
    return Connection(kind="embedded", model=model)


def with_model_file(connection: Connection) -> Connection:
    """An embedded connection with its model on disk, downloaded if need be. Others are returned as they are."""
    if connection.kind != "embedded":
        return connection
    require_extra()
    name = connection.model or choose_download()
    if name not in DOWNLOADS and not Path(name).is_file():
        raise UserError("setup-no-such-model", name=name, known=", ".join(DOWNLOADS))
    path = _fetch(name) if name in DOWNLOADS else Path(name)
    if name in DOWNLOADS and name != BETTER:
        tell("setup-demo-quality", title=DOWNLOADS[name].title, better=BETTER)
    return connection.model_copy(update={"model": str(path)})


def choose_download() -> str:
    """One that is here already; else the better one, if someone agrees to its size and it can be had."""
    if here := next((name for name in (BETTER, SMALL) if DOWNLOADS[name].path.exists()), None):
        return here
    better, small = DOWNLOADS[BETTER], DOWNLOADS[SMALL]
    offer = words("setup-offer", title=better.title, size=str(better.gigabytes), small=str(small.gigabytes))
    if at_the_keyboard() and Confirm.ask(offer, default=True):
        try:
            _fetch(BETTER)
            return BETTER
        except UserError:
            tell("setup-falling-back", title=better.title)
    return SMALL


def _fetch(name: str) -> Path:
    if not (download := DOWNLOADS[name]).path.exists():
        tell("setup-downloading", title=download.title, size=str(download.gigabytes), folder=str(download.path.parent))
    return fetch(download)


async def model_problem(model: Model) -> str | None:
    """What the operator should do about a connection, if it shows a fault without a model call."""
    return noticed(fault, words) if (fault := await model_fault(model)) else None


async def model_fault(model: Model) -> Notice | None:
    connection = model.connection
    try:
        models = await model.list_models()
    except ModelError as error:
        return advice_on(error, model.name, connection)
    facts = await model.facts()
    where = {"name": model.name, "host": connection.host}
    if not models and not connection.model:
        return Notice("setup-model-none", where)
    if connection.kind == "openai" and facts.server in CUTTING:
        return Notice("setup-model-cuts", where | {"kind": NATIVE[facts.server]})
    if facts.prefers_text and not facts.template:
        return Notice("setup-model-no-template", where)
    return None


async def try_model(model: Model) -> Facts:
    """A model list may be open to all, so only a reply proves the key and the model's name."""
    async with aclosing(model.stream(TRIAL, Ticket("", purpose="check"))) as reply:
        try:
            await anext(reply, None)
        except ModelError as error:
            if error.key in ADVICE:
                raise UserError(ADVICE[error.key], name=model.name, host=model.connection.host) from None
            raise
    return await model.facts()


def advice_on(error: ModelError, name: str, connection: Connection) -> Notice:
    return Notice(ADVICE.get(error.key, "setup-model-address"), {"name": name, "host": connection.host})
