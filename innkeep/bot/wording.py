"""Catalogue messages as chat markup, and the one place where errors become text."""

import logging
from collections.abc import Callable

from innkeep.adapters.markup import escape
from innkeep.bot.locales import english, words
from innkeep.bot.logs import new_code
from innkeep.core.text.notices import Notice
from innkeep.errors import StorageError, UserError

DETAIL_LENGTH = 300

log = logging.getLogger(__name__)


def say(key: str, /, **details: str | int) -> str:
    """A message as markup. Its details stay text, whatever marks they hold."""
    return words(key, **{name: _text(value) if isinstance(value, str) else value for name, value in details.items()})


def noticed(notice: Notice, wording: Callable[..., str] = say) -> str:
    """A plugin's notice may name a message that its catalogue lacks, and that must not cost the reply."""
    try:
        return wording(notice.key, **notice.details)
    except LookupError:
        log.error("No message has the key %r", notice.key)
        return wording("step-unworded")


def excerpt(text: str, length: int) -> str:
    """The beginning of `text`, on one line."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def explain(error: Exception) -> str:
    """What to tell people. A fault's own text could hold anything, so they get a code that leads to the log."""
    if isinstance(error, UserError):
        return say(error.key, **error.details)
    if isinstance(error, StorageError):
        log.warning(english(f"{error.key}.operator"))
        return say(error.key)
    code = new_code()
    log.error("Unexpected fault", exc_info=error, extra={"code": code})
    return say("error-unexpected", code=code)


def _text(detail: str) -> str:
    return escape(excerpt(detail, DETAIL_LENGTH))
