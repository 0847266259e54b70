"""Whose each table's rows are. Export and erasure both go by this, and a test fails for a table that is not here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from sqlalchemy import ColumnElement, Table, Text, cast, or_, select

from innkeep.core.chats.anchors import anchored_tables
from innkeep.core.library.keeping import CARD_SPACE
from innkeep.core.store.tables import Base, Document


class Fate(Enum):
    """What becomes of a table's rows in a shared space when a person is erased. A space's rows all go with it."""

    DELETED = auto()  # Those that name them.
    UNSIGNED = auto()  # Those that name them stay, without the name.
    STORY = auto()  # `stories.py` sees to it.
    WORKED_OUT = auto()  # It goes if it was made after they first spoke.
    QUOTA = auto()  # Deleted once its day is over, or else erasing would lift a quota.
    SPACES = auto()  # It is the space's, and names nobody.
    BLOB = auto()  # It goes with the last document that uses it.
    NOBODYS = auto()  # It is in no space, and holds nothing that anyone wrote.


@dataclass(frozen=True)
class Holding:
    fate: Fate
    who: str = ""  # The column that names a person.
    blank: Mapping[str, str] = field(default_factory=dict)  # What unsigning writes.
    withheld: Collection[str] = ()  # Columns that may hold other people's things, which an export leaves out.


HOLDINGS = {
    "audit": Holding(Fate.UNSIGNED, "person", {"person": "", "name": "?"}, ["subject"]),
    "bindings": Holding(Fate.SPACES),
    "blobs": Holding(Fate.BLOB),
    "blocks": Holding(Fate.UNSIGNED, "subject", {"name": "?"}),  # The id stays, or erasing would lift the block.
    "bookmarks": Holding(Fate.SPACES),
    "cast_members": Holding(Fate.SPACES),
    "chats": Holding(Fate.SPACES),
    "conversations": Holding(Fate.DELETED, "person", withheld=["seed"]),
    "default_personas": Holding(Fate.DELETED, "person"),
    "derived": Holding(Fate.STORY),
    "documents": Holding(Fate.SPACES),
    "editions": Holding(Fate.SPACES),
    "entries": Holding(Fate.SPACES),
    "erasures": Holding(Fate.NOBODYS),
    "grants": Holding(Fate.UNSIGNED, "subject", {"name": "?"}),
    "jobs": Holding(Fate.NOBODYS),
    "leases": Holding(Fate.SPACES),
    "memory_rebuilds": Holding(Fate.DELETED, "person"),
    "messages": Holding(Fate.STORY, "person", withheld=["state"]),
    "open_rooms": Holding(Fate.SPACES),
    "originals": Holding(Fate.SPACES),
    "players": Holding(Fate.DELETED, "person"),
    "posts": Holding(Fate.STORY),
    "processes": Holding(Fate.NOBODYS),
    "proposals": Holding(Fate.DELETED, "person", withheld=["change"]),
    "revisions": Holding(Fate.UNSIGNED, "author", {"author": "", "author_name": "?"}, ["patch", "inverse"]),
    "seen_events": Holding(Fate.NOBODYS),
    "settings": Holding(Fate.SPACES),
    "spending": Holding(Fate.QUOTA, "person"),
    "whispers": Holding(Fate.STORY, "person"),
}


def holdings() -> list[tuple[Table, Holding]]:
    return [(table, HOLDINGS.get(table.name) or _by_shape(table)) for table in Base.metadata.sorted_tables]


def _by_shape(table: Table) -> Holding:
    """An anchored table needs no entry, and a plugin's cannot have one."""
    who = "person" if "person" in table.columns else ""
    if any(table is each.__table__ for each in anchored_tables()):
        return Holding(Fate.WORKED_OUT, who)
    return Holding(Fate.DELETED if who else Fate.SPACES, who)


def within(table: Table, spaces: Collection[str]) -> ColumnElement[bool] | None:
    """The rows that belong to those spaces, by a column or by what they hang on. None if no row can."""
    if table is Document.__table__:
        cards = table.alias()
        worn = select(CARD_SPACE + cast(cards.c.id, Text)).where(cards.c.space.in_(spaces))
        return or_(table.c.space.in_(spaces), table.c.space.in_(worn))
    if "space" in table.columns:
        return table.c.space.in_(spaces)
    for key in sorted(table.foreign_keys, key=lambda key: key.parent.name != "chat_id"):
        hangs = key.ondelete == "CASCADE" and not key.parent.nullable
        if hangs and (above := within(key.column.table, spaces)) is not None:
            return key.parent.in_(select(key.column).where(above))
    return None
