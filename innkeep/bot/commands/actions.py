"""Commands packed into buttons and forms, however long their values are."""

import base64
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from cachetools import TTLCache

from innkeep.adapters.answers import Button
from innkeep.adapters.commands import Attachment, Mention, Value, pack_action
from innkeep.bot.wording import excerpt
from innkeep.core.store.peers import Peers
from innkeep.core.store.tables import Chat, Document
from innkeep.errors import UserError

KEPT, KEPT_FILE = "kept", "kept-file"
DOWNLOAD_SECONDS = 120
KEPT_SECONDS = 60 * 60
LABEL_LENGTH = 40

_kept: TTLCache[tuple[str, str], dict[str, Value]] = TTLCache(10_000, KEPT_SECONDS)


def action(command: str, /, **values: Value | Document | Chat) -> str:
    """Values that do not fit, such as a long text or a file, wait in memory. Only then does the button expire."""
    spelled = {name: f"#{value.id}" if isinstance(value, Document | Chat) else value for name, value in values.items()}
    plain = {name: value for name, value in spelled.items() if isinstance(value, str | int)}
    if len(plain) == len(spelled):
        with suppress(ValueError):
            return pack_action(command, **plain)
    _kept[command, token := secrets.token_hex(12)] = spelled
    return pack_action(command, **{KEPT: token})


def button(label: str, command: str, /, **values: Value | Document | Chat) -> Button:
    return Button(excerpt(label, LABEL_LENGTH) or "…", action(command, **values))


async def with_kept(peers: Peers, command: str, values: Mapping[str, Value]) -> dict[str, Value]:
    if KEPT not in values:
        return dict(values)
    key = command, str(values[KEPT])
    if (kept := _kept.get(key)) is None:  # Another process may have made the button.
        if (lent := await peers.ask(KEPT, key)) is None:
            raise UserError("form-expired")
        kept = {name: _borrowed(peers, key, name, value) for name, value in lent.items()}
    return kept | dict(values)


def lend_kept(peers: Peers) -> None:
    async def values(key: list[str]) -> dict[str, Any] | None:
        kept = _kept.get((key[0], key[1]))
        return None if kept is None else {name: _lent(value) for name, value in kept.items()}

    async def file(key: list[str]) -> str | None:
        value = _kept.get((key[0], key[1]), {}).get(key[2])
        return base64.b64encode(await value.read()).decode() if isinstance(value, Attachment) else None

    peers.on(KEPT, values)
    peers.on(KEPT_FILE, file)


def _lent(value: Value) -> Any:
    if isinstance(value, Attachment):
        return {"name": value.name, "size": value.size}
    return asdict(value) if isinstance(value, Mention) else value


def _borrowed(peers: Peers, key: tuple[str, str], name: str, value: str | int | dict[str, Any]) -> Value:
    async def read() -> bytes:
        if (data := await peers.ask(KEPT_FILE, [*key, name], seconds=DOWNLOAD_SECONDS)) is None:
            raise UserError("form-expired")
        return base64.b64decode(data)

    if not isinstance(value, dict):
        return value
    return Attachment(**value, read=read) if "size" in value else Mention(**value)
