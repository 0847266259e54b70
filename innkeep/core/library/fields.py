"""The fields that people edit from chat: where each lies in its document, and how it reads and is written as text."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import dig, texts
from innkeep.core.formats.lorebooks import IN_EXTENSIONS, Logic
from innkeep.core.library.patches import Path
from innkeep.core.store.tables import Json
from innkeep.errors import UserError

NEXT_GREETING = "<NEXT>"
COMMAS = ",，、\n"  # Chinese has two of its own.
PATTERN = r"/(?:\\.|[^\\/\n])+/[a-z]*"


@dataclass(frozen=True)
class Text:
    path: Path
    default: Any = ""

    def show(self, value: Any) -> str:
        return str(value)

    def parse(self, text: str) -> Any:
        return text

    def read(self, holder: Json) -> str:
        value = dig(holder, self.path)
        return self.show(self.default if value is None else value).replace("\r", "").strip()

    def write(self, holder: Json, text: str) -> None:
        """Text that comes back as it was shown changes nothing, not even the line ends."""
        if text != self.read(holder):
            put(holder, self.path, self.parse(text))


class Keywords(Text):
    def show(self, value: Any) -> str:
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    def parse(self, text: str, whole: Collection[str] = ()) -> list[str]:
        """Commas part them, except within a /pattern/ or one of `whole`."""
        unbroken = "|".join([*map(re.escape, sorted(whole, key=len, reverse=True)), PATTERN])
        found = re.findall(rf" *((?:{unbroken})(?= *(?:[{COMMAS}]|$))|[^{COMMAS}]+)", text)
        return [word.strip() for word in found if word.strip()]

    def write(self, holder: Json, text: str) -> None:
        """SillyTavern lets a key hold a Chinese comma, and a change to its neighbours must not break it up."""
        if text != self.read(holder):
            whole = [each for each in texts(dig(holder, self.path)) if "，" in each or "、" in each]
            put(holder, self.path, self.parse(text, whole))


class Greetings(Text):
    def show(self, value: Any) -> str:
        return f"\n{NEXT_GREETING}\n".join(map(str, value)) if isinstance(value, list) else str(value)

    def parse(self, text: str) -> list[str]:
        return [each.strip() for each in text.split(NEXT_GREETING) if each.strip()]


@dataclass(frozen=True)
class Number(Text):
    most: int = 10_000

    def show(self, value: Any) -> str:
        return str(int(value) if isinstance(value, bool) else value)

    def parse(self, text: str) -> int:
        if not re.fullmatch(r"\d{1,9}", text, re.ASCII) or int(text) > self.most:
            raise UserError("library-bad-number", text=text, most=self.most)
        return int(text)


@dataclass(frozen=True)
class NumberOrNone(Text):
    def parse(self, text: str) -> int | None:
        return Number(self.path).parse(text) if text else None


@dataclass(frozen=True)
class Chance(Number):
    """It counts only with the switch beside it on."""

    on_if_unsaid: bool = False

    def read(self, holder: Json) -> str:
        on = dig(holder, self._switch)
        return super().read(holder) if (self.on_if_unsaid if on is None else on) else self.show(self.default)

    def write(self, holder: Json, text: str) -> None:
        if text != self.read(holder):
            put(holder, self.path, self.parse(text))
            put(holder, self._switch, True)

    @property
    def _switch(self) -> Path:
        return (*self.path[:-1], "useProbability")


@dataclass(frozen=True)
class OneOf(Text):
    choices: Mapping[str, Any] = field(default_factory=dict)

    def show(self, value: Any) -> str:
        return next((word for word, meant in self.choices.items() if meant == value), str(value))

    def parse(self, text: str) -> Any:
        if (word := "-".join(text.lower().split())) not in self.choices:
            raise UserError("error-not-a-choice", text=text, choices=", ".join(self.choices))
        return self.choices[word]


@dataclass(frozen=True)
class SomeOf(Keywords):
    choices: Mapping[str, Any] = field(default_factory=dict)

    def parse(self, text: str, whole: Collection[str] = ()) -> list[str]:
        return [OneOf(self.path, choices=self.choices).parse(word) for word in super().parse(text)]


@dataclass(frozen=True)
class Sheet:
    """The fields of one sort of thing."""

    fields: Mapping[str, Text]
    holder: Callable[[Json], Json] = lambda node: node
    settle: Callable[[Json, Text], None] = lambda node, changed: None  # Brings what depends on a field into line.
    rare: Collection[str] = ()  # Few people change these, so they are offered apart.

    def is_plain(self, node: Json, name: str) -> bool:
        return self.read(node, name) == self.read({}, name)

    def read(self, node: Json, name: str) -> str:
        return self.fields[name].read(self.holder(node))

    def write(self, node: Json, name: str, text: str) -> None:
        before = self.read(node, name)
        self.fields[name].write(self.holder(node), text)
        if self.read(node, name) != before:
            self.settle(node, self.fields[name])


def put(holder: Json, path: Path, value: Any) -> None:
    for step in path[:-1]:
        if not isinstance(holder.get(step), dict):
            holder[step] = {}
        holder = holder[step]
    holder[path[-1]] = value


def _settle_card(card: Json, changed: Text) -> None:
    """V2 and V3 repeat some fields beside `data`, for older programs, which must not find the old text there."""
    if (copy := {"creator_notes": "creatorcomment"}.get(changed.path[0], changed.path[0])) in card and not changed.path[
        1:
    ]:
        card[copy] = dig(card_fields(card), changed.path)


def _settle_entry(entry: Json, changed: Text) -> None:
    """Secondary keys count only with their switch on, and a card holds the position twice."""
    if changed.path[-1] in ("keysecondary", "secondary_keys"):
        entry["selective"] = True
    elif changed.path == ("extensions", "position"):
        entry["position"] = "after_char" if dig(entry, changed.path) else "before_char"


class CardEntryPosition(OneOf):
    def read(self, holder: Json) -> str:
        value = dig(holder, self.path)
        return self.show(int(holder.get("position") != "before_char") if value is None else value)


YES_NO = {"yes": True, "no": False}
ROLES = {"system": 0, "user": 1, "assistant": 2}
NOTE_AND_DEPTH = {"above-note": 2, "below-note": 3, "at-depth": 4}
BY_EXAMPLES = {"above-examples": 5, "below-examples": 6}
LORE_POSITIONS = {"before-card": 0, "after-card": 1, **NOTE_AND_DEPTH, **BY_EXAMPLES, "outlet": 7}
TRIGGERS = {word: word for word in ("normal", "swipe", "continue", "impersonate")}
OR_AS_SET = {**YES_NO, "default": None}  # As `/lore settings` has it.
RARE_IN_ENTRY: dict[str, Text] = {
    "logic": OneOf(("selectiveLogic",), 0, {each.name.lower().replace("_", "-"): each.value for each in Logic}),
    "whole-words": OneOf(("matchWholeWords",), None, OR_AS_SET),
    "match-case": OneOf(("caseSensitive",), None, OR_AS_SET),
    "sticky": Number(("sticky",), 0),
    "cooldown": Number(("cooldown",), 0),
    "delay": Number(("delay",), 0),
    "group": Text(("group",)),
    "group-weight": Number(("groupWeight",), 100),
    "group-priority": OneOf(("groupOverride",), False, YES_NO),
    "exclude-recursion": OneOf(("excludeRecursion",), False, YES_NO),
    "prevent-recursion": OneOf(("preventRecursion",), False, YES_NO),
    "recursion-level": Number(("delayUntilRecursion",), 0),
    "scan-depth": NumberOrNone(("scanDepth",)),
    "outlet": Text(("outletName",)),
    "triggers": SomeOf(("triggers",), "", TRIGGERS),
    "filter-names": Keywords(("characterFilter", "names")),
    "filter-tags": Keywords(("characterFilter", "tags")),
    "filter-excludes": OneOf(("characterFilter", "isExclude"), False, YES_NO),
}

CARD = Sheet(
    {
        "description": Text(("description",)),
        "personality": Text(("personality",)),
        "scenario": Text(("scenario",)),
        "greeting": Text(("first_mes",)),
        "other-greetings": Greetings(("alternate_greetings",)),
        "examples": Text(("mes_example",)),
        "system": Text(("system_prompt",)),
        "post-history": Text(("post_history_instructions",)),
        "character-note": Text(("extensions", "depth_prompt", "prompt")),
        "creator": Text(("creator",)),
        "creator-notes": Text(("creator_notes",)),
        "tags": Keywords(("tags",)),
    },
    card_fields,
    _settle_card,
)
PERSONA = Sheet(
    {
        "description": Text(("description",)),
        "title": Text(("title",)),
        "position": OneOf(("position",), 0, {"in-prompt": 0, **NOTE_AND_DEPTH, "nowhere": 9}),
        "depth": Number(("depth",), 2),
        "role": OneOf(("role",), 0, ROLES),
    }
)
BOOK_ENTRY = Sheet(
    {
        "content": Text(("content",)),
        "title": Text(("comment",)),
        "keys": Keywords(("key",)),
        "secondary-keys": Keywords(("keysecondary",)),
        "enabled": OneOf(("disable",), False, {"yes": False, "no": True}),
        "constant": OneOf(("constant",), False, YES_NO),
        "order": Number(("order",), 100, 1_000_000),
        "position": OneOf(("position",), 0, LORE_POSITIONS),
        "depth": Number(("depth",), 4),
        "role": OneOf(("role",), 0, ROLES),
        "probability": Chance(("probability",), 100, 100),
        **RARE_IN_ENTRY,
    },
    settle=_settle_entry,
    rare=RARE_IN_ENTRY,
)
CARD_ENTRY = Sheet(
    {
        **BOOK_ENTRY.fields,
        "keys": Keywords(("keys",)),
        "secondary-keys": Keywords(("secondary_keys",)),
        "enabled": OneOf(("enabled",), False, YES_NO),
        "order": Number(("insertion_order",), 100, 1_000_000),
        "position": CardEntryPosition(("extensions", "position"), 0, LORE_POSITIONS),
        "depth": Number(("extensions", "depth"), 4),
        "role": OneOf(("extensions", "role"), 0, ROLES),
        "probability": Chance(("extensions", "probability"), 100, 100, on_if_unsaid=True),
        **{
            name: replace(each, path=("extensions", IN_EXTENSIONS[each.path[0]], *each.path[1:]))
            for name, each in RARE_IN_ENTRY.items()
        },
    },
    settle=_settle_entry,
    rare=RARE_IN_ENTRY,
)
