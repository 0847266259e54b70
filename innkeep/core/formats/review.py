"""What the receipt says of a document: where it is read more kindly than it is written, and what will not run."""

import re
from collections.abc import Iterable
from typing import Any

from innkeep.core.formats.loose import at, mapping, members, objects, text
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice

CODE_EXTENSIONS = (
    ("tavern_helper",),
    ("TavernHelper_scripts",),
    ("card_app",),
    ("luker", "card_app"),
    ("customTools",),
    ("orchestrator", "customTools"),
    ("risuai", "triggerscript"),
    ("risuai", "customScripts"),
    ("risuai", "virtualscript"),
)
SCRIPT = re.compile(r"<%|<script\b", re.IGNORECASE)
PAGE_MARKUP = re.compile(r"<(?:div|span|style|script|html|table|img|iframe|details)\b", re.IGNORECASE)
NUMBER_FIELDS = ("uid", "id", "order", "insertion_order", "depth", "probability")


def card_repairs(fields: Json) -> list[Notice]:
    lists = [name for name in ("tags", "alternate_greetings") if isinstance(fields.get(name), str)]
    nulls = [name for name, value in fields.items() if value is None]
    repairs = [Notice.of("file-text-for-list", field=name) for name in lists]
    if nulls:
        repairs.append(Notice.of("file-null-fields", fields=", ".join(nulls)))
    if isinstance(at(fields, "extensions", "depth_prompt", "depth"), str):
        repairs.append(Notice.of("file-text-for-number", count=1))
    return repairs + entry_repairs(objects(at(fields, "character_book", "entries")), in_card=True)


def entry_repairs(entries: list[Json], *, in_card: bool) -> list[Notice]:
    keys = "keys" if in_card else "key"
    counts = {
        "file-text-for-number": sum(isinstance(entry.get(name), str) for entry in entries for name in NUMBER_FIELDS),
        "file-text-for-keys": sum(isinstance(entry.get(keys), str) for entry in entries),
        "file-entries-off": sum(in_card and entry.get("enabled") is None for entry in entries),
    }
    return [Notice.of(key, count=count) for key, count in counts.items() if count]


def unused_extensions(extensions: Any) -> list[Notice]:
    code = [".".join(path) for path in CODE_EXTENSIONS if _holds_something(at(extensions, *path))]
    unused = [Notice.of("file-code-kept", fields=", ".join(code))] if code else []
    return unused + page_scripts(objects(mapping(extensions).get("regex_scripts")))


def page_scripts(scripts: list[Json]) -> list[Notice]:
    count = sum(bool(PAGE_MARKUP.search(text(script.get("replaceString")))) for script in scripts)
    return [Notice.of("file-html-scripts", count=count)] if count else []


def scripted_text(values: Iterable[Any]) -> list[Notice]:
    count = sum(bool(SCRIPT.search(text(value))) for value in values)
    return [Notice.of("file-scripted-text", count=count)] if count else []


def _holds_something(value: Any) -> bool:
    return any(map(_holds_something, members(value))) if isinstance(value, dict | list) else bool(value)
