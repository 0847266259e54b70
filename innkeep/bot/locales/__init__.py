"""The message catalogue, in Fluent. A key's first word names its file: `card-list` is in `card[.*].ftl`."""

import functools
from importlib.resources import files

from fluent.runtime import FluentBundle, FluentResource

DEFAULT_LOCALE = "en"


@functools.cache
def _bundle(locale: str, topic: str) -> FluentBundle:
    bundle = FluentBundle([locale], use_isolating=False)
    for file in (files(__name__) / locale).iterdir():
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
