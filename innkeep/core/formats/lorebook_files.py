"""Lorebooks. Every other tool's becomes SillyTavern's World Info."""

from collections.abc import Callable, Iterable
from typing import Any

from innkeep.core.formats import limits
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.loose import at, keywords, mapping, members, name_in, objects, text
from innkeep.core.formats.lorebooks import as_world_info
from innkeep.core.formats.review import entry_repairs, scripted_text
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

RESPELLED = {"id", "keys", "secondary_keys", "insertion_order", "enabled"}
# What SillyTavern expects of every entry.
BLANK_ENTRY: Json = {
    "key": [],
    "keysecondary": [],
    "comment": "",
    "content": "",
    "constant": False,
    "selective": False,
    "selectiveLogic": 0,
    "order": 100,
    "position": 0,
    "disable": False,
    "probability": 100,
    "useProbability": True,
    "depth": 4,
}


def read_lorebook(body: Json, stem: str) -> Contents | None:
    if body.get("spec") == "lorebook_v3":
        return _converted("lorebook_v3", mapping(body.get("data")), stem, from_character_book)
    if "lorebookVersion" in body:
        return _converted("novelai", body, stem, _from_novelai)
    if body.get("kind") == "memory":
        return _converted("agnai", body, stem, _from_agnai)
    if body.get("type") == "risu":
        return _converted("risu", body, stem, _from_risu, under="data")
    entries = body.get("entries")
    if isinstance(entries, list):
        in_world_info = any("key" in entry and "keys" not in entry for entry in objects(entries))
        return _converted("character_book", body, stem, dict if in_world_info else from_character_book)
    return _contents("world_info", body, stem) if isinstance(entries, dict) else None


def agnai_character_book(book: Json) -> Json:
    entries = [
        card_entry(number, entry["key"], entry["content"], entry["comment"])
        | {"enabled": not entry["disable"], "insertion_order": entry["order"]}
        for number, entry in enumerate(map(_from_agnai, objects(book.get("entries"))))
    ]
    return {"name": text(book.get("name")), "extensions": {}, "entries": entries}


def card_entry(number: int, keys: list[str], content: str, comment: str = "") -> Json:
    fixed: Json = {"enabled": True, "insertion_order": number, "extensions": {}}
    return {"id": number, "keys": keys, "content": content, "comment": comment} | fixed


def check_entries(entries: Any) -> None:
    limits.check_count(len(members(entries)), limits.ENTRIES)
    for key, entry in entries.items() if isinstance(entries, dict) else enumerate(members(entries)):
        if not isinstance(entry, dict):
            raise UserError("file-bad-entry", field=f"entries.{key}")


def _converted(form: str, book: Json, stem: str, respell: Callable[[Json], Json], under: str = "entries") -> Contents:
    check_entries(book.get(under))
    kept = {key: value for key, value in book.items() if key not in (under, "lorebookVersion", "kind", "type")}
    entries = objects(book.get(under))
    contents = _contents(form, kept | {"entries": _numbered(map(respell, entries))}, stem)
    contents.repairs.insert(0, Notice.of("file-converted-book"))
    if respell is from_character_book:
        contents.repairs.extend(entry_repairs(entries, in_card=True))
    return contents


def _contents(form: str, body: Json, stem: str) -> Contents:
    check_entries(body["entries"])
    entries, name = objects(body["entries"]), name_in(body)
    found = Found(Kind.LOREBOOK, name or stem, body, own_name=name, counts={"entries": len(entries)})
    unused = scripted_text(entry.get("content") for entry in entries)
    return Contents(form, [found], entry_repairs(entries, in_card=False), unused)


def _numbered(entries: Iterable[Json]) -> Json:
    given = ({key: value for key, value in entry.items() if value is not None} for entry in entries)
    return {str(uid): BLANK_ENTRY | {"displayIndex": uid} | entry | {"uid": uid} for uid, entry in enumerate(given)}


def from_character_book(entry: Json) -> Json:
    unknown = {name: value for name, value in entry.items() if name not in RESPELLED}
    keys = {"key": keywords(entry.get("keys")), "keysecondary": keywords(entry.get("secondary_keys"))}
    return unknown | as_world_info(entry, 0) | keys


def _from_novelai(entry: Json) -> Json:
    return {
        "key": keywords(entry.get("keys")),
        "comment": text(entry.get("displayName")),
        "content": text(entry.get("text")),
        "constant": entry.get("forceActivation"),
        "order": at(entry, "contextConfig", "budgetPriority") or 0,
        "disable": entry.get("enabled") is False,
    }


def _from_agnai(entry: Json) -> Json:
    return {
        "key": keywords(entry.get("keywords")),
        "comment": text(entry.get("name")),
        "content": text(entry.get("entry")),
        "order": entry.get("weight") or 0,
        "disable": entry.get("enabled") is False,
    }


def _from_risu(entry: Json) -> Json:
    return {
        "key": keywords(entry.get("key")),
        "keysecondary": keywords(entry.get("secondkey")),
        "comment": text(entry.get("comment")),
        "content": text(entry.get("content")),
        "constant": entry.get("alwaysActive"),
        "selective": entry.get("selective"),
        "order": entry.get("insertorder"),
        "probability": entry.get("activationPercent"),
    }
