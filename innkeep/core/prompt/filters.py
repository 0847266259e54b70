"""Rewriting one message outside a prompt: once as it arrives, and whenever it is shown."""

from innkeep.core.formats.scripts import Placement
from innkeep.core.prompt.scene import Scene
from innkeep.core.store.tables import Json
from innkeep.core.text.notices import Notice


class Filters:
    """It reads the scene's card, persona, preset, scripts, metadata and state; `history` may be empty."""

    def __init__(self, scene: Scene) -> None:
        self.notices: list[Notice] = []
        self.state: Json = scene.state  # With the variables that arriving text has set.
        self.runs_scripts = False  # If so, call it in a thread: a script may take its whole time limit.

    def arriving(self, text: str, placement: Placement, *, edited: bool = False) -> str:
        """What to store of a new message."""
        return text

    def shown(self, text: str, placement: Placement = Placement.MODEL, depth: int = 0) -> str:
        """What to show of a stored or streaming message."""
        return text
