"""Lore entries are stored as rows, apart from their document, so that changing one writes one."""

import copy
from collections.abc import Sequence

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.loose import dig
from innkeep.core.store.tables import Entry, Json

ENTRY_PATHS = (("data", "character_book", "entries"), ("character_book", "entries"), ("data", "entries"), ("entries",))

Row = tuple[str | None, Json]


def lift_entries(whole: Json) -> tuple[Json, list[Row]]:
    """The document with its list or object of entries emptied, and those entries with their keys."""
    body = holder = dict(whole)
    if not (path := entry_path(whole)):
        return body, []
    for step in path[:-1]:
        holder[step] = dict(holder[step])
        holder = holder[step]
    entries = holder[path[-1]]
    holder[path[-1]] = type(entries)()
    return body, list(entries.items()) if isinstance(entries, dict) else [(None, entry) for entry in entries]


def restore_entries(body: Json, rows: Sequence[Row]) -> Json:
    whole = holder = copy.deepcopy(body)
    if path := entry_path(body):
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = dict(rows) if isinstance(holder[path[-1]], dict) else [entry for _, entry in rows]
    return whole


def entry_path(body: Json) -> tuple[str, ...] | None:
    for path in ENTRY_PATHS:
        if isinstance(dig(body, path), list | dict):
            return path
    return None


async def read_entries(session: AsyncSession, document_id: int) -> list[Row]:
    query = select(Entry.key, Entry.body).filter_by(document_id=document_id).order_by(Entry.seq)
    return [(key, entry) for key, entry in await session.execute(query)]


async def insert_entries(
    session: AsyncSession, document_id: int, entries: Sequence[Row], seqs: Sequence[int] = ()
) -> None:
    """In a list, an entry's `seq` is always its index."""
    numbered = zip(seqs or range(len(entries)), entries, strict=True)
    rows = [{"document_id": document_id, "seq": seq, "key": key, "body": body} for seq, (key, body) in numbered]
    if rows:
        await (await session.connection()).execute(insert(Entry), rows)
