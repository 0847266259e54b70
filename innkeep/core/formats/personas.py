"""Personas: who a player is in the story."""

from enum import IntEnum

from pydantic import Field

from innkeep.core.formats.lenient import AnyRole, Options, Prose


class PersonaPosition(IntEnum):
    IN_PROMPT = 0
    ABOVE_NOTE = 2
    BELOW_NOTE = 3
    AT_DEPTH = 4
    NOWHERE = 9


class Persona(Options):
    name: Prose
    description: Prose = ""
    position: PersonaPosition = PersonaPosition.IN_PROMPT
    depth: int = Field(2, ge=0)
    role: AnyRole = "system"
    lorebook: str = ""
    title: str = ""
