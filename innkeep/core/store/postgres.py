"""Connecting to PostgreSQL, and making it treat text and numbers as SQLite does."""

import functools
import re
from typing import Any

import asyncpg
from sqlalchemy import Column, Text, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError
from sqlalchemy.ext.asyncio import AsyncEngine
from sqlalchemy.ext.compiler import compiles

from innkeep.core.store.engines import WAIT_SECONDS, new_engine, to_json
from innkeep.core.store.faults import AWAY, REFUSED
from innkeep.errors import StorageError, UserError

CONNECTIONS = 5  # For reading, and as many for writing.
CONNECT_SECONDS = 5
STATEMENT_SECONDS = 600  # A server that has vanished from the network never says so.
SETTINGS = {"application_name": "innkeep", "lock_timeout": f"{WAIT_SECONDS}s"}
ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")


@compiles(Text, "postgresql")
def _ordered_by_code_point(_type: Text, _compiler: Any, **context: Any) -> str:
    """Names are sorted, and searched by range, so their order must not depend on the server's language."""
    return 'TEXT COLLATE "C"' if isinstance(context.get("type_expression"), Column) else "TEXT"


def without_nul(value: Any) -> Any:
    """PostgreSQL has no way to store that character."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def json_without_nul(spelled: str) -> str:
    return ESCAPED_NUL.sub(lambda match: match[1] or "\ufffd", spelled) if "\\u0000" in spelled else spelled


async def connect(url: str, **settings: str) -> Any:
    try:
        return await asyncpg.connect(
            _dsn(url), timeout=CONNECT_SECONDS, command_timeout=STATEMENT_SECONDS, server_settings=SETTINGS | settings
        )
    except (asyncpg.InvalidAuthorizationSpecificationError, asyncpg.InvalidCatalogNameError):
        raise StorageError(REFUSED) from None
    except ValueError:
        raise UserError("storage-bad-url") from None
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise StorageError(AWAY) from error


def readers(url: str, **settings: str) -> AsyncEngine:
    engine = new_engine(
        make_url("postgresql+asyncpg://"),
        CONNECTIONS,
        async_creator=functools.partial(connect, url, **settings),
        json_serializer=lambda value: json_without_nul(to_json(value)),
    )
    event.listen(engine.sync_engine, "checkout", _discard_if_closed)
    event.listen(engine.sync_engine, "before_cursor_execute", _clean_parameters, retval=True)
    return engine


def writers(url: str) -> AsyncEngine:
    """A process that freezes in a transaction loses its locks before the others give up waiting for them."""
    return readers(url, idle_in_transaction_session_timeout=f"{WAIT_SECONDS - 5}s")


def _dsn(url: str) -> str:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise UserError("storage-bad-url") from None
    if parsed.drivername not in ("postgresql+asyncpg", "postgresql", "postgres"):
        raise UserError("storage-bad-url")
    return parsed.set(drivername="postgresql").render_as_string(hide_password=False)


def _discard_if_closed(connection: Any, *_: object) -> None:
    """After the server's restart, this spares a failed statement, and unlike a ping it costs nothing."""
    if connection.driver_connection.is_closed():
        raise DisconnectionError


def _clean_parameters(_connection: Any, _cursor: Any, statement: str, values: Any, *_: Any) -> tuple[str, Any]:
    if isinstance(values, list):
        return statement, [tuple(map(without_nul, row)) for row in values]
    for number, value in enumerate(values, 1):  # A number that someone typed may be past any id. It matches nothing.
        if isinstance(value, int) and value.bit_length() > 31:
            statement = statement.replace(f"${number}::INTEGER", f"${number}::BIGINT")
    return statement, tuple(map(without_nul, values))
