"""Reading a card from its file."""

from dataclasses import dataclass, field
from typing import Any

from innkeep.core.formats import png
from innkeep.core.formats.cards import Card, card_fields, card_view
from innkeep.core.formats.decoding import read_json
from innkeep.errors import UserError

V1_FIELDS = {"description", "personality", "scenario", "first_mes", "mes_example"}
PHOTO_SIGNATURES = (b"\xff\xd8\xff", b"RIFF", b"GIF8")


@dataclass(frozen=True)
class CardFile:
    card: Card
    body: dict[str, Any]
    image: bytes | None = field(default=None, repr=False)
    avatar: bytes | None = field(default=None, repr=False)


def read_card(data: bytes) -> CardFile:
    """Read a card, whatever its file is called. Slow for images: call it off the event loop."""
    image = avatar = None
    if data.startswith(png.SIGNATURE):
        image = data
        data, avatar = png.read_png(image)
    elif data.startswith(PHOTO_SIGNATURES):
        raise UserError("file-photo")
    elif b"{" not in data[:1024]:
        raise UserError("file-not-a-card")
    body = read_json(data)
    if not isinstance(body, dict) or not _is_card(body):
        raise UserError("file-json-without-card")
    return CardFile(card_view(body), body, image, avatar)


def _is_card(body: dict[str, Any]) -> bool:
    if str(body.get("spec")).startswith("chara_card_"):
        return True
    fields = card_fields(body)
    return "entries" not in fields and not V1_FIELDS.isdisjoint(fields)
