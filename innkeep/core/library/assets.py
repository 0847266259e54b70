"""The personas and presets that a card carries, under Luker's keys. Each function takes the card's JSON."""

from typing import Any

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import dig
from innkeep.core.formats.preset_files import CONNECTION_FIELD
from innkeep.core.library.fields import put
from innkeep.core.store.tables import Json

LUKER = ("extensions", "luker")
PERSONAS, PRESETS, DEFAULT = "dedicated_personas", "chat_completion_preset", "defaultPresetName"

# Beside addresses and keys, a preset's fields that choose a service. None is read from a card or put into one.
CONNECTION_PREFIXES = ("custom_", "azure_", "vertexai_", "workers_ai_", "openrouter_")
CONNECTION_SUFFIXES = ("_model", "_endpoint", "chat_completion_source")
NOT_CONNECTION = "custom_prompt_post_processing"


def card_personas(card: Json) -> dict[str, Json]:
    """By name."""
    return {str(each["name"]): each for each in _named(_luker(card, PERSONAS))}


def card_presets(card: Json) -> dict[str, Json]:
    """By name."""
    held = [each for each in _preset_shelf(card)["presets"] if isinstance(each.get("preset"), dict)]
    return {str(each["name"]): without_connection(each["preset"]) for each in held}


def held_preset(card: Json, name: str) -> Json | None:
    """The preset itself, to be changed in place."""
    return {str(each["name"]): each.get("preset") for each in _preset_shelf(card)["presets"]}.get(name)


def default_preset_name(card: Json) -> str | None:
    """The preset that a new chat starts with. If the card holds none of that name, it means one in the library."""
    name = _preset_shelf(card).get(DEFAULT)
    return name if isinstance(name, str) and name else None


def add_persona(card: Json, name: str, persona: Json) -> None:
    """It replaces any of that name."""
    others = [each for each in _named(_luker(card, PERSONAS)) if str(each["name"]) != name]
    blank = {"avatar": f"{name}.png", "description": "", "position": 0, "depth": 4, "role": 0, "lorebook": ""}
    _set(card, PERSONAS, [*others, blank | persona | {"name": name}])


def remove_persona(card: Json, name: str) -> None:
    _set(card, PERSONAS, [each for each in _named(_luker(card, PERSONAS)) if str(each["name"]) != name])


def add_preset(card: Json, name: str, preset: Json) -> None:
    """It replaces any of that name, and becomes the one that new chats start with."""
    shelf = _preset_shelf(card)
    others = [each for each in shelf["presets"] if str(each["name"]) != name]
    added = {"name": name, "preset": without_connection(preset)}
    _set(card, PRESETS, shelf | {"presets": [*others, added], DEFAULT: name})


def remove_preset(card: Json, name: str) -> None:
    shelf = _preset_shelf(card)
    shelf["presets"] = others = [each for each in shelf["presets"] if str(each["name"]) != name]
    if shelf.get(DEFAULT) == name:
        shelf[DEFAULT] = others[0]["name"] if others else None
    _set(card, PRESETS, shelf)


def _preset_shelf(card: Json) -> Json:
    """Today's shape, also from the older ones: a single preset, or only its name."""
    held = _luker(card, PRESETS)
    if not isinstance(held, dict):
        return {"presets": [], DEFAULT: held}
    if "presets" not in held:
        return {"presets": _named([held]), DEFAULT: held.get("name")}
    return held | {"presets": _named(held["presets"])}


def without_connection(preset: Json) -> Json:
    return {key: value for key, value in preset.items() if not _is_connection(key)}


def drop_connection(preset: Json) -> None:
    for key in [*filter(_is_connection, preset)]:
        del preset[key]


def _is_connection(key: str) -> bool:
    chooses_service = key.startswith(CONNECTION_PREFIXES) or key.endswith(CONNECTION_SUFFIXES)
    return key != NOT_CONNECTION and (chooses_service or bool(CONNECTION_FIELD.search(key)))


def _named(items: Any) -> list[Json]:
    return [each for each in items if isinstance(each, dict) and each.get("name")] if isinstance(items, list) else []


def _luker(card: Json, key: str) -> Any:
    return dig(card_fields(card), (*LUKER, key))


def _set(card: Json, key: str, value: Any) -> None:
    put(card_fields(card), (*LUKER, key), value)
