"""Telling a database that is full or away from a mistake in the code."""

from sqlalchemy.engine import ExceptionContext

from innkeep.errors import StorageError

FULL, AWAY = "storage-full", "storage-away"

# By SQLite's result code, and by PostgreSQL's SQLSTATE or the beginning of one.
TROUBLES = {
    FULL: ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"),
    AWAY: ("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_BUSY", "SQLITE_READONLY", "08", "25006", "53", "55P03", "57P"),
}


def _code(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None) or ""


def trouble_in(error: BaseException) -> StorageError | None:
    return next((StorageError(key) for key, codes in TROUBLES.items() if _code(error).startswith(codes)), None)


def translate(context: ExceptionContext) -> StorageError | None:
    """For an engine's `handle_error` event. SQLAlchemy reports a cancellation as a lost connection too."""
    error = context.original_exception
    lost = isinstance(error, OSError) or (context.is_disconnect and isinstance(error, Exception))
    return trouble_in(error) or (StorageError(AWAY) if lost else None)
