"""Logging that holds neither keys nor story text."""

import logging
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from innkeep.errors import StorageError, UserError

LIBRARIES = ("aiogram", "alembic", "apscheduler", "discord", "httpcore", "httpx")


class Discreet(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = [secret for secret in secrets if secret]

    def formatException(self, ei: Any) -> str:
        """Where it happened and of what kind it is. Its message may quote a query, a reply or a URL with a token."""
        lines, seen, error = [], set(), ei[1]
        while error and id(error) not in seen:
            seen.add(id(error))
            detail = (
                error.key if isinstance(error, UserError | StorageError) else getattr(error, "sqlite_errorname", "")
            )
            lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__} {detail}\n"]
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "".join(lines).rstrip()

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def set_up_logging(secrets: Iterable[str], file: Path | None = None) -> None:
    """Log to standard error, or to `file` where the terminal is in use for play."""
    handler = logging.FileHandler(file, encoding="utf-8", delay=True) if file else logging.StreamHandler()
    handler.setFormatter(Discreet(secrets))
    logging.basicConfig(level=logging.WARNING if file else logging.INFO, handlers=[handler], force=True)
    for name in LIBRARIES:
        logging.getLogger(name).setLevel(logging.WARNING)
