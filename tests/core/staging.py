"""Scenes for the prompt builder's tests."""

import itertools

from innkeep.core.formats.cards import card_view
from innkeep.core.formats.lorebooks import WorldInfo
from innkeep.core.formats.personas import Persona
from innkeep.core.library.builtin import built_in_preset
from innkeep.core.lore.book import Book
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Line, Scene
from innkeep.core.store.tables import Role
from tests.samples import card_json

STABLE = built_in_preset()
EXACT = STABLE.model_copy(update={"layout": "exact"})


def character(name="Mira", **fields):
    return card_view(card_json(name, **fields))


def lines(*texts):
    """Ann and Mira in turn, ending with Ann."""
    speakers = itertools.cycle([(Role.PLAYER, "Ann"), (Role.CHARACTER, "Mira")][:: 1 if len(texts) % 2 else -1])
    return [Line(depth, *next(speakers), text) for depth, text in enumerate(texts)]


def lorebook(*entries, name="World"):
    return Book(WorldInfo.model_validate({"entries": list(entries)}).entries, name)


def scene(*texts, lore=(), **fields):
    usual = {"card": character(), "persona": Persona(name="Ann"), "preset": STABLE, "context": 4096}
    return Scene(**usual | {"books": [lorebook(*lore)], "history": lines(*texts)} | fields)


def prompt(*texts, **fields):
    return build_prompt(scene(*texts, **fields))


def whole(built):
    return built.request.text or "\n".join(message.content for message in built.request.messages)


def noticed(built):
    return [notice.key for notice in built.notices]
