"""Personas: who a player is in the story."""

from innkeep.core.formats.lenient import Prose, View


class Persona(View):
    name: Prose
    description: Prose = ""
