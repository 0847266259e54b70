"""Lorebooks, under the names that SillyTavern's World Info gives their fields."""

import functools
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from pydantic import Field, OnErrorOmit, field_validator
from pydantic.alias_generators import to_snake

from innkeep.core.formats.lenient import AnyRole, Keywords, Options, View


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


class Strategy(IntEnum):
    """Whose entries come first when the budget is short."""

    EVENLY = 0
    CHARACTER_FIRST = 1
    SPACE_FIRST = 2


class LoreSettings(Options):
    """The defaults are those of a fresh SillyTavern."""

    depth: int = Field(2, alias="world_info_depth", ge=0)
    min_activations: int = Field(0, alias="world_info_min_activations")
    min_activations_depth: int = Field(0, alias="world_info_min_activations_depth_max")
    budget: float = Field(25, alias="world_info_budget")  # Per cent of the context.
    budget_cap: int = Field(0, alias="world_info_budget_cap")
    include_names: bool = Field(True, alias="world_info_include_names")
    recursive: bool = Field(True, alias="world_info_recursive")
    max_steps: int = Field(0, alias="world_info_max_recursion_steps")
    case_sensitive: bool = Field(False, alias="world_info_case_sensitive")
    match_whole_words: bool = Field(True, alias="world_info_match_whole_words")
    group_scoring: bool = Field(False, alias="world_info_use_group_scoring")
    strategy: Strategy = Field(Strategy.CHARACTER_FIRST, alias="world_info_character_strategy")


class CharacterFilter(Options):
    exclude: bool = Field(False, alias="isExclude")
    names: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    def admits(self, name: str, tags: Sequence[str]) -> bool:
        if self.names and (name in self.names) == self.exclude:
            return False
        return not (self.tags and tags) or bool(set(self.tags) & set(tags)) != self.exclude


class LoreEntry(Options):
    """A field that is None follows the `LoreSettings`."""

    uid: str = ""
    comment: str = ""
    keys: Keywords = Field((), alias="key")
    secondary_keys: Keywords = Field((), alias="keysecondary")
    content: str = ""
    disabled: bool = Field(False, alias="disable")
    constant: bool = False
    selective: bool = False
    logic: Logic = Field(Logic.AND_ANY, alias="selectiveLogic")
    order: float = 100
    position: Position = Position.BEFORE_CHARACTER
    depth: int = Field(4, ge=0)
    role: AnyRole = "system"
    outlet: str = Field("", alias="outletName")
    scan_depth: int | None = Field(None, alias="scanDepth")
    case_sensitive: bool | None = Field(None, alias="caseSensitive")
    match_whole_words: bool | None = Field(None, alias="matchWholeWords")
    exclude_recursion: bool = Field(False, alias="excludeRecursion")
    prevent_recursion: bool = Field(False, alias="preventRecursion")
    recursion_level: int = Field(0, alias="delayUntilRecursion")
    ignore_budget: bool = Field(False, alias="ignoreBudget")
    probability: float = 100
    use_probability: bool = Field(False, alias="useProbability")
    group: str = ""
    group_override: bool = Field(False, alias="groupOverride")
    group_weight: float = Field(100, alias="groupWeight", ge=0)
    group_scoring: bool | None = Field(None, alias="useGroupScoring")
    sticky: int = 0
    cooldown: int = 0
    delay: int = 0
    triggers: tuple[str, ...] = ()
    character_filter: CharacterFilter | None = Field(None, alias="characterFilter")
    match_persona: bool = Field(False, alias="matchPersonaDescription")
    match_description: bool = Field(False, alias="matchCharacterDescription")
    match_personality: bool = Field(False, alias="matchCharacterPersonality")
    match_depth_prompt: bool = Field(False, alias="matchCharacterDepthPrompt")
    match_scenario: bool = Field(False, alias="matchScenario")
    match_creator_notes: bool = Field(False, alias="matchCreatorNotes")

    @functools.cached_property
    def matched_fields(self) -> list[str]:
        """The fields of the card and the persona that are scanned for this entry, beside the messages."""
        names = ("persona", "description", "personality", "depth_prompt", "scenario", "creator_notes")
        return [name for name in names if getattr(self, f"match_{name}")]

    @property
    def title(self) -> str:
        return self.comment.strip() or ", ".join(self.keys[:3]) or f"#{self.uid}"


class WorldInfo(View):
    name: str = ""
    entries: tuple[OnErrorOmit[LoreEntry], ...] = ()

    @field_validator("entries", mode="before")
    @classmethod
    def _in_order(cls, entries: Any) -> Any:
        entries = dict(enumerate(entries)) if isinstance(entries, list) else entries
        if not isinstance(entries, dict):
            return entries
        return [{"uid": key} | entry for key, entry in _by_number(entries) if isinstance(entry, dict)]


class CharacterBook(View):
    """The book inside a card, which spells the same entries differently."""

    name: str = ""
    entries: tuple[LoreEntry, ...] = ()

    @field_validator("entries", mode="before")
    @classmethod
    def _respell(cls, entries: Any) -> Any:
        entries = list(entries.values()) if isinstance(entries, dict) else entries
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            return entries
        respelled = [as_world_info(entry, index) for index, entry in enumerate(entries)]
        return sorted(respelled, key=lambda entry: _number(entry["uid"]))


def _number(key: Any) -> float:
    """JavaScript lists an object's numeric keys in ascending order, and the others after them."""
    return int(text) if (text := str(key)).isdecimal() and len(text) < 11 else float("inf")


def _by_number(entries: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return sorted(entries.items(), key=lambda item: _number(item[0]))


_NAMES = (field.alias or name for name, field in LoreEntry.model_fields.items())
IN_EXTENSIONS = {name: name if name in ("selectiveLogic", "useProbability") else to_snake(name) for name in _NAMES}


def as_world_info(entry: dict[str, Any], index: int) -> dict[str, Any]:
    """An entry of a card's book, spelled as World Info spells it."""
    extensions = entry["extensions"] if isinstance(entry.get("extensions"), dict) else {}
    defaults = {"position": int(entry.get("position") != "before_char"), "useProbability": True}
    extended = {name: extensions[key] for name, key in IN_EXTENSIONS.items() if extensions.get(key) is not None}
    specified = {
        "uid": index if entry.get("id") is None else entry["id"],
        "comment": entry.get("comment") or entry.get("name"),
        "key": entry.get("keys"),
        "keysecondary": entry.get("secondary_keys"),
        "content": entry.get("content"),
        "disable": not entry.get("enabled"),
        "constant": entry.get("constant"),
        "selective": entry.get("selective"),
        "order": entry.get("insertion_order"),
    }
    return defaults | extended | specified
