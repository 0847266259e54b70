"""The fields of a character card, V1 to V3, that Innkeep plays."""

from typing import Any

from pydantic import Field, ValidationError, field_validator

from innkeep.core.formats.lenient import AnyRole, Keywords, Options, Prose, Texts, View, bad_field
from innkeep.core.formats.lorebooks import CharacterBook
from innkeep.core.formats.scripts import RegexScripts


class DepthPrompt(Options):
    prompt: Prose = ""
    depth: int = Field(4, ge=0)
    role: AnyRole = "system"


class CardExtensions(Options):
    depth_prompt: DepthPrompt = Field(default_factory=DepthPrompt)
    regex_scripts: RegexScripts = ()
    talkativeness: float = 0.5
    world: str = ""  # The name of the card's lorebook.


class Card(View):
    name: Prose = Field(min_length=1)
    nickname: Prose = ""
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
    character_version: Prose = ""
    tags: Keywords = ()
    character_book: CharacterBook = Field(default_factory=CharacterBook)
    extensions: CardExtensions = Field(default_factory=CardExtensions)

    @field_validator("extensions", mode="before")
    @classmethod
    def _only_an_object(cls, value: Any) -> Any:
        return value if isinstance(value, dict | CardExtensions) else {}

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
