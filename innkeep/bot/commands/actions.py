"""Commands packed into buttons and forms, however long their values are."""

import secrets
from collections.abc import Mapping
from contextlib import suppress

from cachetools import TTLCache

from innkeep.adapters.answers import Button
from innkeep.adapters.commands import Value, pack_action
from innkeep.bot.wording import excerpt
from innkeep.core.store.tables import Chat, Document
from innkeep.errors import UserError

KEPT = "kept"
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


def with_kept(command: str, values: Mapping[str, Value]) -> dict[str, Value]:
    if KEPT not in values:
        return dict(values)
    if (kept := _kept.get((command, str(values[KEPT])))) is None:
        raise UserError("form-expired")
    return kept | dict(values)
