"""The message catalogue, in Fluent. A key's first word names its file: `card-list` is in `card[.*].ftl`.

Messages come in the language that is being spoken, which a task inherits from the one that starts it.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files

from fluent.runtime import FluentBundle, FluentResource

ENGLISH = "en"
LOCALES = {ENGLISH: "English", "ru": "Русский", "zh": "简体中文"}
VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # In gettext's order.
PROGRAM = os.environ.get("INNKEEP_PROGRAM", "innkeep")  # What the operator types; start.py gives its own name.

_roots = {__name__: files(__name__)}
_bundles: dict[tuple[str, str], FluentBundle] = {}
_spoken = ContextVar("locale", default=ENGLISH)


def locale_for(tag: str) -> str:
    """The catalogue for a client's "zh-CN" or a shell's "ru_RU.UTF-8"."""
    language = re.split(r"[^a-z]", tag.lower())[0]
    return language if language in LOCALES else ENGLISH


def environment_locale() -> str:
    return locale_for(next(filter(None, map(os.environ.get, VARIABLES)), ""))


@contextmanager
def speaking(locale: str) -> Iterator[None]:
    token = _spoken.set(locale)
    try:
        yield
    finally:
        _spoken.reset(token)


def words(key: str, /, **details: str | int) -> str:
    """A message, or with "key.name" one of its attributes. Raises LookupError if not even English has it."""
    try:
        return _worded(_spoken.get(), key, details)
    except LookupError:
        return english(key, **details)


def english(key: str, /, **details: str | int) -> str:
    """As `words`, for the log and for models."""
    return _worded(ENGLISH, key, details)


def add_package(package: str) -> None:
    """Take in a plugin's `locales` folder, if it has one. It cannot change a message that exists."""
    if (folder := files(package) / "locales").is_dir() and package not in _roots:
        _roots[package] = folder
        _bundles.clear()


def preload(locale: str) -> None:
    """Parse every file now, so that no reply waits for it."""
    for file in (files(__name__) / ENGLISH).iterdir():
        _bundle(locale, file.name.partition(".")[0])


def unload(locale: str) -> None:
    for key in [key for key in [*_bundles] if key[0] == locale]:
        _bundles.pop(key, None)


def _worded(locale: str, key: str, details: dict[str, str | int]) -> str:
    name, _, attribute = key.partition(".")
    bundle = _bundle(locale, name.partition("-")[0])
    message = bundle.get_message(name)
    if not (pattern := message.attributes[attribute] if attribute else message.value):
        raise LookupError(key)
    return str(bundle.format_pattern(pattern, details)[0])


def _bundle(locale: str, topic: str) -> FluentBundle:
    if not (bundle := _bundles.get((locale, topic))):
        bundle = FluentBundle([locale], use_isolating=False)
        for folder in [root / locale for root in _roots.values()]:
            for file in folder.iterdir() if folder.is_dir() else ():
                if file.name.startswith(f"{topic}."):
                    bundle.add_resource(FluentResource(file.read_text("utf-8").replace("`innkeep ", f"`{PROGRAM} ")))
        _bundles[locale, topic] = bundle
    return bundle
