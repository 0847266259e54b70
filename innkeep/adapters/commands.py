"""The shapes of commands, from which each platform builds its menus; and commands packed into buttons."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from urllib.parse import parse_qsl, urlencode

MAX_ACTION_BYTES = 64  # Telegram's limit, the tightest.


class OptionKind(Enum):
    TEXT = auto()
    NUMBER = auto()
    FILE = auto()
    MENTION = auto()


@dataclass(frozen=True)
class OptionShape:
    name: str
    description: str
    kind: OptionKind
    required: bool
    choices: tuple[str, ...] = ()
    suggests: bool = False


@dataclass(frozen=True)
class CommandShape:
    name: str  # One word, or a group and a word: "card import".
    description: str
    options: tuple[OptionShape, ...] = ()
    menu_label: str = ""  # If set, the command is also in each message's context menu.
    secret: bool = False  # What is typed after it is for the bot alone.


@dataclass(frozen=True)
class Menu:
    commands: tuple[CommandShape, ...]
    groups: dict[str, str]  # Their descriptions, by name.


@dataclass(frozen=True)
class Choice:
    label: str
    value: str  # Short enough for a button.
    spelled: str = ""  # What a person would type instead, if that differs.


@dataclass(frozen=True)
class Attachment:
    """A file that someone has offered. Nothing is downloaded until `read` is called."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]] = field(repr=False)


@dataclass(frozen=True)
class Mention:
    """A person, or a group of them such as a role."""

    id: str
    name: str


Value = str | int | Attachment | Mention


def pack_action(command: str, **values: str | int) -> str:
    """A command with its values, short enough for a button. It needs no memory, so buttons outlive a restart."""
    action = f"{command}?{urlencode(values, safe='#:')}" if values else command
    if len(action.encode()) > MAX_ACTION_BYTES:
        raise ValueError(f"The values of a button for {command!r} are too long")
    return action


def unpack_action(action: str) -> tuple[str, dict[str, Value]]:
    command, _, query = action.partition("?")
    return command, dict(parse_qsl(query))
