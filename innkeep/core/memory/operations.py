"""The changes that memory's entries hold. A node is named by its id, or by the id of any of its names."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from innkeep.core.memory.graph import Source
from innkeep.core.store.tables import Json
from innkeep.core.store.tables.memory import Origin

Needs = tuple[tuple[str, ...], ...]
"""The names that the model took from memory and not from the messages. Each group must still lead to one node."""


class _Operation(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Write(_Operation):
    """Makes a node, or changes the one that has that name."""

    op: Literal["write"] = "write"
    id: str
    type: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    fields: dict[str, str] = Field(default_factory=dict)  # A plain default would be deep-copied for each.
    additions: dict[str, str] = Field(default_factory=dict)  # These join what the column says already.
    needs: Needs = ()


class Link(_Operation):
    op: Literal["link"] = "link"
    source: str
    relation: str
    target: str
    ended: bool = False
    needs: Needs = ()


class Rollup(_Operation):
    """A summary. It counts only for those who know all of its children, and only while they say what they said."""

    op: Literal["rollup"] = "rollup"
    id: str
    type: str
    title: str = ""
    fields: dict[str, str]
    level: int
    children: dict[str, str] = Field(min_length=1)  # Their digests, by id.


class Correction(_Operation):
    """What a player has said of a node. It applies whenever that node exists, and beats whatever is extracted."""

    op: Literal["correct"] = "correct"
    id: str
    type: str
    creates: bool = False
    title: str | None = None
    aliases: tuple[str, ...] | None = None
    fields: dict[str, str] = {}
    releases: bool = False  # Its columns are left to extraction again.
    pinned: bool | None = None
    forgets_up_to: int | None = None  # A depth.


Operation = Annotated[Write | Link | Rollup | Correction, Field(discriminator="op")]
_OPERATIONS = TypeAdapter(list[Operation], config=ConfigDict(defer_build=True))


class Entry(NamedTuple):
    id: int
    origin: Origin
    source: Source
    operations: Sequence[Operation]


def load_operations(spelled: str) -> list[Operation]:
    return _OPERATIONS.validate_json(spelled)


def dump_operations(operations: Sequence[Operation]) -> list[Json]:
    return [{"op": each.op} | each.model_dump(mode="json", exclude_defaults=True) for each in operations]
