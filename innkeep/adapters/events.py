"""What people do, free of any SDK. Other bots, and this one's own echoes, never get this far."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from innkeep.adapters.answers import Responder
from innkeep.adapters.commands import Attachment, Mention, Value
from innkeep.adapters.media import Enclosures
from innkeep.adapters.room import Room


@dataclass(frozen=True)
class Person:
    id: str  # "platform:ID"
    name: str
    groups: frozenset[str] = frozenset()  # Their roles here and now, as "platform:role:ID".
    locale: str = ""


@dataclass(frozen=True)
class Said:
    """A message. The same one may come twice. Its text is empty only if something is enclosed, or it has documents."""

    room: Room
    person: Person
    post_id: str
    text: str = field(repr=False)
    responder: Responder
    target: str | None = None  # The post that it replies to.
    calls_bot: bool = False  # It mentions the bot.
    only_text: bool = False  # It is known to hold no file, sticker or poll.
    enclosed: Enclosures = field(default_factory=Enclosures)
    documents: tuple[Attachment, ...] = ()  # Files of data, which are no part of what is said.


@dataclass(frozen=True)
class Proxied:
    """A proxy has posted someone's message again under another name, and deletes theirs. It does not say whose."""

    room: Room
    post_id: str
    name: str
    text: str = field(repr=False)
    enclosed: Enclosures = field(default_factory=Enclosures)


@dataclass(frozen=True)
class Typing:
    """Someone has begun to type, or is still at it. It holds for `seconds`, or until their message comes."""

    room: Room
    person: Person
    seconds: float


@dataclass(frozen=True)
class Edited:
    """The text may be what it was before."""

    room: Room
    person: Person | None  # None for a proxy's copy, which the proxy lets only its sender change.
    post_id: str
    text: str = field(repr=False)


@dataclass(frozen=True)
class Deleted:
    room: Room
    post_id: str


@dataclass(frozen=True)
class Admitted:
    """The bot has been added to a room, or its rights there have changed."""

    room: Room


@dataclass(frozen=True)
class Moved:
    """A space and its only room have new keys, as when a Telegram group becomes a supergroup."""

    old: Room
    new: Room


@dataclass(frozen=True)
class Command:
    """A slash command, typed command, button, arrow, context menu or filled form. Trust none of its values."""

    room: Room
    person: Person
    name: str
    responder: Responder
    values: Mapping[str, Value] = field(default_factory=dict, repr=False)
    line: str = field(default="", repr=False)  # If it was typed: what follows its name.
    attachment: Attachment | None = None  # If it was typed: the file that came with it.
    target: str | None = None  # The post that it replies to or was chosen on.
    target_author: Mention | None = None
    id: str | None = None  # The same if it is delivered again.


Event = Said | Proxied | Typing | Edited | Deleted | Admitted | Moved | Command
