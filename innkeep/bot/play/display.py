"""What a character's message looks like on screen. Displays change that, and never the story."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from innkeep.adapters.answers import Button
from innkeep.bot.play.extras import Extra
from innkeep.core.chats.language import model_language
from innkeep.core.llm.queue import Ticket
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Message
from innkeep.core.tasks.running import guarded
from innkeep.core.tasks.steps import Step
from innkeep.core.text.languages import Language
from innkeep.core.text.notices import Notice


@dataclass
class Showing:
    setup: Setup
    message: Message
    source: str  # What the display scripts made of it, with any HTML.
    text: str
    language: Language
    note: str = ""  # Small print.
    buttons: list[Button] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.setup.chat.space, self.setup.chat.id, self.message.person)


class Display(Step, ABC):
    """Runs whenever a finished reply or a greeting is put on screen: a swipe that is browsed to and an edit too."""

    @abstractmethod
    async def display(self, showing: Showing) -> None:
        """The text waits for this. What it need not wait for is added as an `Extra`."""


async def compose(scenes: Scenes, displays: Sequence[Display], setup: Setup, message: Message, depth: int) -> Showing:
    """`depth` counts the messages after it."""
    sieve = await scenes.sieve(setup, message)
    source, text = await sieve.rendered(message.text, depth=depth)
    showing = Showing(setup, message, source, text, model_language(setup.chat), notices=sieve.filters.notices)
    for each in displays:
        await guarded(each, functools.partial(each.display, showing), showing.notices)
    return showing
