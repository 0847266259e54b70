"""Telling a player's own remarks from what their persona says and does."""

import re
from collections.abc import Sequence

WIDE = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}  # A Chinese keyboard types "((" as "（（".


def in_character(text: str, marks: Sequence[str]) -> str:
    """The text without its asides. A mark is one that begins an aside, or an opening and a closing one."""
    story = text
    for mark in filter(str.strip, [*marks, *(each.translate(WIDE) for each in marks)]):
        opening, *closing = mark.split(maxsplit=1)
        story = _without_brackets(story, opening, closing[0].strip()) if closing else _without_line_ends(story, opening)
    if story == text:
        return text
    return story.strip() if story.strip("*_|~ \n") else ""  # Italics around an aside go with it.


def _without_line_ends(text: str, mark: str) -> str:
    """It takes the rest of its line, or the whole message if it comes first. In "https://" it is no mark."""
    pattern = re.escape(mark) + (r"\b" if mark[-1].isalnum() else "")
    if re.match(rf"\s*{pattern}", text, re.IGNORECASE):
        return ""
    return re.sub(rf"\s{pattern}.*", "", text, flags=re.IGNORECASE)


def _without_brackets(text: str, opening: str, closing: str) -> str:
    """One that is never closed counts only at the very beginning, and a Russian "жаль(( " is a sad face."""
    start = re.escape(opening)
    aside = rf"(?: |(?<!\S)|(?!{start}{re.escape(opening[-1])}*\s)){start}.*?{re.escape(closing)}+"
    # Past the last closing mark there is nothing to find, and each opening one would search to the end.
    before, last, after = text.rpartition(closing)
    text = re.sub(aside, "", before + last, flags=re.DOTALL) + after
    return "" if text.lstrip().startswith(opening) else text
