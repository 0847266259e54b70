"""The assistant at work on workflows and memory schemas."""

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.agents_finding import NamedWorkflow, body_of, named_or_in_force
from innkeep.bot.commands.assistant import card_in_play, open_conversation, open_task
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.proposals import offer
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.assistant.designing import design_workflow
from innkeep.core.assistant.edits import Change, Edit, Made
from innkeep.core.assistant.service import Assistant
from innkeep.core.formats.memory_schemas import carried_schema
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.memory.schemas import built_in_body, schema_in_force
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.core.store.tables.assistant import Proposal
from innkeep.errors import UserError


@command("agents build", Level.GAME_MASTER)
async def build(call: Call, goal: str = "") -> Answer:
    card, assistant = await _card(call), call.inn.plugins[Assistant]
    task = await open_task(call, (await call.chat()).id)
    body = await design_workflow(task, card.name, await call.inn.library.outline(card), goal, assistant.fault)
    blank = Made(kind=Kind.WORKFLOW, name=body["name"], body={key: body[key] for key in body if key != "profile"})
    change = Change(made=blank, edits=[Edit(old={}, new={"profile": body["profile"]})]).model_dump(mode="json")
    proposal = Proposal(
        space=call.standing.space, person=call.standing.author.person, document_id=card.id, change=change
    )
    await assistant.proposals.propose(proposal)
    return await offer(call, [], [proposal], [say("assistant-built")])


@command("agents studio", Level.GAME_MASTER)
async def studio(call: Call, workflow: NamedWorkflow | None = None) -> Answer:
    chosen = await named_or_in_force(call, workflow)
    if chosen.document and (chosen.document.space not in READ_ONLY or chosen.place != "library"):
        return await open_conversation(call, Kind.WORKFLOW, chosen.document)
    card = await _card(call)
    name = words("assistant-own-workflow", name=card.name)
    return await _own_copy(call, Kind.WORKFLOW, name, await body_of(call, chosen) | {"name": name}, card)


@command("assistant memory", Level.GAME_MASTER)
async def about_schema(call: Call) -> Answer:
    library = call.inn.library
    holder = (await schema_in_force(library, await call.setup())).holder
    if holder and holder.kind is Kind.SCHEMA:
        return await open_conversation(call, Kind.SCHEMA, holder)
    card, carried = holder or await _card(call), carried_schema(await library.outline(holder)) if holder else None
    return await _own_copy(
        call, Kind.SCHEMA, words("assistant-own-schema", name=card.name), carried or built_in_body(), card
    )


async def _own_copy(call: Call, kind: Kind, name: str, body: Json, card: Document) -> Answer:
    """What is built in, or inside a card, becomes a document that is bound to the card once a change is approved."""
    return await open_conversation(call, kind, Made(kind=kind, name=name, body=body), card)


async def _card(call: Call) -> Document:
    if card := await card_in_play(call):
        return card
    raise UserError("chat-none")
