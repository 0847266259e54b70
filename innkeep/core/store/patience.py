"""Waiting out a full disk, or a database that is away."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from innkeep.core.store.database import Database
from innkeep.core.store.seen import first_sight
from innkeep.errors import StorageError

PAUSE_SECONDS, LONGEST_PAUSE = 2, 60

T = TypeVar("T")


async def patiently(
    db: Database, work: Callable[[], Awaitable[T]], tell: Callable[[StorageError], Awaitable[None]] | None = None
) -> T:
    """Do `work`, again and again if need be. `tell` hears of the first failure."""
    failures = 0
    while True:
        try:
            return await work()
        except StorageError as error:
            if tell and not failures:
                await tell(error)
        await until_writable(db, failures)
        failures += 1


async def until_writable(db: Database, failures: int) -> None:
    """Tried with a trifle, because the real work may cost a download, a post or a model's call.

    A disk may have room for the trifle alone, so each failure of the real work makes the wait longer.
    """
    pause = min(PAUSE_SECONDS * (1 + failures**2), LONGEST_PAUSE)
    while True:
        await asyncio.sleep(pause)
        pause = PAUSE_SECONDS
        with suppress(StorageError):
            await first_sight(db, f"trial:{secrets.token_hex(8)}")
            return
