"""The documents that ship with Innkeep. Every space can use them; none can change them."""

import functools
import json
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from sqlalchemy import delete, select

from innkeep.core.formats.presets import Preset
from innkeep.core.formats.templates import ContextTemplate, Instruct, Templates
from innkeep.core.formats.workflows import envelope, mode_of
from innkeep.core.library.documents import BUILT_IN, NewDocument, fill, fold
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Document, Entry, Json, Kind


@dataclass(frozen=True)
class BuiltIn:
    card: Document
    preset: Document


def _read(name: str) -> Json:
    body: Json = json.loads((files(__name__) / f"{name}.json").read_bytes())
    return body


@functools.cache
def built_in_preset() -> Preset:
    return Preset.model_validate(_read("preset"))


@functools.cache
def built_in_templates(name: str) -> Templates:
    """For chatml, llama3, gemma, mistral or alpaca. Any other name gives plain "Name: text" lines."""
    bundle = _read("templates")
    context = ContextTemplate.model_validate(bundle["context"] | {"name": name})
    if name not in bundle["instruct"]:
        return Templates(context.model_copy(update={"always_name_speaker": True}))
    return Templates(context, Instruct.model_validate(bundle["instruct"][name] | {"name": name}))


def built_in_workflows() -> dict[str, Json]:
    """Their bodies by name, the default first."""
    profiles = tomllib.loads((files(__name__) / "workflows.toml").read_text("utf-8"))
    return {name: envelope(mode_of(profile), name, profile) for name, profile in profiles.items()}


def _documents() -> list[NewDocument]:
    bundle = _read("templates")
    documents = [NewDocument(Kind.CARD, "Odile", _read("card")), NewDocument(Kind.PRESET, "Innkeep", _read("preset"))]
    for name, instruct in bundle["instruct"].items():
        documents.append(NewDocument(Kind.INSTRUCT, name, {"name": name} | instruct))
        documents.append(NewDocument(Kind.CONTEXT, name, {"name": name} | bundle["context"]))
    return documents + [NewDocument(Kind.WORKFLOW, name, body) for name, body in built_in_workflows().items()]


async def install_built_in(db: Database) -> BuiltIn:
    """Store the bundled documents, or bring the stored ones up to date."""
    installed = []
    async with db.write() as session:
        stored = {
            (row.kind, row.name): row for row in await session.scalars(select(Document).filter_by(space=BUILT_IN))
        }
        for new in _documents():
            document = stored.get((new.kind, new.name)) or Document(
                space=BUILT_IN, kind=new.kind, name=new.name, folded_name=fold(new.name), revision=0
            )
            if document.digest != (digest := new.digest()):
                await session.execute(delete(Entry).filter_by(document_id=document.id))
                document.digest, document.revision = digest, document.revision + 1
                await fill(session, document, new)
            installed.append(document)
    return BuiltIn(card=installed[0], preset=installed[1])
