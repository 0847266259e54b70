"""Telling a database that is full or away from a mistake in the code."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.engine import ExceptionContext

from innkeep.errors import StorageError

FULL, AWAY, DAMAGED, REFUSED = "storage-full", "storage-away", "storage-damaged", "storage-refused"

# By SQLite's result code, PostgreSQL's SQLSTATE or the system's error, or by the beginning of one.
TROUBLES = {
    FULL: ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100", "ENOSPC", "EDQUOT"),
    REFUSED: ("42501",),
    DAMAGED: ("SQLITE_CORRUPT", "SQLITE_NOTADB"),
    AWAY: (
        "SQLITE_IOERR",
        "SQLITE_CANTOPEN",
        "SQLITE_BUSY",
        "SQLITE_READONLY",
        "08",
        "25006",
        "40P01",
        "53",
        "55P03",
        "57P",
    ),
}


def _code(error: BaseException) -> str:
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0, "")
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""


def _trouble_in(error: BaseException) -> StorageError | None:
    return next((StorageError(key) for key, codes in TROUBLES.items() if _code(error).startswith(codes)), None)


def translate(context: ExceptionContext) -> StorageError | None:
    """For an engine's `handle_error` event. SQLAlchemy reports a cancellation as a lost connection too."""
    error = context.original_exception
    lost = isinstance(error, OSError) or (context.is_disconnect and isinstance(error, Exception))
    return _trouble_in(error) or (StorageError(AWAY) if lost else None)


@contextmanager
def translating() -> Iterator[None]:
    """The same for work on files, or straight on a driver."""
    try:
        yield
    except Exception as error:
        if trouble := _trouble_in(error):
            raise trouble from error
        raise
