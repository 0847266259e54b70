"""Storing a large document in slices, out of sight, so that other writers are not held up."""

import asyncio
import secrets

from sqlalchemy import bindparam, insert

from innkeep.core.formats.decoding import write_json
from innkeep.core.formats.loose import dig
from innkeep.core.library.entries import entry_path, insert_entries, lift_entries
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.engines import SpelledJson
from innkeep.core.store.spaces import UNFINISHED
from innkeep.core.store.tables import Document, Json, Kind, Original

LARGE, SLICE = 500, 250  # Lore entries.
_ORIGINAL = insert(Original).values(body=bindparam("spelled", type_=SpelledJson))


def is_large(whole: Json) -> bool:
    return (path := entry_path(whole)) is not None and len(dig(whole, path)) > LARGE


async def lay_down(db: Database, kind: Kind, whole: Json) -> Document:
    """Its body and entries are stored. It has yet to be given a space and a name.

    Its original cannot be stored in slices, so only a card's is kept: a card's updates are compared with it.
    """
    db, (body, entries), name = courteous(db), lift_entries(whole), secrets.token_hex()
    document = Document(space=UNFINISHED, kind=kind, name=name, folded_name=name, digest="", body=body)
    async with db.write() as session:
        session.add(document)
    for start in range(0, len(entries), SLICE):
        some = entries[start : start + SLICE]
        async with db.write() as session:
            await insert_entries(session, document.id, some, range(start, start + len(some)))
    if kind is Kind.CARD:
        original = await asyncio.to_thread(lambda: write_json(whole, None, separators=(",", ":")).decode())
        async with db.write() as session:
            await (await session.connection()).execute(_ORIGINAL, {"document_id": document.id, "spelled": original})
    return document
