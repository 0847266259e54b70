"""The message catalogue, in Fluent. A key's first word names its file: `card-list` is in `card[.*].ftl`."""

import functools
from importlib.resources import files

from fluent.runtime import FluentBundle, FluentResource

DEFAULT_LOCALE = "en"

_roots = {__name__: files(__name__)}


def add_package(package: str) -> None:
    """Take in a plugin's `locales` folder, if it has one. It cannot change a message that exists."""
    if (folder := files(package) / "locales").is_dir() and package not in _roots:
        _roots[package] = folder
        _bundle.cache_clear()


@functools.cache
def _bundle(locale: str, topic: str) -> FluentBundle:
    bundle = FluentBundle([locale], use_isolating=False)
    for folder in (root / locale for root in _roots.values()):
        for file in folder.iterdir() if folder.is_dir() else ():
            if file.name.startswith(f"{topic}."):
                bundle.add_resource(FluentResource(file.read_text("utf-8")))
    return bundle


def preload() -> None:
    """Parse every file now, so that no reply waits for it."""
    for file in (files(__name__) / DEFAULT_LOCALE).iterdir():
        _bundle(DEFAULT_LOCALE, file.name.partition(".")[0])


def words(key: str, /, **details: str | int) -> str:
    """A message, or with "key.name" one of its attributes. Raises LookupError if there is none."""
    name, _, attribute = key.partition(".")
    bundle = _bundle(DEFAULT_LOCALE, name.partition("-")[0])
    message = bundle.get_message(name)
    pattern = message.attributes[attribute] if attribute else message.value
    assert pattern
    return str(bundle.format_pattern(pattern, details)[0])
