"""`innkeep init`: ask for a token and a model, check both, and write the config."""

import asyncio
import getpass
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import tomli_w
from pydantic import SecretStr, ValidationError

from innkeep.bot.accounts import Account
from innkeep.bot.cli.models import advice_on, choose_download, embedded, model_fault, tell, try_model, with_model_file
from innkeep.bot.config import DEFAULT_PATH, Platform, read_settings
from innkeep.bot.locales import words
from innkeep.bot.platforms import invite_link
from innkeep.core.llm.backend import Facts, ModelError
from innkeep.core.llm.connection import USUAL_URLS, Connection
from innkeep.core.llm.discovery import find_local_model, recognise
from innkeep.core.llm.embedded.catalogue import require_extra
from innkeep.core.llm.models import DEFAULT, open_model
from innkeep.errors import UserError

EMBEDDED, LOCAL = "embedded", "local"
SERVICES = {
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "deepseek": "https://api.deepseek.com/v1",
}
# These errors say what to correct in the config. There is none yet, so they give way to what to enter.
ASKING_AGAIN = {
    "platform-discord-token": "setup-again-discord",
    "platform-telegram-token": "setup-again-telegram",
    "setup-model-unreachable": "setup-again-unreachable",
    "setup-model-key": "setup-again-key",
    "setup-model-address": "setup-again-address",
    "setup-model-none": "setup-again-none",
    "setup-model-cuts": "setup-again-kind",
    "setup-model-no-template": "setup-again-template",
    "model-not-found": "setup-again-name",
    "model-not-an-api": "setup-again-not-an-api",
}

Settings = dict[str, Any]
T = TypeVar("T")


def main(arguments: Namespace) -> None:
    """Settings that the file has already are kept, so running this again adds the other platform."""
    path: Path = arguments.config or DEFAULT_PATH
    settings = read_settings(path) if path.exists() else {}
    tell("setup-token-help")
    platform, token, link = _until_it_works(lambda: _ask_token(settings))
    settings.setdefault(platform, {})["token"] = token
    connections = settings.setdefault("connections", {})
    if DEFAULT not in connections:
        tell("setup-model-help")
        connections[DEFAULT] = _until_it_works(_ask_model)
    _write(path, settings)
    print(words(f"setup-done-{platform}", path=str(path), link=link))


def _until_it_works(ask: Callable[[], T]) -> T:
    while True:
        try:
            return ask()
        except UserError as error:
            tell(ASKING_AGAIN.get(error.key, error.key), **error.details)
        except EOFError:
            raise UserError("setup-unfinished") from None


def _ask(key: str, default: str = "", *, secret: bool = False) -> str:
    prompt = f"{words(key)}{f' [{default}]' if default else ''}: "
    return (getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)).strip() or default


def _ask_token(settings: Settings) -> tuple[Platform, str, str]:
    token = _ask("setup-ask-token", secret=True)
    if not re.fullmatch(r"[\w.:-]+", token, re.ASCII):
        raise UserError("setup-not-a-token")
    platform: Platform = "telegram" if re.match(r"\d+:", token) else "discord"
    api_url = os.environ.get(f"INNKEEP_{platform.upper()}__API_URL") or settings.get(platform, {}).get("api_url")
    return platform, token, asyncio.run(invite_link(platform, Account(token=SecretStr(token), api_url=api_url)))


def _ask_model() -> Settings:
    address = _ask("setup-ask-url", LOCAL)
    if address == EMBEDDED:
        require_extra()
        connection = embedded(choose_download())
        with_model_file(connection)
        return connection.model_dump(exclude_unset=True)
    found = _find(address)
    models = asyncio.run(_list_models(found))
    if len(models) > 1:
        tell("setup-models", models=", ".join(models[:20]), count=len(models))
    settings: Settings = {"kind": found.kind, "url": str(found.url)}
    settings |= {"key": found.key.get_secret_value()} if found.key else {}
    settings["model"] = _ask("setup-ask-model", found.model or "".join(models[:1]))
    usual = str(asyncio.run(_try(_connection(settings))).context)
    if (context := _ask("setup-ask-context", usual)) != usual:  # Left unset, it follows the server.
        settings["context"] = _connection(settings | {"context": context}).context
    return settings


def _find(address: str) -> Connection:
    if address == LOCAL:
        if not (found := asyncio.run(find_local_model())):
            raise UserError("setup-none-local")
        return found
    kind, _, rest = address.partition(" ")
    if kind in USUAL_URLS:
        settings = {"kind": kind} | ({"url": _whole_url(rest.strip())} if rest else {})
    else:
        settings = {"url": _whole_url(SERVICES.get(address, address))}
    connection = _connection(settings | ({"key": key} if (key := _ask("setup-ask-key", secret=True)) else {}))
    try:
        return connection if "kind" in settings else asyncio.run(recognise(connection))
    except ModelError as error:
        advice = advice_on(error, DEFAULT, connection)
        raise UserError(advice.key, **advice.details) from None


def _whole_url(address: str) -> str:
    url = (address if "://" in address else f"http://{address}").rstrip("/")
    return url if url.count("/") > 2 else f"{url}/v1"


def _connection(settings: Settings) -> Connection:
    try:
        return Connection.model_validate(settings)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError("setup-invalid", field=str(problem["loc"][0]), reason=problem["msg"]) from None


async def _list_models(connection: Connection) -> list[str]:
    async with open_model(connection) as model:
        if fault := await model_fault(model):
            raise UserError(fault.key, **fault.details)
        return await model.list_models()


async def _try(connection: Connection) -> Facts:
    async with open_model(connection) as model:
        return await try_model(model)


def _write(path: Path, settings: Settings) -> None:
    try:
        if path.exists():  # Writing drops its comments.
            path.replace(path.with_name(f"{path.name}.old"))
        path.touch(mode=0o600)
        path.write_text(f"# {words('setup-file-header')}\n\n{tomli_w.dumps(settings)}", encoding="utf-8")
    except OSError as error:
        raise UserError("file-not-saved", path=str(path), reason=error.strerror or "") from None
