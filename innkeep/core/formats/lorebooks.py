"""Lorebook entries, under the names that SillyTavern's World Info gives their fields."""

from enum import IntEnum
from typing import Any

from pydantic import Field, field_validator

from innkeep.core.formats.lenient import Keywords, View


class Position(IntEnum):
    BEFORE_CHARACTER = 0
    AFTER_CHARACTER = 1
    ABOVE_NOTE = 2
    BELOW_NOTE = 3
    AT_DEPTH = 4
    ABOVE_EXAMPLES = 5
    BELOW_EXAMPLES = 6
    OUTLET = 7


class Logic(IntEnum):
    """What an entry asks of its secondary keys."""

    AND_ANY = 0
    NOT_ALL = 1
    NOT_ANY = 2
    AND_ALL = 3


class LoreEntry(View):
    keys: Keywords = Field((), alias="key")
    secondary_keys: Keywords = Field((), alias="keysecondary")
    content: str = ""
    disabled: bool = Field(False, alias="disable")
    constant: bool = False
    selective: bool = False
    logic: Logic = Field(Logic.AND_ANY, alias="selectiveLogic")
    order: float = 100
    position: Position = Position.BEFORE_CHARACTER
    depth: int = 4
    role: int = 0
    case_sensitive: bool = Field(False, alias="caseSensitive")
    match_whole_words: bool = Field(True, alias="matchWholeWords")
    exclude_recursion: bool = Field(False, alias="excludeRecursion")
    prevent_recursion: bool = Field(False, alias="preventRecursion")


class CharacterBook(View):
    """The book inside a card, which spells the same entries differently."""

    entries: tuple[LoreEntry, ...] = ()

    @field_validator("entries", mode="before")
    @classmethod
    def _respell(cls, entries: Any) -> Any:
        entries = list(entries.values()) if isinstance(entries, dict) else entries
        return [_as_world_info(entry) for entry in entries] if isinstance(entries, list) else entries


def _as_world_info(entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    extensions = entry["extensions"] if isinstance(entry.get("extensions"), dict) else {}
    position = extensions.get("position")
    return extensions | {
        "key": entry.get("keys"),
        "keysecondary": entry.get("secondary_keys"),
        "content": entry.get("content"),
        "disable": not entry.get("enabled"),
        "constant": entry.get("constant"),
        "selective": entry.get("selective"),
        "order": entry.get("insertion_order"),
        "position": int(entry.get("position") != "before_char") if position is None else position,
    }
