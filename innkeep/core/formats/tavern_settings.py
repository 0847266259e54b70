"""SillyTavern's settings.json. It also holds passwords and addresses, so only what is named here is ever taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from innkeep.core.formats.contents import Found
from innkeep.core.formats.loose import at, mapping, objects, text, texts
from innkeep.core.formats.persona_files import read_personas
from innkeep.core.formats.preset_files import read_scripts
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice

MARKS = ("power_user", "world_info_settings", "extension_settings", "oai_settings", "main_api")
LORE_NAMES = (
    *("depth", "min_activations", "min_activations_depth_max", "budget", "budget_cap", "include_names", "recursive"),
    *("max_recursion_steps", "case_sensitive", "match_whole_words", "use_group_scoring", "character_strategy"),
)
NOTE_NAMES = {
    "note_prompt": "default",
    "note_position": "defaultPosition",
    "note_depth": "defaultDepth",
    "note_interval": "defaultInterval",
    "note_role": "defaultRole",
}
CARRIED = ("tags", "tag_map")  # Kept only to be handed back.
CARD_NOTES = "card_notes"  # Carried too, from another place in the file.


@dataclass(frozen=True)
class TavernSettings:
    documents: list[Found] = field(default_factory=list)  # Personas and global regex scripts.
    worn: str = ""  # The avatar file of the persona to start with.
    world_info: Json = field(default_factory=dict)
    note: Json = field(default_factory=dict)
    global_books: list[str] = field(default_factory=list)
    card_books: dict[str, list[str]] = field(default_factory=dict)  # By the stem of the card's file.
    carried: Json = field(default_factory=dict)
    unused: list[Notice] = field(default_factory=list)


def read_settings(body: Any) -> TavernSettings | None:
    if mapping(body).keys().isdisjoint(MARKS):
        return None
    lore = mapping(body.get("world_info_settings")) or body  # Old files have these at the top.
    books, power = lore.get("world_info"), mapping(body.get("power_user"))
    scripts = [script for script in objects(at(body, "extension_settings", "regex")) if "findRegex" in script]
    note = mapping(at(body, "extension_settings", "note"))
    card_notes = [each for each in objects(note.get("chara")) if text(each.get("prompt"))]
    return TavernSettings(
        [*_personas(body, power), *(read_scripts(scripts, "Regex").documents if scripts else [])],
        text(power.get("default_persona")) or text(body.get("user_avatar")),
        _scalars({f"world_info_{name}": lore.get(f"world_info_{name}") for name in LORE_NAMES}),
        _scalars({ours: note.get(theirs) for ours, theirs in NOTE_NAMES.items()}),
        texts(books.get("globalSelect") if isinstance(books, dict) else books),
        {text(each.get("name")): texts(each.get("extraBooks")) for each in objects(at(books, "charLore"))},
        {name: body[name] for name in CARRIED if name in body} | ({CARD_NOTES: card_notes} if card_notes else {}),
        _unused(card_notes, mapping(at(body, "extension_settings", "variables", "global"))),
    )


def write_settings(settings: TavernSettings, personas: Json, scripts: Sequence[Json]) -> Json:
    """`personas` is a personas backup. SillyTavern fills in whatever a file leaves out."""
    extra_books = [{"name": card, "extraBooks": books} for card, books in settings.card_books.items()]
    books = {"globalSelect": settings.global_books, "charLore": extra_books}
    note = {theirs: settings.note[ours] for ours, theirs in NOTE_NAMES.items() if ours in settings.note}
    note = {"default": "", "chara": settings.carried.get(CARD_NOTES, []), "wiAddition": []} | note
    worn = {"user_avatar": settings.worn, "username": personas["personas"][settings.worn]} if settings.worn else {}
    return {
        "firstRun": False,
        **worn,
        "power_user": personas,
        "world_info_settings": {"world_info": books, **settings.world_info},
        "extension_settings": {"regex": scripts, "note": note},
        **{name: settings.carried[name] for name in CARRIED if name in settings.carried},
    }


def _unused(card_notes: list[Json], variables: Json) -> list[Notice]:
    """Global variables are not even carried, since people's scripts keep keys in them."""
    names = ", ".join(text(each.get("name")) for each in card_notes)
    notes = [Notice.of("moving-card-notes", names=names)] if card_notes else []
    return notes + ([Notice.of("moving-global-variables", count=len(variables))] if variables else [])


def _personas(body: Json, power: Json) -> list[Found]:
    backup = {name: power.get(name) for name in ("personas", "persona_descriptions", "default_persona")}
    if not backup["personas"] and (description := text(power.get("persona_description"))):
        # Someone who has only ever been themselves has no list.
        file = text(body.get("user_avatar")) or "user-default.png"
        details = {"description": description, "position": power.get("persona_description_position", 0)}
        backup |= {"personas": {file: text(body.get("username"))}, "persona_descriptions": {file: details}}
    return read_personas(backup).documents


def _scalars(values: Json) -> Json:
    return {name: value for name, value in values.items() if isinstance(value, str | int | float) and value != ""}
