"""The fields of a character card, V1 to V3, that Innkeep plays."""

from typing import Any

from pydantic import Field, ValidationError

from innkeep.core.formats.lenient import Keywords, Prose, Texts, View, bad_field
from innkeep.core.formats.lorebooks import CharacterBook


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


def card_view(body: dict[str, Any]) -> Card:
    """V2 and V3 nest the fields under `data`, and may repeat stale copies beside it."""
    try:
        return Card.model_validate(card_fields(body))
    except ValidationError as error:
        raise bad_field(error) from None


def card_fields(body: dict[str, Any]) -> dict[str, Any]:
    return body["data"] if isinstance(body.get("data"), dict) else body
