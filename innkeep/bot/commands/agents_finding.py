"""Which workflow a command is about."""

from typing import Annotated

from innkeep.bot.commands.call import Call
from innkeep.bot.commands.finders import Documents
from innkeep.bot.commands.scopes import check_keeper
from innkeep.core.agents.choosing import Chosen, choose
from innkeep.core.formats.workflow_files import card_workflow
from innkeep.core.formats.workflows import compile_workflow
from innkeep.core.library.bindings import bound
from innkeep.core.library.builtin import built_in_workflows
from innkeep.core.store.tables import Document, Json, Kind

NamedWorkflow = Annotated[Document, Documents(Kind.WORKFLOW, "workflow-unknown")]


async def workflow_in_force(call: Call, card: Document | None = None) -> Chosen:
    """For that character, or for the chat's first."""
    chat, card = await call.current_chat(), card or next(iter(await call.cast()), None)
    async with call.inn.db.read() as session:
        found = await bound(session, call.standing.space, chat.id if chat else None, [card.id] if card else [])
    return await choose(call.inn.library, found, card)


async def named_or_in_force(call: Call, document: Document | None) -> Chosen:
    if not document:
        return await workflow_in_force(call)
    check_keeper(call, document)
    return Chosen(document.name, await call.inn.library.compiled(document, compile_workflow), "library", document)


async def body_of(call: Call, chosen: Chosen) -> Json:
    if chosen.document:
        return await call.inn.library.whole(chosen.document)
    inside = card_workflow(await call.inn.library.outline(chosen.card)) if chosen.card else None
    return inside or next(iter(built_in_workflows().values()))
