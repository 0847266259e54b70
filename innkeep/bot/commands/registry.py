"""Declaring a command. Its options are its function's parameters; its descriptions are in `command.ftl`."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Attachment, Choice, CommandShape, Mention, Menu, OptionKind, OptionShape
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Outcome, Viewer
from innkeep.bot.locales import english, words
from innkeep.errors import UserError

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Outcome]])
KINDS = {
    int: OptionKind.NUMBER,
    int | None: OptionKind.NUMBER,
    Attachment: OptionKind.FILE,
    Mention: OptionKind.MENTION,
}
FIRST = ("start", "list", "show", "search", "use", "import", "new", "add", "edit")
LAST = ("export", "rename", "copy", "delete", "history", "diff", "rollback", "share", "unshare")
LONGEST_DESCRIPTION, LONGEST_LABEL, MOST_CHOICES = 100, 32, 25  # Discord's limits.
HIDDEN = object()  # In `Annotated`: the option is filled by buttons only.


@dataclass(frozen=True, eq=False)
class Among:
    """In `Annotated`: like `Literal`, for choices that a table lists."""

    choices: Iterable[str]


class Finder(ABC):
    """In `Annotated`: the option names something that exists, and the command gets that thing."""

    @abstractmethod
    async def find(self, viewer: Viewer, text: str) -> object | None: ...

    @abstractmethod
    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]: ...

    @abstractmethod
    def missing(self, text: str) -> UserError: ...

    async def meant(self, viewer: Viewer, text: str) -> object | None:
        """As `find`, once the text is known to be this option's and not the beginning of the next."""
        return await self.find(viewer, text)

    async def not_found(self, viewer: Viewer, text: str) -> UserError:
        """As `missing`, for a finder that looks further to say something more useful."""
        return self.missing(text)


@dataclass(frozen=True)
class Option:
    name: str
    kind: OptionKind
    required: bool
    choices: tuple[str, ...]
    finder: Finder | None
    hidden: bool

    @property
    def is_free_text(self) -> bool:
        return self.kind is OptionKind.TEXT and not (self.finder or self.choices)


@dataclass(frozen=True)
class Declaration:
    name: str
    level: Level
    run: Callable[..., Awaitable[Outcome]]
    options: tuple[Option, ...]
    listed: bool  # Otherwise only buttons run it.
    in_message_menu: bool
    takes_line: bool  # It gets what is typed after its group's name, unless that names another member.
    key: str  # Of its descriptions.
    secret: bool

    @property
    def opens_forms(self) -> bool:
        """Unless its function's return type rules that out."""
        return inspect.signature(self.run).return_annotation not in (Answer, Answer | None, None)

    @property
    def needs_a_button(self) -> bool:
        """Someone who types "/retry" or "/forget" means something else, and is not to be asked for its options."""
        return not self.listed and any(option.required for option in self.options)

    def describe(self, option: Option) -> str:
        try:
            return _described(f"{self.key}.{option.name}")
        except LookupError:
            return _described(f"command-any.{option.name}")

    def shape(self) -> CommandShape:
        options = [self._option_shape(option) for option in self.options if not option.hidden]
        label = _described(f"{self.key}.menu", LONGEST_LABEL) if self.in_message_menu else ""
        return CommandShape(self.name, _described(self.key), tuple(options), label, self.secret)

    def _option_shape(self, option: Option) -> OptionShape:
        """Choices that are too many for a menu are suggested as one types."""
        choices = option.choices if len(option.choices) <= MOST_CHOICES else ()
        suggests = option.finder is not None or choices != option.choices
        return OptionShape(option.name, self.describe(option), option.kind, option.required, choices, suggests)


COMMANDS: dict[str, Declaration] = {}


def command(
    name: str,
    level: Level = Level.PLAYER,
    *,
    listed: bool = True,
    in_message_menu: bool = False,
    takes_line: bool = False,
    key: str = "",
    secret: bool = False,
) -> Callable[[Handler], Handler]:
    def declare(run: Handler) -> Handler:
        assert name not in COMMANDS, f"/{name} is declared twice"
        _, *parameters = inspect.signature(run).parameters.values()
        described = key or "command-" + name.replace(" ", "-")
        options = tuple(map(_option, parameters))
        COMMANDS[name] = Declaration(name, level, run, options, listed, in_message_menu, takes_line, described, secret)
        return run

    return declare


def listed() -> list[Declaration]:
    """The commands that people are shown: a group's everyday members first, and its housekeeping last."""

    def rank(declared: Declaration) -> int:
        word = declared.name.partition(" ")[2]
        return FIRST.index(word) - len(FIRST) if word in FIRST else LAST.index(word) + 1 if word in LAST else 0

    return sorted((each for each in COMMANDS.values() if each.listed), key=rank)


def menu() -> Menu:
    shapes = tuple(declared.shape() for declared in listed())
    groups = dict.fromkeys(shape.name.split()[0] for shape in shapes if " " in shape.name)
    return Menu(shapes, {group: _described(f"command-{group}") for group in groups})


def _described(key: str, limit: int = LONGEST_DESCRIPTION) -> str:
    """One overlong translation in a plugin would have a platform refuse the whole menu."""
    text = words(key)
    return text if len(text) <= limit else english(key)


def _option(parameter: inspect.Parameter) -> Option:
    kind: Any = parameter.annotation
    if get_origin(kind) in (Union, UnionType):
        kind = next(each for each in get_args(kind) if each is not NoneType)
    kind, *marks = get_args(kind) if get_origin(kind) is Annotated else [kind]
    among = tuple(choice for mark in marks if isinstance(mark, Among) for choice in mark.choices)
    return Option(
        parameter.name,
        KINDS.get(kind, OptionKind.TEXT),
        required=parameter.default is inspect.Parameter.empty,
        choices=get_args(kind) if get_origin(kind) is Literal else among,
        finder=next((mark for mark in marks if isinstance(mark, Finder)), None),
        hidden=HIDDEN in marks,
    )
