"""Taking documents out, as files that SillyTavern opens."""

import asyncio
from typing import Literal

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.files import file_name
from innkeep.bot.commands.finders import NamedCard, NamedLorebook, NamedPersona, NamedPreset, NamedRegex
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import check_keeper, home
from innkeep.bot.wording import say
from innkeep.core.formats.writing import write_bundle, write_file
from innkeep.core.store.tables import Document, Kind
from innkeep.core.transfer.documents import stored
from innkeep.errors import UserError


@command("card export")
async def export_card(call: Call, card: NamedCard, format: Literal["png", "json", "charx"] = "png") -> Answer:
    return await export_document(call, card, format)


@command("lore export")
async def export_book(call: Call, book: NamedLorebook) -> Answer:
    return await export_document(call, book)


@command("preset export")
async def export_preset(call: Call, preset: NamedPreset) -> Answer:
    return await export_document(call, preset)


@command("persona export")
async def export_personas(call: Call, persona: NamedPersona | None = None) -> Answer:
    if persona:
        return await export_document(call, persona)
    return await _export_all(call, call.standing.own_space, Kind.PERSONA, "personas")


@command("regex export")
async def export_scripts(call: Call, script: NamedRegex | None = None) -> Answer:
    return await export_document(call, script) if script else await _export_all(call, home(call), Kind.REGEX, "regex")


async def export_document(call: Call, document: Document, form: str = "") -> Answer:
    check_keeper(call, document)
    written = await asyncio.to_thread(write_file, await stored(call.inn.library, document, call.standing.space), form)
    file = File(file_name(document.name, written.suffix), written.data)
    return Answer(say("file-exported", name=document.name), files=[file])


async def _export_all(call: Call, space: str, kind: Kind, title: str) -> Answer:
    library = call.inn.library
    if not (documents := await library.search([space], kind, limit=await library.count([space], kind))):
        raise UserError("file-nothing-to-export")
    in_order = sorted(documents, key=lambda document: document.id)  # Scripts run in the order that they came.
    written = await asyncio.to_thread(write_bundle, [await stored(library, document) for document in in_order])
    return Answer(say("file-exported-all", count=len(documents)), files=[File(title + written.suffix, written.data)])
