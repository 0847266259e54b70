"""A chat's characters, and which of them replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from innkeep.core.formats.cards import Card, card_view
from innkeep.core.formats.presets import Preset
from innkeep.core.library.assets import card_presets
from innkeep.core.lore.book import Book
from innkeep.core.store.tables import Document, Json, Role
from innkeep.errors import UserError

UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # A name runs into the next word.
SHORTEST_PART = 3  # Of a name: "Old Tobin" answers to "Tobin", but "Jo of the Hill" not to "of".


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
    muted: bool = False

    @property
    def name(self) -> str:
        return self.character.card.name


def next_speaker(cast: Sequence[Actor], role: Role | None, text: str, last_speaker_id: int | None) -> Actor:
    """Whoever the last message names first, or else the next in the list after the one who spoke last."""
    if not cast:
        raise UserError("turn-no-cast")
    after = next((seat + 1 for seat, actor in enumerate(cast) if actor.document.id == last_speaker_id), 0)
    waiting = [actor for actor in (*cast[after:], *cast[:after]) if not actor.muted] or [cast[0]]
    others = [each for each in waiting if role is not Role.CHARACTER or each.document.id != last_speaker_id]
    named = [(place, actor) for actor in others if (place := _mention(actor.name, text))]
    return min(named, key=lambda pair: pair[0])[1] if named else waiting[0]


def _mention(name: str, text: str) -> tuple[int, int] | None:
    """Where the name, or a capitalised part of it, first comes. At one place, the longer match is the better."""
    parts = [
        name,
        *(part for part in name.split() if len(part) >= SHORTEST_PART and part != "The" and not part.islower()),
    ]
    edge = "{}" if UNSPACED.search(name) else r"(?<!\w){}(?!\w)"
    found = re.search("|".join(edge.format(re.escape(part.casefold())) for part in parts), text.casefold())
    return (found.start(), -len(found[0])) if found else None
