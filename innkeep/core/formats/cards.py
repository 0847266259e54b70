"""Character cards, V1 to V3, as JSON or PNG."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, ValidationError

from innkeep.core.formats import png
from innkeep.core.formats.lenient import Keywords, Prose, Texts, View, bad_field, read_json
from innkeep.core.formats.lorebooks import CharacterBook
from innkeep.errors import UserError

V1_FIELDS = {"description", "personality", "scenario", "first_mes", "mes_example"}
PHOTO_SIGNATURES = (b"\xff\xd8\xff", b"RIFF", b"GIF8")


class Card(View):
    name: Prose = Field(min_length=1)
    description: Prose = ""
    personality: Prose = ""
    scenario: Prose = ""
    first_mes: Prose = ""
    mes_example: Prose = ""
    system_prompt: Prose = ""
    post_history_instructions: Prose = ""
    alternate_greetings: Texts = ()
    creator: Prose = ""
    creator_notes: Prose = ""
    tags: Keywords = ()
    character_book: CharacterBook = CharacterBook()

    @property
    def greetings(self) -> list[str]:
        return [text for text in (self.first_mes, *self.alternate_greetings) if text]


@dataclass(frozen=True)
class CardFile:
    card: Card
    body: dict[str, Any]
    image: bytes | None = field(default=None, repr=False)
    avatar: bytes | None = field(default=None, repr=False)


def card_view(body: dict[str, Any]) -> Card:
    """V2 and V3 nest the fields under `data`, and may repeat stale copies beside it."""
    try:
        return Card.model_validate(_fields(body))
    except ValidationError as error:
        raise bad_field(error) from None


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


def _fields(body: dict[str, Any]) -> dict[str, Any]:
    return body["data"] if isinstance(body.get("data"), dict) else body


def _is_card(body: dict[str, Any]) -> bool:
    if str(body.get("spec")).startswith("chara_card_"):
        return True
    fields = _fields(body)
    return "entries" not in fields and not V1_FIELDS.isdisjoint(fields)
