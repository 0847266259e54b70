"""Everything that a chat is prompted with, apart from its story."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from innkeep.core.chats.settings import ChatSettings, in_force
from innkeep.core.chats.snapshots import marked
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.formats.cards import Card
from innkeep.core.formats.lorebooks import LoreSettings
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.templates import Templates
from innkeep.core.library.bindings import Scope
from innkeep.core.library.books import stands_in_for_own
from innkeep.core.library.builtin import built_in_preset, built_in_templates
from innkeep.core.llm.backend import Facts
from innkeep.core.lore.book import Book
from innkeep.core.prompt.scene import Member, Scene
from innkeep.core.scenes.cast import Actor
from innkeep.core.store.tables import Chat, Document, Json, Kind

NOBODY = Persona(name="User")
NO_MODEL = Facts("", 8192)  # For a scene that is only filtered, and never sent.


class Worn(NamedTuple):
    persona: Persona
    document_id: int | None = None
    away: bool = False


@dataclass(frozen=True)
class Setup:
    chat: Chat
    settings: ChatSettings
    metadata: ChatMetadata
    lore_settings: LoreSettings
    cast: Sequence[Actor]
    players: Mapping[str, Worn]  # By person.
    bound: Sequence[tuple[Scope, Document]]
    compiled: Mapping[int, Any]  # Each bound document's, by its id.
    space_settings: Mapping[str, Json]

    def actor(self, card_id: int | None) -> Actor | None:
        return next((actor for actor in self.cast if actor.document.id == card_id), None)

    def viewpoint(self, actor: Actor, reader: str | None = None) -> Viewpoint:
        return Viewpoint.of(actor.member, witnesses=self.settings.together.witnesses, reader=reader)

    def to_store(self, state: Json, before: Json, viewpoint: Viewpoint = ALOUD, context: int | None = None) -> Json:
        """A message's snapshot, marked with whose it is wherever that can matter."""
        sharers = [actor.seat for actor in self.cast if self.viewpoint(actor) == ALOUD]
        alone = len(self.cast) == len(sharers) == 1 and self.chat.seats is None
        return state if alone else marked(state, before, viewpoint, sharers, context)

    def scene(self, speaker: Actor | None, person: str | None, facts: Facts = NO_MODEL) -> Scene:
        """The scene in which `speaker` answers `person`, with no history yet. Where either is unknown, any will do."""
        speaker = speaker or next(iter(self.cast), None)
        card_id = speaker.document.id if speaker else None
        worn = self.players.get(person or "") or next(iter(self.players.values()), Worn(NOBODY))
        chosen = in_force(self.bound, self.settings, card_id)
        views = {
            kind: self.compiled[document.id]
            for kind, document in chosen.documents.items()
            if document.id in self.compiled
        }
        carried = speaker.character.presets.get(chosen.card_preset) if speaker else None
        preset = carried or views.get(Kind.PRESET) or built_in_preset()
        space_books, chat_books, persona_books, books = self._stacked(Kind.LOREBOOK, worn.document_id, card_id)
        in_use = [each for scope, each in self.bound if scope.holder_id in (None, card_id, worn.document_id)]
        scene = Scene(
            card=speaker.character.card if speaker else Card(name=self.chat.title or "?"),
            books=_with_own_book(speaker, books, in_use),
            persona=worn.persona,
            preset=preset,
            history=(),
            context=facts.context,
            sysprompt=views.get(Kind.SYSPROMPT),
            reasoning=views.get(Kind.REASONING),
            system_prompt=self.settings.system_prompt,
            examples=self.settings.examples,
            metadata=self.metadata,
            players=[each.persona for each in self.players.values() if not each.away],
            absent=[each.persona.name for each in self.players.values() if each.away and each is not worn],
            cast=[Member(actor.character.card, actor.muted) for actor in self.cast],
            group=self.settings.together,
            scripts=[script for stack in self._stacked(Kind.REGEX, worn.document_id, card_id) for script in stack],
            space_books=space_books,
            chat_books=chat_books,
            persona_books=persona_books,
            lore_settings=self.lore_settings,
            count=facts.count_tokens,
            model=facts.model,
            chat_id=self.chat.id,
        )
        return replace(scene, templates=_templates(views, facts, text_preset=not preset.prompts))

    def books(self, speaker: Actor | None = None, person: str | None = None) -> list[Book]:
        """The lorebooks in play when `speaker` answers `person` or, with no speaker, at any time."""
        pairs = [(speaker, person)] if speaker else itertools.product(self.cast, self.players or [None])
        scenes = itertools.starmap(self.scene, pairs)
        stacks = (stack for s in scenes for stack in (s.books, s.chat_books, s.persona_books, s.space_books))
        return list({book.name: book for stack in stacks for book in stack}.values())

    def _stacked(self, kind: Kind, persona_id: int | None, card_id: int | None) -> list[list[Any]]:
        """What is bound to the space, the chat, the persona and the card. One bound twice counts at its first."""
        places = [(None, None), (self.chat.id, None), (None, persona_id), (None, card_id)]
        stacks: list[list[Any]] = [[] for _ in places]
        seen = set()
        for stack, place in zip(stacks, places, strict=True):
            for scope, document in self.bound:
                if document.kind is kind and (scope.chat_id, scope.holder_id) == place and document.id not in seen:
                    seen.add(document.id)
                    stack.append(self.compiled[document.id])
        return stacks


def _with_own_book(speaker: Actor | None, bound: list[Book], in_use: list[Document]) -> list[Book]:
    """SillyTavern copies a card's book out to a file and plays that, so where the file is in use it is the newer."""
    if speaker is None:
        return bound
    own = speaker.character
    return bound if any(stands_in_for_own(each, own.card) for each in in_use) else [own.book, *bound]


def _templates(views: Mapping[Kind, Any], facts: Facts, *, text_preset: bool) -> Templates | None:
    """None for chat completion, which is also the safer where nothing tells the model's template."""
    known = Kind.INSTRUCT in views or Kind.CONTEXT in views or facts.template
    if not (facts.text_mode and (facts.prefers_text or (text_preset and known))):
        return None
    detected = built_in_templates(facts.template or ("chatml" if Kind.INSTRUCT in views else ""))
    return Templates(views.get(Kind.CONTEXT, detected.context), views.get(Kind.INSTRUCT, detected.instruct))
