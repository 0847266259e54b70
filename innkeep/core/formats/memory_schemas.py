"""The kinds of node that a memory graph has, in Luker's spelling."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, StringConstraints, ValidationError

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.lenient import Keywords, Options, Prose, View, bad_field
from innkeep.core.formats.loose import at, mapping
from innkeep.core.store.kinds import Json, Kind
from innkeep.errors import UserError

FORMAT = "luker-memory-graph-schema"
MOST_TYPES, MOST_COLUMNS = 40, 40
ALIASES, STATUS, SUMMARY = "aliases", "status", "summary"
GROWING = ("traits", "identity", "inventory", "resources")  # Unless a type says which of its columns grow.

Word = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f|\[\]]{1,60}$")]


class Compression(Options):
    mode: str = "none"
    threshold: int = Field(7, ge=2)
    fan_in: int = Field(6, ge=2, le=50, alias="fanIn")
    deepest: int = Field(10, ge=1, alias="maxDepth")
    keep_recent: int = Field(2, ge=0, alias="keepRecentLeaves")
    instruction: Prose = Field("", alias="summarizeInstruction")

    @property
    def on(self) -> bool:
        return self.mode.lower() not in ("", "none", "off")


class NodeType(View):
    id: Word
    label: Prose = ""
    table_name: Word | Annotated[str, Field(max_length=0)] = Field("", alias="tableName")
    columns: tuple[Word, ...] = Field(alias="tableColumns", min_length=1, max_length=MOST_COLUMNS)
    required: Keywords = Field((), alias="requiredColumns")
    keys: Keywords = Field((), alias="primaryKeyColumns")
    growing: Keywords = Field(GROWING, alias="growingColumns")
    choices: dict[str, Keywords] = Field({}, alias="columnChoices")
    hints: dict[str, Prose] = Field({}, alias="columnHints")
    hint: Prose = Field("", alias="extractHint")
    instructions: Prose = Field("", alias="extractionInstructions")
    core: bool = Field(False, alias="alwaysInject")
    every_batch: bool = Field(False, alias="forceUpdate")
    compression: Compression = Field(default_factory=Compression)

    @property
    def name(self) -> str:
        return self.label or self.id

    @property
    def table(self) -> str:
        return self.table_name or f"{self.id}_table"

    @cached_property
    def key(self) -> str | None:
        """The column that names a node. Without one, each node is a new one."""
        return next((each for each in (*self.keys, "title", "name") if each in self.columns and each != ALIASES), None)

    @property
    def has_aliases(self) -> bool:
        return bool(self.key) and ALIASES in self.columns

    @cached_property
    def fields(self) -> tuple[str, ...]:
        """The columns that are no names."""
        names = (self.key, ALIASES) if self.key else ()
        return tuple(each for each in dict.fromkeys(self.columns) if each not in names)

    @property
    def main(self) -> str | None:
        """The column for a text that says all."""
        return SUMMARY if SUMMARY in self.fields else next((each for each in self.fields if each != STATUS), None)


class Schema(View):
    types: tuple[NodeType, ...] = Field(alias="schema", min_length=1, max_length=MOST_TYPES)

    @cached_property
    def by_id(self) -> dict[str, NodeType]:
        return {each.id: each for each in self.types}


def schema_view(body: Json) -> Schema:
    """Raises UserError, naming what is wrong."""
    try:
        schema = Schema.model_validate(body)
    except ValidationError as error:
        raise bad_field(error) from None
    if twice := [name for name, count in Counter(each.id for each in schema.types).items() if count > 1]:
        raise UserError("memory-type-twice", name=twice[0])
    return schema


def schema_body(types: list[Any]) -> Json:
    return {"type": FORMAT, "version": 1, "schema": types}


def carried_schema(card: Json) -> Json | None:
    types = at(card_fields(card), "extensions", "memory_graph", "schemaOverride")
    return schema_body(types) if isinstance(types, list) and types else None


def read_schema(value: Any, stem: str) -> Contents | None:
    """Luker writes a bare list of types too."""
    if isinstance(value, list) and any("tableColumns" in mapping(each) for each in value):
        value = schema_body(value)
    if mapping(value).get("type") != FORMAT:
        return None
    schema_view(value)
    return Contents("json", [Found(Kind.SCHEMA, stem, value)])
