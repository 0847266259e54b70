"""Rewriting one message outside a prompt: once as it arrives, and whenever it is shown."""

import functools

from innkeep.core.formats.scripts import Placement
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.scene import Scene
from innkeep.core.prompt.scripts import Use, scripts_of
from innkeep.core.store.tables import Json
from innkeep.core.text.html import html_to_text
from innkeep.core.text.macros import has_macros
from innkeep.core.text.notices import Notice, distinct
from innkeep.core.text.regexes import SECONDS_IN_ALL


class Filters:
    """It reads the scene's card, persona, preset, scripts, metadata and state; `history` may be empty."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._notices = scene, list[Notice]()
        self.state: Json = scene.state  # With the variables that arriving text has set.
        scripts = scripts_of(scene)
        # If so, call it in a thread: a script may take its whole time limit.
        self.runs_scripts = bool(scripts[Use.ARRIVAL] or scripts[Use.DISPLAY])

    @property
    def notices(self) -> list[Notice]:
        return distinct(self._notices)

    @functools.cached_property
    def _environment(self) -> Environment:
        """Most text meets no script and holds no macro, and so never needs it."""
        environment = Environment(self._scene)
        self._before, self._notices = environment.variables(), environment.notices
        return environment

    def arriving(self, text: str, placement: Placement, *, edited: bool = False) -> str:
        """What to store of a new message. Its macros run now, so that a roll is rolled once."""
        if not (self.runs_scripts or has_macros(text)):
            return text
        environment = self._environment
        text = self._run(text, Use.EDIT if edited else Use.ARRIVAL, placement)
        text = text if placement is Placement.REASONING else environment.expand(text)
        if (variables := environment.variables()) != self._before:
            self.state = self.state | variables
        return text

    def greeting(self, text: str) -> str:
        """What to store of a card's greeting. `state` then holds the story's first variables."""
        greeting = self.arriving(text, Placement.MODEL)
        self.state = self.state | self._environment.variables()
        return greeting

    def shown(self, text: str, placement: Placement = Placement.MODEL, depth: int = 0) -> str:
        """What to show of a stored or streaming message. It changes no variable."""
        return html_to_text(self.marked_up(text, placement, depth))

    def marked_up(self, text: str, placement: Placement, depth: int) -> str:
        """As `shown`, with its HTML still in it."""
        if not self.runs_scripts:
            return text
        with self._environment.macros.rehearsal():
            return self._run(text, Use.DISPLAY, placement, depth)

    def _run(self, text: str, use: Use, placement: Placement, depth: int | None = None) -> str:
        environment = self._environment
        if environment.regexes.seconds_left > 0:  # A stream is shown many times, and each has the whole allowance.
            environment.regexes.seconds_left = SECONDS_IN_ALL
        environment.macros.renew()
        return environment.scripts.run(text, use, placement, depth)
