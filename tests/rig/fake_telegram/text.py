"""Telegram's text rules: HTML parsing, entity bounds, trimming and lengths in UTF-16 units."""

import html
import re
from itertools import accumulate

from tests.rig.base import Json, Refusal, require

TAGS = dict(b="bold", strong="bold", i="italic", em="italic", u="underline", ins="underline", a="text_link")
TAGS |= {"s": "strikethrough", "strike": "strikethrough", "del": "strikethrough", "code": "code", "pre": "pre"}
TAGS |= {"span": "spoiler", "tg-spoiler": "spoiler", "blockquote": "blockquote", "tg-emoji": "", "tg-time": ""}
TOKEN = re.compile(
    r"""<(/?)([^\s<>]*)((?:"[^"]*"|'[^']*'|[^<>"'])*)>|&(?:lt|gt|amp|quot|#\d+|#x[\da-fA-F]+);|[^<&]+|."""
)


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def parse_html(source: str) -> tuple[str, list[Json]]:
    text, entities, stack = "", [], []
    for token in TOKEN.finditer(source):
        name, attrs, problem = (token[2] or "").lower(), token[3] or "", ""
        if token[2] is None:
            problem = "Unclosed start tag" if token[0] == "<" else ""
            text += html.unescape(token[0]) if token[0].startswith("&") else token[0]
        elif not token[1]:
            supported = name in TAGS and (name != "span" or "tg-spoiler" in attrs)
            problem = "" if supported else f'Unsupported start tag "{name}"'
            stack.append((name, attrs, units(text)))
        elif not stack or stack[-1][0] != name:
            problem = f'{"Unmatched" if stack else "Unexpected"} end tag "{name}"'
        else:
            _, attrs, start = stack.pop()
            link = re.search(r"""href=["']?([^"'\s]+)""", attrs)
            kind = "expandable_blockquote" if name == "blockquote" and "expandable" in attrs else TAGS[name]
            if kind and (link or name != "a"):
                extra = {"url": html.unescape(link[1])} if link else {}
                entities.append({"type": kind, "offset": start, "length": units(text) - start, **extra})
        if problem:
            offset = len(source[: token.start()].encode())
            raise Refusal("html", f"can't parse entities: {problem} at byte offset {offset}")
    require(not stack, "html", f"can't parse entities: Can't find end tag for start tag {[s[0] for s in stack]}")
    return text, entities


def formatted(params: Json, key: str = "text") -> Json:
    """The `key` ("text" or "caption") of a call and its entities, as Telegram would store them."""
    entities_key, most = ("entities", 4096) if key == "text" else ("caption_entities", 1024)
    text, entities, mode = str(params.get(key) or ""), params.get(entities_key) or [], params.get("parse_mode")
    if mode:
        require(mode.upper() == "HTML", "unmodelled", f"the rig does not model parse_mode {mode}")
        text, entities = parse_html(text)
    edges = set(accumulate(map(units, text), initial=0)) if entities else set()
    for entity in entities:
        inside = entity["length"] >= 0 and {entity["offset"], entity["offset"] + entity["length"]} <= edges
        require(inside, "entity_bounds", "can't parse entities: an entity leaves the text or splits a character")
    shift, text = units(text) - units(text.lstrip()), text.strip()
    require(units(text) <= most, f"{key}_length", f"message {'caption ' * (key == 'caption')}is too long")
    spans = [(e, max(e["offset"] - shift, 0), min(e["offset"] + e["length"] - shift, units(text))) for e in entities]
    entities = [e | {"offset": start, "length": end - start} for e, start, end in spans if end > start]
    return {k: v for k, v in ((key, text), (entities_key, sorted(entities, key=lambda e: e["offset"]))) if v}


def keyboard(params: Json) -> Json:
    rows = (params.get("reply_markup") or {}).get("inline_keyboard") or []
    for button in (button for row in rows for button in row):
        acts = button["text"] and button.keys() - {"text", "style", "icon_custom_emoji_id"}
        require(acts, "keyboard", "text buttons are not allowed in an inline keyboard")
        require(1 <= len(button.get("callback_data", "-").encode()) <= 64, "callback_data", "BUTTON_DATA_INVALID")
    return {"reply_markup": {"inline_keyboard": rows}} if any(rows) else {}
