"""`{{macros}}` in cards, lore, presets and messages."""

import re
from collections.abc import Mapping

MACRO = re.compile(r"\{\{\s*(\w+)\s*\}\}|<(user|bot|char)>", re.IGNORECASE)


def expand(text: str, values: Mapping[str, str]) -> str:
    """Replace each macro whose lower-case name is in `values`. Unknown ones stay as text."""

    def value(match: re.Match[str]) -> str:
        name = match[1].lower() if match[1] else "user" if match[2].lower() == "user" else "char"
        return values.get(name, match[0])

    return MACRO.sub(value, text) if "{{" in text or "<" in text else text
