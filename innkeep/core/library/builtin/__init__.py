"""The card and the preset that ship with Innkeep. Every space can use them; none can change them."""

import json
from dataclasses import dataclass
from importlib.resources import files

from sqlalchemy import delete, select

from innkeep.core.library.documents import BUILT_IN, NewDocument, fill, fold
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Document, Entry, Kind


@dataclass(frozen=True)
class BuiltIn:
    card: Document
    preset: Document


async def install_built_in(db: Database) -> BuiltIn:
    """Store the bundled documents, or bring the stored ones up to date."""
    return BuiltIn(await _install(db, Kind.CARD, "Odile"), await _install(db, Kind.PRESET, "Innkeep"))


async def _install(db: Database, kind: Kind, name: str) -> Document:
    new = NewDocument(kind, name, json.loads((files(__name__) / f"{kind}.json").read_bytes()))
    identity = {"space": BUILT_IN, "kind": kind, "name": name, "folded_name": fold(name)}
    async with db.write() as session:
        document = await session.scalar(select(Document).filter_by(**identity)) or Document(**identity, revision=0)
        if document.digest != (digest := new.digest()):
            await session.execute(delete(Entry).filter_by(document_id=document.id))
            document.digest, document.revision = digest, document.revision + 1
            await fill(session, document, new)
        return document
