"""Backyard AI's archives."""

import posixpath
import re
from typing import Any

from innkeep.core.formats import limits
from innkeep.core.formats.archives import Archive
from innkeep.core.formats.card_files import illustrated
from innkeep.core.formats.card_json import converted_card
from innkeep.core.formats.contents import Contents
from innkeep.core.formats.decoding import read_json
from innkeep.core.formats.loose import at, keywords, mapping, members, objects, text, texts
from innkeep.core.formats.lorebook_files import card_entry
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

MANIFEST = "manifest.json"
PLACEHOLDER = re.compile(r"#?(?<!\{)\{(character|user)\}(?!\})", re.IGNORECASE)


def read_byaf(archive: Archive, stem: str) -> Contents:
    manifest = _json(archive, MANIFEST)
    if not (paths := texts(manifest.get("characters"))):
        raise UserError("file-unknown-zip")
    scenario_paths = [path for path in dict.fromkeys(texts(manifest.get("scenarios"))) if path in archive]
    limits.check_size(sum(map(archive.size, scenario_paths)), limits.TEXT_MEGABYTES)
    character, scenarios = _json(archive, paths[0]), [_scenario(_json(archive, path)) for path in scenario_paths]
    contents = converted_card("byaf", _fields(manifest, character, scenarios or [_scenario({})]), stem)
    if played := sum(scenario["played"] for scenario in scenarios):
        contents.unused.append(Notice.of("file-byaf-chats", count=played))
    folder = posixpath.dirname(paths[0])
    images = (posixpath.normpath(f"{folder}/{text(each.get('path'))}") for each in objects(character.get("images")))
    return illustrated(contents, next((archive.read(path) for path in images if path in archive), None))


def _fields(manifest: Json, character: Json, scenarios: list[Json]) -> Json:
    first, *later = (scenario["fields"] for scenario in scenarios)
    lore = [
        card_entry(number, keywords(_prose(item.get("key"))), _prose(item.get("value")))
        for number, item in enumerate(objects(character.get("loreItems")))
    ]
    fields: Json = first | {
        "name": text(character.get("name") or character.get("displayName")),
        "description": _prose(character.get("persona")),
        "alternate_greetings": [each["first_mes"] for each in later if each["first_mes"]],
        "creator": text(at(manifest, "author", "name")),
        "creator_notes": text(at(manifest, "author", "backyardURL")),
        "tags": ["nsfw"] if character.get("isNSFW") else [],
        "extensions": {"display_name": text(character.get("displayName"))},
    }
    return fields | ({"character_book": {"entries": lore, "extensions": {}}} if lore else {})


def _scenario(scenario: Json) -> Json:
    greetings = [_prose(each.get("text")) for each in objects(scenario.get("firstMessages"))]
    examples = [_prose(each.get("text")) for each in objects(scenario.get("exampleMessages"))]
    fields = {
        "scenario": _prose(scenario.get("narrative")),
        "first_mes": greetings[0] if greetings else "",
        "mes_example": "\n".join(f"<START>\n{example}" for example in examples if example),
        "system_prompt": _prose(scenario.get("formattingInstructions")),
    }
    return {"fields": fields, "played": bool(members(scenario.get("messages")))}


def _prose(value: Any) -> str:
    return PLACEHOLDER.sub(lambda match: "{{user}}" if match[1].lower() == "user" else "{{char}}", text(value))


def _json(archive: Archive, path: str) -> Json:
    return mapping(read_json(archive.read(path)))
