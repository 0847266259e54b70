"""A chat's memory as a file. It is a graph that Luker reads, with the entries beside it for an exact return."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from innkeep.core.chats.chats import Chats
from innkeep.core.formats.decoding import check_nesting, read_json, write_json
from innkeep.core.formats.lenient import bad_field
from innkeep.core.formats.loose import mapping
from innkeep.core.formats.memory_schemas import Schema, read_schema
from innkeep.core.library.documents import Library
from innkeep.core.memory.corrections import replace_memory
from innkeep.core.memory.graph import Graph, Source
from innkeep.core.memory.ledger import Graphs, audience
from innkeep.core.memory.luker import MOST_NODES, entries_of, read_store, write_store
from innkeep.core.memory.operations import Correction, Entry, Operation, Rollup, dump_operations
from innkeep.core.memory.outline import Outline, outline
from innkeep.core.memory.schemas import schema_in_force
from innkeep.core.memory.tally import Tally
from innkeep.core.scenes.loading import load_setup
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Json
from innkeep.core.store.tables.anchored import NOWHERE
from innkeep.core.store.tables.memory import Origin
from innkeep.errors import UserError

OURS = "innkeep"


class FiledEntry(BaseModel):
    origin: Origin
    first: int = Field(ge=NOWHERE, lt=1 << 31)
    last: int = Field(ge=NOWHERE, lt=1 << 31)
    witnesses: tuple[str, ...] | None = None
    story: str  # A digest of the messages.
    operations: list[Operation]


class Filed(BaseModel):
    entries: list[FiledEntry] = Field(max_length=MOST_NODES)


class Arrival(NamedTuple):
    entries: Sequence[Entry]
    graph: Graph
    anchored: bool  # Its facts hang on this chat's messages. Otherwise they are of a story before it.


async def export_memory(db: Database, graphs: Graphs, chat_id: int, schema: Schema) -> bytes:
    ledger, story = await graphs.ledger(chat_id), await outline(db, chat_id)
    graph, entries = await ledger.graph(audience()), ledger.entries

    def written() -> bytes:
        filed = [_filed(entry, story) for _, entry in sorted(entries.items())]
        return write_json(write_store(graph, schema, story) | {OURS: {"entries": filed}}, None, separators=(",", ":"))

    return await asyncio.to_thread(written)


def _filed(entry: Entry, story: Outline) -> Json:
    digest = story.digest(*entry.source[:2]) if entry.origin is Origin.EXTRACTION else ""
    source = Source(*story.places(*entry.source[:2]), entry.source.witnesses)
    return {
        "origin": entry.origin,
        **source._asdict(),
        "story": digest,
        "operations": dump_operations(entry.operations),
    }


async def read_memory(db: Database, chat_id: int, data: bytes, schema: Schema, *, its_own: bool = True) -> Arrival:
    """What the file would be in that chat. Nothing is stored."""
    story = await outline(db, chat_id)
    return await asyncio.to_thread(_read, data, schema, story, its_own)


async def adopt_memory(db: Database, chat_id: int, data: bytes) -> None:
    """For a chat that has just been imported, from the file that was beside it."""
    await replace_memory(db, chat_id, (await read_memory(db, chat_id, data, await _schema(db, chat_id))).entries)


async def memory_beside(db: Database, chat_id: int) -> bytes | None:
    """The file that goes beside an exported chat, if its memory holds anything."""
    if not (await (graphs := Graphs(db)).seen(chat_id)).nodes:
        return None
    return await export_memory(db, graphs, chat_id, await _schema(db, chat_id))


async def _schema(db: Database, chat_id: int) -> Schema:
    library = Library(db)
    return (await schema_in_force(library, await load_setup(Chats(db), library, chat_id))).schema


def _read(data: bytes, schema: Schema, story: Outline, its_own: bool) -> Arrival:
    check_nesting(value := read_json(data))
    if read_schema(value, ""):
        raise UserError("memory-is-schema")
    ours = mapping(value).get(OURS)
    entries = _matching(ours, story) if ours and its_own else []
    if not (anchored := bool(entries)):
        store = read_store(value, story)
        anchored = its_own and not ours and store.reach <= len(story.replies)
        entries = entries_of(store, schema, story if anchored else None)
    if not (graph := Tally(entries).graph).nodes:
        raise UserError("memory-empty-file")
    return Arrival(entries, graph, anchored)


def _matching(ours: Any, story: Outline) -> list[Entry]:
    """The entries whose messages this chat has, word for word. None at all if it is another story."""
    try:
        filed = Filed.model_validate(ours).entries
    except ValidationError as error:
        raise bad_field(error) from None
    entries, matched = [], False
    for number, each in enumerate(filed):
        if not all(_origin_of(operation) is each.origin for operation in each.operations):
            raise UserError("memory-not-a-graph")
        if not each.first <= each.last < story.length:  # Its messages have been deleted, or are not all here.
            continue
        span = story.depths(each.first, each.last) if each.last > NOWHERE else (NOWHERE, NOWHERE)
        if each.origin is not Origin.EXTRACTION or each.last == NOWHERE:
            entries.append(Entry(number, each.origin, Source(*span, each.witnesses), each.operations))
        elif each.first >= 0 and each.story == story.digest(*span):
            entries.append(Entry(number, each.origin, story.source(*span), each.operations))
            matched |= each.last > 0  # Every chat with that card has the same greeting.
    return entries if matched or not any(each.story and each.last > NOWHERE for each in filed) else []


def _origin_of(operation: Operation) -> Origin:
    if isinstance(operation, Correction):
        return Origin.CORRECTION
    return Origin.COMPRESSION if isinstance(operation, Rollup) else Origin.EXTRACTION
