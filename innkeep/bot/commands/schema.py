"""/schema: the documents that say which kinds of row a memory has."""

import asyncio
from typing import Annotated, Literal

from innkeep.adapters.answers import Answer, Field, File, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.alike import DELETING, NAMING, PAST, SHARING, declare
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.editing import NOTHING, Seen
from innkeep.bot.commands.files import TEXT_MEGABYTES, download, file_name
from innkeep.bot.commands.finders import Documents, NamedCard, document_label
from innkeep.bot.commands.importing import import_file
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages, rows
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import all_usable, check_keeper, editable, home
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.formats.decoding import check_nesting, read_json, write_json
from innkeep.core.formats.loose import mapping, objects
from innkeep.core.formats.memory_schemas import carried_schema, schema_body, schema_view
from innkeep.core.library import revisions
from innkeep.core.library.bindings import Scope, unbind
from innkeep.core.library.documents import NewDocument
from innkeep.core.memory.schemas import built_in_body, schema_in_force
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.errors import UserError

MOST_BUTTONS = 15
BLANK = {"tableColumns": ["title", "note"], "extractHint": "", "alwaysInject": False}

NamedSchema = Annotated[Document, Documents(Kind.SCHEMA, "schema-unknown")]
Where = Literal["chat", "space"]

declare(Kind.SCHEMA, NamedSchema, NAMING | DELETING | PAST | SHARING)
command("schema import", Level.GAME_MASTER)(import_file)


@command("schema list")
async def list_schemas(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, await call.listed_spaces(Kind.SCHEMA)
    pages = Pages("schema list", await library.count(spaces, Kind.SCHEMA), page, turned)
    found = await library.search(spaces, Kind.SCHEMA, limit=PAGE_SIZE, offset=pages.offset)
    lines = [
        say("schema-list", count=pages.total),
        *(say("card-line", name=document_label(call, each)) for each in found),
    ]
    return pages.answer(lines, [button(each.name, "schema show", schema=each) for each in found])


@command("schema show")
async def show(call: Call, schema: NamedSchema | None = None) -> Answer:
    name, body = await _named_or_in_force(call, schema)
    lines = [say("schema-heading", name=name)] + [
        say("schema-type", name=kind.name, id=kind.id, core=int(kind.core), columns=", ".join(kind.columns))
        for kind in schema_view(body).types
    ]
    if not (schema and call.manages):
        return Answer("\n".join(lines))
    buttons = [button(words(f"schema-{verb}-button"), f"schema {verb}", schema=schema) for verb in ("bind", "edit")]
    return Answer("\n".join(lines), [buttons])


@command("schema new", Level.GAME_MASTER)
async def new(call: Call, name: str) -> Answer:
    _, body = await _named_or_in_force(call, None)
    return await show(call, await call.inn.library.create(home(call), NewDocument(Kind.SCHEMA, name, body)))


@command("schema export")
async def export(call: Call, schema: NamedSchema | None = None) -> Answer:
    name, body = await _named_or_in_force(call, schema)
    file = File(file_name(name, ".json"), await asyncio.to_thread(write_json, body))
    return Answer(say("file-exported", name=name), files=[file])


async def _named_or_in_force(call: Call, schema: Document | None) -> tuple[str, Json]:
    library = call.inn.library
    if schema:
        check_keeper(call, schema)
    elif chat := await call.current_chat():
        schema = (await schema_in_force(library, await call.inn.scenes.setup(chat.id))).holder
    if not schema:
        return words("schema-built-in"), built_in_body()
    body = await library.outline(schema)
    return schema.name, carried_schema(body) or {} if schema.kind is Kind.CARD else body


@command("schema edit", Level.GAME_MASTER)
async def edit(
    call: Call, schema: NamedSchema, type: str = "", text: str = "", file: Attachment | None = None, seen: Seen = None
) -> Answer | Form:
    """One type at a time, as JSON. A file replaces them all."""
    schema = await editable(call, schema)
    types = objects((await call.inn.library.outline(schema)).get("schema"))
    if file:
        value = await asyncio.to_thread(read_json, await download(file, TEXT_MEGABYTES))
        changed = value if isinstance(value, list) else mapping(value).get("schema", [])
    elif not type:
        buttons = [button(str(each["id"]), "schema edit", schema=schema, type=str(each["id"])) for each in types]
        return Answer(say("schema-which-type", name=schema.name), rows(buttons[:MOST_BUTTONS], 3))
    elif not text:
        current = next((each for each in types if str(each["id"]) == type), {"id": type} | BLANK)
        field = Field("text", words("schema-type-label"), write_json(current, indent=1).decode())
        return Form(schema.name, action("schema edit", schema=schema, type=type, seen=schema.revision), [field])
    else:
        changed = _with_type(types, type, text)
    check_nesting(changed)
    schema_view(schema_body(changed))
    editor = call.standing.author
    saved = await revisions.edit(call.inn.library, schema, editor, lambda body: body.update(schema=changed), seen=seen)
    return answer("schema-saved" if saved else "schema-unchanged", name=schema.name)


def _with_type(types: list[Json], type_id: str, text: str) -> list[Json]:
    at = next((at for at, each in enumerate(types) if str(each["id"]) == type_id), len(types))
    written = [] if text == NOTHING else [{"id": type_id} | mapping(read_json(text.encode()))]
    return [*types[:at], *written, *types[at + 1 :]]


@command("schema bind", Level.GAME_MASTER)
async def bind_schema(call: Call, schema: NamedSchema, card: NamedCard | None = None, to: Where = "chat") -> Answer:
    schema, *cards = await all_usable(call, schema, *filter(None, [card]))
    scope = await _scope(call, next(iter(cards), None), to)
    await call.bind(scope, schema)
    return answer("schema-bound", name=schema.name, to="card" if card else to, card=card.name if card else "")


@command("schema unbind", Level.GAME_MASTER)
async def unbind_schema(call: Call, card: NamedCard | None = None, to: Where = "chat") -> Answer:
    scope = await _scope(call, card, to)
    async with call.inn.db.write() as session:
        if not await unbind(session, scope, Kind.SCHEMA):
            raise UserError("schema-not-bound")
    return answer("schema-unbound")


async def _scope(call: Call, card: Document | None, to: Where) -> Scope:
    if card:
        return Scope(call.standing.space, holder_id=card.id)
    return Scope(call.standing.space, (await call.chat()).id if to == "chat" else None)
