"""Discord's validation of message, modal and command payloads."""

import re
import unicodedata
from typing import Any

import discord

from tests.rig.base import Json, require
from tests.rig.fake_discord.model import LAYOUT, walk

COMPONENT_TEXT = {
    2: {"label": 80, "url": 512},
    3: {"placeholder": 150},
    4: {"label": 45, "placeholder": 100, "value": 4000},
    18: {"label": 45, "description": 100},
}


def length(rule: str, what: str, value: str | list | None, most: int, least: int = 0) -> int:
    size = len(value or "")
    require(least <= size <= most, rule, f"{what} has length {size}, allowed {least} to {most}")
    return size


def message(body: Json, files: int) -> None:
    length("content_length", "content", body["content"], 2000)
    length("attachments", "attachments", [None] * files, 10)
    filled = body["content"] or body["embeds"] or body["components"] or files
    require(filled, "empty_message", "Cannot send an empty message", code=50006)
    embeds(body["embeds"])
    items = components(body["components"])
    if body["flags"] & LAYOUT:
        require(not body["content"] and not body["embeds"], "component", "a layout message takes only components")
        length("component", "components", items, 40)
        length("component", "layout text", "".join(c["content"] for c in items if c["type"] == 10), 4000)
    else:
        length("component", "action rows", body["components"], 5)
        require(all(c["type"] == 1 for c in body["components"]), "component", "the top level takes only action rows")


def embeds(items: list[Json]) -> None:
    length("embed", "embeds", items, 10)
    total = 0
    for embed in items:
        require(any(v for k, v in embed.items() if k not in ("type", "color", "flags")), "embed", "embed is empty")
        length("embed", "fields", embed.get("fields"), 25)
        parts = [(embed, "title", 256), (embed, "description", 4096)]
        parts += [(embed.get("footer") or {}, "text", 2048), (embed.get("author") or {}, "name", 256)]
        parts += [(f, key, most) for f in embed.get("fields") or [] for key, most in (("name", 256), ("value", 1024))]
        total += sum(length("embed", f"embed {key}", part.get(key), most) for part, key, most in parts)
    require(total <= 6000, "embed", f"embeds hold {total} characters, allowed 6000")


def components(top: list[Json]) -> list[Json]:
    items = list(walk(top))
    ids = [c["custom_id"] for c in items if "custom_id" in c]
    require(len(ids) == len(set(ids)), "component", "custom_id used twice")
    for item in items:
        kind = item["type"]
        for key, most in COMPONENT_TEXT.get(kind, {}).items():
            length("component", key, item.get(key), most)
        if 2 <= kind <= 8 and not (kind == 2 and item["style"] >= 5):
            length("component", "custom_id", item.get("custom_id"), 100, 1)
        if kind == 1:
            row = item["components"]
            length("component", "action row", row, 5 if all(c["type"] == 2 for c in row) else 1, 1)
        elif kind == 2:
            require(item.get("label") or item.get("emoji") or item["style"] == 6, "component", "button has no label")
        elif kind == 3:
            length("component", "select options", item["options"], 25, 1)
            require(len({o["value"] for o in item["options"]}) == len(item["options"]), "component", "value used twice")
            for option in item["options"]:
                for key, least in (("label", 1), ("value", 1), ("description", 0)):
                    length("component", f"option {key}", option.get(key), 100, least)
    return items


def modal(data: Json) -> None:
    length("modal", "title", data.get("title"), 45, 1)
    length("modal", "custom_id", data.get("custom_id"), 100, 1)
    length("modal", "components", data.get("components"), 5, 1)
    components(data["components"])


def allowed_mentions(allowed: Json) -> None:
    for kind in ("users", "roles"):
        listed = length("allowed_mentions", kind, allowed.get(kind), 100)
        require(not (listed and kind in allowed.get("parse", [])), "allowed_mentions", f"{kind} both parsed and listed")


def webhook_name(name: str) -> str:
    name = " ".join(name.split())
    length("webhook_name", "name", name, 80, 1)
    banned = re.search(r"clyde|discord|```|^(everyone|here)$", name, re.IGNORECASE)
    require(not banned, "webhook_name", f"{name!r} is not an allowed name")
    return name


def choices(rule: str, items: list[Json]) -> int:
    length(rule, "choices", items, 25)
    return sum(length(rule, "choice", c["name"], 100, 1) + length(rule, "value", str(c["value"]), 100) for c in items)


def commands(items: list[Json]) -> None:
    for kind, most in ((1, 100), (2, 15), (3, 15)):
        names = [c["name"] for c in items if c.get("type", 1) == kind]
        length("command", "commands of one type", names, most)
        require(len(names) == len(set(names)), "command", "command name used twice")
    for item in items:
        if item.get("type", 1) == 1:
            size = _node(item, {1, 2, *range(3, 12)})
            require(size <= 8000, "command", f"/{item['name']} holds {size} characters, allowed 8000")
        else:
            for name in _localised(item, "name"):
                length("command", "name", name, 32, 1)
            length("command", "context menu description", item.get("description"), 0)


def _localised(node: Json, field: str) -> list[Any]:
    others = node.get(f"{field}_localizations") or {}
    require(others.keys() <= {locale.value for locale in discord.Locale}, "command", "unknown locale")
    return [node.get(field), *others.values()]


def _node(node: Json, child_types: set[int]) -> int:
    """Check a command or option and everything under it; return its size in characters."""
    names, texts = _localised(node, "name"), _localised(node, "description")
    for name in names:
        legal = all(c.isalnum() or c in "-_'" or unicodedata.name(c, "").startswith(("DEVANAG", "THAI")) for c in name)
        require(legal and name == name.lower(), "command", f"{name!r} is not a valid name")
    size = max(length("command", "name", name, 32, 1) for name in names)
    size += max(length("command", f"description of {node['name']}", text, 100, 1) for text in texts)
    options = node.get("options") or []
    length("command", f"options of {node['name']}", options, 25)
    required, kinds = [bool(o.get("required")) for o in options], {o["type"] for o in options}
    require(required == sorted(required, reverse=True), "command", "a required option follows an optional one")
    require(len({o["name"] for o in options}) == len(options), "command", "option name used twice")
    require(kinds <= child_types and (kinds <= {1, 2} or not kinds & {1, 2}), "command", "options are nested wrongly")
    require(not (node.get("autocomplete") and node.get("choices")), "command", "autocomplete excludes choices")
    size += choices("command", node.get("choices") or [])
    return size + sum(_node(o, {1: set(range(3, 12)), 2: {1}}.get(o["type"], set())) for o in options)
