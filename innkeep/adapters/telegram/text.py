"""Styled text as plain text with entities, which no stray mark can make Telegram refuse."""

import re
from collections.abc import Sequence
from typing import Any

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Style, Text

ENTITIES = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.STRIKE: "strikethrough",
    Style.SPOILER: "spoiler",
    Style.CODE: "code",
    Style.BLOCK: "pre",
}
TYPED_MARKS = {"italic": "*", "bold": "**", "strikethrough": "~~", "spoiler": "||"}
MOST_ENTITIES = 95  # Telegram silently ignores those past a hundred; the name and the note need a few.
MENTION = re.compile(r"(?<![\w/])@(?=\w|$)")  # Telegram notifies @someone even where no entity says so.
COMMAND = re.compile(r"/[a-z]+")


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _spelled(text: Text) -> tuple[str, list[tuple[str, int, int]]]:
    pieces, spans, offset = [], [], 0
    for run in text:
        # In code nothing is a mention, and what is copied from it must stay as it is.
        piece = run.text if run.style & (Style.CODE | Style.BLOCK) else MENTION.sub("@\u2060", run.text)
        size = _units(piece)
        if not (run.style is Style.CODE and COMMAND.fullmatch(piece)):  # Left plain, a command can be tapped.
            spans += [(ENTITIES[style], offset, size) for style in run.style]
        pieces.append(piece)
        offset += size
    return "".join(pieces), spans


def render(text: Text) -> dict[str, Any]:
    """The `text` and `entities` of a call."""
    plain, spans = _spelled(text)
    return {"text": plain, "entities": [MessageEntity(type=kind, offset=at, length=size) for kind, at, size in spans]}


def measure(text: Text, limit: int) -> int:
    plain, spans = _spelled(text)
    return max(_units(plain), len(spans) * limit // MOST_ENTITIES)


def typed_markup(text: str, entities: Sequence[MessageEntity]) -> str:
    """What a player typed, with the marks that Telegram's apps turn into formatting put back."""
    marks = []
    for entity in entities:
        if mark := TYPED_MARKS.get(entity.type):
            marks += [
                (entity.offset, 1, -entity.length, mark),
                (entity.offset + entity.length, 0, -entity.offset, mark),
            ]
    wide, pieces, at = text.encode("utf-16-le"), [], 0
    for offset, _, _, mark in sorted(marks):
        pieces += [wide[at * 2 : offset * 2], mark.encode("utf-16-le")]
        at = offset
    return b"".join([*pieces, wide[at * 2 :]]).decode("utf-16-le", errors="replace")


def keyboard(rows: Sequence[Sequence[Button]]) -> InlineKeyboardMarkup | None:
    keys = [[InlineKeyboardButton(text=button.label, callback_data=button.action) for button in row] for row in rows]
    return InlineKeyboardMarkup(inline_keyboard=[row for row in keys if row]) if any(keys) else None
