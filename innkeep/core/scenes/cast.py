"""A chat's characters."""

from dataclasses import dataclass

from innkeep.core.formats.cards import Card, card_view
from innkeep.core.formats.presets import Preset
from innkeep.core.library.assets import card_presets
from innkeep.core.lore.book import Book
from innkeep.core.store.tables import CastMember, Document, Json


@dataclass(frozen=True)
class Character:
    """A card, compiled."""

    card: Card
    book: Book
    presets: dict[str, Preset]


def compile_character(body: Json) -> Character:
    card = card_view(body)
    book = Book(card.character_book.entries, card.character_book.name or f"{card.name}'s Lorebook")
    return Character(card, book, {name: Preset.model_validate(each) for name, each in card_presets(body).items()})


@dataclass(frozen=True)
class Actor:
    document: Document
    character: Character
    member: CastMember
    muted: bool = False

    @property
    def name(self) -> str:
        return self.character.card.name

    @property
    def seat(self) -> int:
        return self.member.seat

    @property
    def talkativeness(self) -> float:
        return min(max(self.character.card.extensions.talkativeness, 0), 1)
