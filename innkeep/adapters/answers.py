"""Answering a command: text, buttons, files and forms. Answers are private wherever the platform allows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # From `pack_action`. Pressing the button runs that command as the one who pressed.


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    decorative: bool = False  # A picture that only illustrates the text. Where it cannot be shown, it is left out.


class Tone(Enum):
    NORMAL = auto()
    NOD = auto()  # Only says "heard you". It is shown just where a platform insists on an answer.
    PROBLEM = auto()  # Short enough for a pop-up, where a button has one.
    REFUSAL = auto()  # Like a problem, and better left unsaid than said in public.


@dataclass(frozen=True)
class Answer:
    text: str  # Markup.
    buttons: Sequence[Sequence[Button]] = ()  # Up to five rows of up to five.
    files: Sequence[File] = ()
    tone: Tone = Tone.NORMAL
    replaces: bool = False  # If a button on an answer led here, take that answer's place: a page, a confirmation.


@dataclass(frozen=True)
class Field:
    name: str  # The command's option that it fills.
    label: str
    value: str = ""
    required: bool = True
    long: bool = True


@dataclass(frozen=True)
class Form:
    """Up to five fields: a modal, or one question after another. Sending it runs `action` with what was entered."""

    title: str
    action: str
    fields: Sequence[Field]


class Responder(ABC):
    """The way back to whoever gave one command."""

    async def is_private(self) -> bool:
        """Whether nobody else will see the answer."""
        return True

    async def conceal(self) -> bool:
        """Take the command's own text out of the others' sight, if it was in it. False if it stays there."""
        return True

    async def show_progress(self, *, form_may_follow: bool) -> None:  # noqa: B027
        """Show that the command is being worked on. It is cancelled when that is over."""

    @abstractmethod
    async def answer(self, answer: Answer) -> None: ...

    @abstractmethod
    async def ask(self, form: Form) -> None:
        """Open a form. It must be the command's first and only answer."""
