"""What a feature or a plugin adds to a turn. A step returns what it has to give, and never edits the prompt."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from innkeep.core.formats.lorebooks import LoreEntry
from innkeep.core.llm.tools import Tool
from innkeep.core.prompt.scene import Injection, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.text.notices import Notice

if TYPE_CHECKING:
    from innkeep.core.tasks.moments import Moment


@dataclass(frozen=True)
class Contribution:
    """Its texts reach the model as they are: no macro in them runs."""

    injections: Sequence[Injection] = ()
    lore: Sequence[LoreEntry] = ()  # They fire like the entries of a book that is bound to the chat.
    tools: Sequence[Tool] = ()  # For the writer to call during the reply.
    notices: Sequence[Notice] = ()  # For the room, which is told each one once.
    value: object = None  # For the steps that read this one.

    def __post_init__(self) -> None:
        """A plugin's slip is caught here, in its own step, and not later in the prompt."""
        for given, kind in (
            (self.injections, Injection),
            (self.lore, LoreEntry),
            (self.tools, Tool),
            (self.notices, Notice),
        ):
            if not all(isinstance(each, kind) for each in given):
                raise TypeError(f"A contribution holds something that is no {kind.__name__}")
        if not all(isinstance(each.text, str) and isinstance(each.depth, int) for each in self.injections):
            raise TypeError("An injection needs a text and a whole depth")


class Step:
    name: str
    seconds: float = 30  # After which it is skipped.

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        """Asked on every turn, so it reads nothing but its arguments."""
        return True


class HistoryFilter(Step, ABC):
    """Changes what the prompt is made from, before lore is scanned and before any context step."""

    @abstractmethod
    async def filter(self, take: Take, scene: Scene) -> Scene: ...


class ContextStep(Step, ABC):
    """Works before the reply. It starts as soon as the steps that it reads have ended."""

    reads: Sequence[str] = ()
    follows_window: bool = False  # It runs again in a turn in which a block of history leaves the window.

    @abstractmethod
    async def contribute(self, moment: "Moment") -> Contribution | None: ...
