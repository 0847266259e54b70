"""What a file holds. These are plain values, so that a worker process can hand them back."""

from dataclasses import dataclass, field
from enum import StrEnum

from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice


@dataclass(frozen=True)
class Found:
    """A document in a file, in SillyTavern's spelling."""

    kind: Kind
    name: str
    body: Json = field(repr=False)
    image: bytes | None = field(default=None, repr=False)  # A PNG that holds no card.
    avatar: bytes | None = field(default=None, repr=False)
    source: Json = field(default_factory=dict)
    assets: bytes | None = field(default=None, repr=False)  # A zip of a card's other pictures and sounds.
    own_name: str | None = None  # As written inside the file, where it is.
    counts: dict[str, int] = field(default_factory=dict)


class Holds(StrEnum):
    DOCUMENTS = "documents"
    CHAT = "chat"
    BACKUP = "backup"


@dataclass(frozen=True)
class Contents:
    format: str
    documents: list[Found] = field(default_factory=list)
    repairs: list[Notice] = field(default_factory=list)
    unused: list[Notice] = field(default_factory=list)  # What will not run here.
    holds: Holds = Holds.DOCUMENTS


@dataclass(frozen=True)
class Stored:
    """A document on its way out."""

    kind: Kind
    name: str
    body: Json = field(repr=False)
    image: bytes | None = field(default=None, repr=False)
    source: Json = field(default_factory=dict)
    assets: bytes | None = field(default=None, repr=False)
    edited: bool = False


@dataclass(frozen=True)
class Written:
    suffix: str
    data: bytes = field(repr=False)
