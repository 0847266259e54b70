"""Logging that holds neither keys nor story text."""

import json
import logging
import os
import time
import traceback
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from innkeep.bot.control.settings import MonitoringConfig
from innkeep.errors import StorageError, UserError

KEPT_LINES, KEPT_FAULTS = 500, 100


def new_code() -> str:
    """What leads from a notice in a chat to the log."""
    return os.urandom(3).hex()


class Discreet(logging.Formatter):
    """Each error gets a code. A record's `fields`, given as an extra, are written out by name."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__(datefmt="%Y-%m-%d %H:%M:%S")
        self.secrets, self.as_json = set(secrets), False

    def formatException(self, ei: Any) -> str:
        """Where it happened and of what kind it is. Its message may quote a query, a reply or a URL with a token."""
        lines, seen, error = [], set(), ei[1]
        while error and id(error) not in seen:
            seen.add(id(error))
            named = isinstance(error, UserError | StorageError)
            detail = error.key if named else getattr(error, "sqlite_errorname", "")
            lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__} {detail}\n"]
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "".join(lines).rstrip()

    def format(self, record: logging.LogRecord) -> str:
        message, fields = self.hide(record.getMessage()), dict(getattr(record, "fields", {}))
        trace = self.hide(self.formatException(record.exc_info)) if record.exc_info else ""
        if record.levelno >= logging.ERROR:
            fields["code"] = vars(record).setdefault("code", new_code())  # Every handler must show the same one.
        if self.as_json:
            at = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(record.created)) + f".{int(record.msecs):03}Z"
            head = {"time": at, "level": record.levelname.lower(), "logger": record.name, "message": message}
            return json.dumps(head | fields | ({"traceback": trace} if trace else {}))
        named = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{self.formatTime(record, self.datefmt)} {record.levelname:<7} {message}{named}\n{trace}".rstrip()

    def hide(self, text: str) -> str:
        for secret in sorted(filter(None, self.secrets), key=len, reverse=True):  # One may be part of another.
            text = text.replace(secret, "[secret]")
        return text


class Fault(NamedTuple):
    code: str
    at: float
    summary: str
    text: str


class Journal(logging.Handler):
    """The log's tail and its latest errors, for an owner who is not at the console."""

    formatter: Discreet

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__(logging.INFO)
        self.formatter = Discreet(secrets)
        self.lines: deque[str] = deque(maxlen=KEPT_LINES)
        self.faults: deque[Fault] = deque(maxlen=KEPT_FAULTS)
        self.errors = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(text := self.format(record))
        if record.levelno >= logging.ERROR:
            kind = f" ({record.exc_info[0].__qualname__})" if record.exc_info and record.exc_info[0] else ""
            summary = self.formatter.hide(record.getMessage()) + kind
            self.faults.append(Fault(vars(record)["code"], record.created, summary, text))
            self.errors += 1


def set_up_logging(secrets: Iterable[str], settings: MonitoringConfig, file: Path | None = None) -> None:
    """Log to standard error, or to `file` where the terminal is in use for play."""
    handler = logging.FileHandler(file, encoding="utf-8", delay=True) if file else logging.StreamHandler()
    handler.setFormatter(Discreet(()))
    handler.setLevel(logging.WARNING if file else logging.NOTSET)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    adjust_logging(secrets, settings)


def adjust_logging(secrets: Iterable[str], settings: MonitoringConfig) -> None:
    """The level is for our own lines alone: the libraries' finer ones quote what they send. Old secrets stay hidden."""
    logging.getLogger("innkeep").setLevel(settings.log_level.upper())
    hidden = set(secrets)
    for handler in logging.getLogger().handlers:
        if isinstance(handler.formatter, Discreet):
            handler.formatter.secrets |= hidden
            handler.formatter.as_json = settings.log_format == "json" and not isinstance(handler, Journal)
