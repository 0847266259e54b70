"""The pictures that a card has or links to, and the ways in which a text calls for one."""

import base64
import html
import json
import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import mapping, objects, text
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

SUFFIXES = ("png", "jpg", "jpeg", "webp", "gif", "avif")
PORTRAIT = "ccdefault:"  # It is shown as the avatar.
LINK = re.compile(r"""https?://[^\s"'<>()\\]++""")
INLINE = re.compile(r"data:image/\w+;base64,(.*)", re.DOTALL)
CALL = re.compile(
    r"""!\[(?P<alt>[^\[\]\n]{0,300})\]\(\s*+<?(?P<markdown>[^\s()<>]++)[^()\n]{0,300}\)"""
    r"""|\{\{(?:img|image|asset|emotion)::(?P<macro>[^{}\n]{1,300})\}\}"""  # RisuAI's.
    r"""|<img(?:\b[^<>]{0,1000}?\ssrc)?=(?:"(?P<double>[^"<>]++)"|'(?P<single>[^'<>]++)'|(?P<bare>[^\s"'<>]++))"""
    r"""[^<>]{0,1000}>""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Gallery:
    named: Mapping[str, str]  # Where each picture is: in the card's archive, in the address itself, or on the web.
    links: frozenset[str]  # Every link that the card spells out.

    @classmethod
    def of(cls, body: Json) -> Self:
        named = {text(name): text(uri).strip() for name, uri, *kind in _assets(body) if _is_picture(text(uri), kind)}
        links = LINK.findall(json.dumps(body, ensure_ascii=False))
        return cls(named, frozenset(map(html.unescape, links)))

    def find(self, called: str) -> str | None:
        """Where the picture is. A link that the card does not hold is the model's, and could carry the story away."""
        if INLINE.match(called) or html.unescape(called) in self.links:
            return html.unescape(called)
        wanted = {called.casefold(), called.rpartition(".")[0].casefold()} - {""}
        return next((uri for name, uri in self.named.items() if name.casefold() in wanted or uri == called), None)

    def called_for(self, source: str) -> list[str]:
        return [*dict.fromkeys(filter(None, (self.find(_called(call)) for call in CALL.finditer(source))))]

    def without_calls(self, shown: str, uris: Container[str | None]) -> str:
        """Each call for one of those pictures gives way to its caption, if it has one."""
        return CALL.sub(
            lambda call: (call["alt"] or "") if self.find(_called(call)) in uris else call[0], shown
        ).strip()


def unshown_assets(body: Json) -> list[Notice]:
    """The remark, if there is cause for one, on a card's sounds, videos and fonts."""
    count = sum(not _is_picture(text(uri), kind) and uri != PORTRAIT for _, uri, *kind in _assets(body))
    return [Notice.of("file-assets-kept", count=count)] if count else []


def inline_picture(uri: str) -> bytes | None:
    """None if it is no data: address."""
    try:
        return base64.b64decode(found[1] + "==") if (found := INLINE.match(uri)) else None
    except ValueError:
        raise UserError("file-broken-picture") from None


def _called(call: re.Match[str]) -> str:
    return next(filter(None, call.group("markdown", "macro", "double", "single", "bare"))).strip()


def _assets(body: Json) -> list[list[object]]:
    """Each one's name, address and, if it is stated, kind."""
    fields = card_fields(body)
    risu = mapping(mapping(fields.get("extensions")).get("risuai"))
    assets = [[each.get("name"), each.get("uri"), each.get("ext")] for each in objects(fields.get("assets"))]
    return [*assets, *_rows(risu.get("emotions")), *_rows(risu.get("additionalAssets"))]


def _rows(value: object) -> list[list[object]]:
    return [row for row in value if isinstance(row, list) and len(row) > 1] if isinstance(value, list) else []


def _is_picture(uri: str, stated: list[object]) -> bool:
    """`stated` is its extension or, from RisuAI, its file's name."""
    kind = text(next(iter(stated), "")).lower()
    return bool(uri) and uri != PORTRAIT and (PurePosixPath(kind).suffix[1:] or kind) in (*SUFFIXES, "", "unknown")
