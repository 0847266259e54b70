"""Styled text, names and buttons in Discord's spelling."""

import re
from collections.abc import Sequence

import discord

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Run, Style, Text

MARKS = {Style.SPOILER: "||", Style.STRIKE: "~~", Style.BOLD: "**", Style.ITALIC: "*"}
INVISIBLE = "\u200b"
LINE = re.compile(r"\S(?:[^\n]*\S)?")
SPECIAL = re.compile(
    r"(?P<url>https?://[^\s*|`<>\[\]]+)|[\\*_~|`]|(?<=\])\(|<(?=[@#])|^(?P<indent>[ \t]*)(?P<list>[-+#])", re.MULTILINE
)
FORBIDDEN_IN_NAMES = re.compile(r"(c)(?=lyde)|(d)(?=iscord)|^(e)(?=veryone$)|^(h)(?=ere$)|(`)(?=``)", re.IGNORECASE)


def render(text: Text) -> str:
    out: list[str] = []
    for piece in map(_run, text):
        # Marks that touch, as in *a***b**, would be read as others.
        out += [INVISIBLE, piece] if out and out[-1][-1] in "*~|`" and piece[0] in "*~|`" else [piece]
    return "".join(out)


def _run(run: Run) -> str:
    if run.style is Style.BLOCK:
        return "```\n" + run.text.replace("``", f"`{INVISIBLE}`") + "\n```"
    if run.style is Style.CODE:
        return f"`{run.text}`"
    text = SPECIAL.sub(_escape, run.text)
    if not run.style:
        return text
    marks = [mark for style, mark in MARKS.items() if style & run.style]
    return LINE.sub(lambda line: "".join([*marks, line[0], *reversed(marks)]), text)


def _escape(match: re.Match[str]) -> str:
    """Keeps a dialogue dash from becoming a bullet, and a masked link or mention from becoming live."""
    return match["url"] or (f"{match['indent']}\\{match['list']}" if match["list"] else f"\\{match[0]}")


def webhook_name(name: str) -> str:
    """The nearest name that Discord lets a webhook speak under."""
    name = FORBIDDEN_IN_NAMES.sub(lambda match: match[0] + "\u200d", " ".join(name.split()))[:80]
    return name if len(name) > 1 else f"{name}\u2800"


def buttons(rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        for button in row:
            view.add_item(discord.ui.Button(label=button.label[:80], custom_id=button.action, row=number))
    view.stop()  # So that discord.py does not keep it: presses come back as plain interactions.
    return view
