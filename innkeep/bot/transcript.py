"""A chat as one web page that needs nothing else. Whatever the story says stays text."""

import base64
from collections.abc import Mapping
from datetime import UTC, datetime
from html import escape

from innkeep.adapters.markup import Run, Style, parse
from innkeep.bot.locales import words
from innkeep.core.formats.chatlog import ChatLog, LoggedMessage
from innkeep.priority import politely

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
TAGS = {
    Style.BOLD: "strong",
    Style.ITALIC: "em",
    Style.STRIKE: "s",
    Style.SPOILER: "mark",
    Style.CODE: "code",
    Style.BLOCK: "code",
}
STYLES = """
:root { color-scheme: light dark; font: 17px/1.55 Georgia, serif }
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, time, small, summary { font-family: system-ui, sans-serif }
h2 { display: inline; font-size: 1rem; margin-right: .5rem }
time, small, summary { font-size: .8rem; opacity: .7 }
article { margin: 1.5rem 0; padding-left: 3.75rem; min-height: 3rem; position: relative }
article::before { content: ""; position: absolute; left: 0; width: 3rem; height: 3rem; border-radius: 50%;
  background: #8883 center / cover }
p { margin: .25rem 0; white-space: pre-wrap; overflow-wrap: anywhere }
details p, .hidden { opacity: .65 }
.player h2 { color: #3b82c4 }
.narrator p { font-style: italic }
mark { color: inherit; background: currentColor } mark:hover, mark:active { background: #8883 }
"""


def transcript(title: str, log: ChatLog, portraits: Mapping[str, bytes]) -> bytes:
    """`portraits` are PNGs, by the avatar that a character's messages name."""
    faces = {avatar: f"face{number}" for number, avatar in enumerate(portraits)}
    pictures = [
        f".{faces[avatar]}::before {{ background-image: url(data:image/png;base64,{base64.b64encode(png).decode()}) }}"
        for avatar, png in portraits.items()
    ]
    page = [
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{escape(title)}</title>\n<style>{STYLES}{' '.join(pictures)}</style>\n<h1>{escape(title)}</h1>",
        *(_article(message, faces) for message in politely(log.messages)),
    ]
    return "\n".join(page).encode()


def _article(message: LoggedMessage, faces: Mapping[str, str]) -> str:
    shown = message.swipes[message.chosen]
    role = "player" if message.is_user else "narrator" if message.is_narrator else faces.get(message.avatar, "")
    sent = datetime.fromtimestamp(shown.sent_at or 0, UTC).astimezone()
    parts = [f'<h2>{escape(message.name)}</h2> <time datetime="{sent.isoformat()}">{sent:%Y-%m-%d %H:%M}</time>']
    if message.hidden:
        parts.append(f" <small>{escape(words('chat-transcript-hidden'))}</small>")
    if shown.reasoning:
        parts.append(_folded(words("chat-transcript-reasoning"), shown.reasoning))
    parts.append(_paragraph(shown.text))
    if others := [swipe.text for swipe in message.swipes if swipe is not shown]:
        parts.append(_folded(words("chat-transcript-swipes", count=len(others)), *others))
    return f'<article class="{role}{" hidden" * message.hidden}">{"".join(parts)}</article>'


def _folded(label: str, *texts: str) -> str:
    return f"<details><summary>{escape(label)}</summary>{'<hr>'.join(map(_paragraph, texts))}</details>"


def _paragraph(text: str) -> str:
    return f'<p dir="auto">{"".join(map(_run, parse(text)))}</p>'


def _run(run: Run) -> str:
    html = escape(run.text, quote=False)
    for style, tag in TAGS.items() if run.style else ():
        html = f"<{tag}>{html}</{tag}>" if style in run.style else html
    return html
