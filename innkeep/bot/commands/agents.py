"""/agents: switching them on, and choosing their workflow and where its guidance goes."""

from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.agents_finding import NamedWorkflow, named_or_in_force, workflow_in_force
from innkeep.bot.commands.call import Call, Question, answer
from innkeep.bot.commands.dials import DEFAULT, Range
from innkeep.bot.commands.editing import NOTHING
from innkeep.bot.commands.finders import NamedCard, document_label
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import Among, command
from innkeep.bot.commands.scopes import all_usable, editable, usable
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.agents.choosing import NAME, AgentSettings, Chosen
from innkeep.core.agents.step import Agents, placing_in
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.profiles import AgendaProfile, Placing
from innkeep.core.formats.workflow_files import card_workflow, take_from_card
from innkeep.core.formats.workflows import Workflow
from innkeep.core.library.bindings import Scope, unbind
from innkeep.core.library.revisions import edit
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError

POSITIONS = {
    "depth": Position.AT_DEPTH,
    "before-character": Position.BEFORE_CHARACTER,
    "after-character": Position.AFTER_CHARACTER,
    "before-note": Position.ABOVE_NOTE,
    "after-note": Position.BELOW_NOTE,
    "before-examples": Position.ABOVE_EXAMPLES,
    "after-examples": Position.BELOW_EXAMPLES,
}
DEPTHS = Range(0, 9999, whole=True)
LONGEST_INSTRUCTION = 4000


@command("agents on", Level.GAME_MASTER)
async def turn_on(call: Call) -> Answer:
    call.check_feature("agents")
    await call.change_feature(NAME, on=True)
    chosen = await workflow_in_force(call)
    return Answer("\n".join([say("agents-on", name=chosen.name), *_cost(call, chosen.workflow)]))


@command("agents off", Level.GAME_MASTER)
async def turn_off(call: Call) -> Answer:
    await call.change_feature(NAME, on=False)
    return answer("agents-off")


@command("agents show", Level.GAME_MASTER)
async def show(call: Call, workflow: NamedWorkflow | None = None) -> Answer:
    chat, chosen = await call.current_chat(), await named_or_in_force(call, workflow)
    placing = chosen.workflow.profile.placing
    lines = [say("agents-state", on=int(AgentSettings.of(chat).on))] if chat and not workflow else []
    lines += [_heading(chosen), *_members(chosen.workflow), *_cost(call, chosen.workflow)]
    lines += _placing(placing_in(chat, placing) if chat else placing)
    which = {"workflow": workflow} if workflow else {}
    offered = ["edit", *["simulate"] * bool(chat), *["use"] * bool(chat and workflow)]
    buttons = [button(words(f"agents-{name}-button"), f"agents {name}", **which) for name in offered]
    return Answer("\n".join(lines), [[*buttons, button(words("agents-list-button"), "agents list")]])


@command("agents list", Level.GAME_MASTER)
async def list_workflows(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, await call.listed_spaces(Kind.WORKFLOW)
    pages = Pages("agents list", await library.count(spaces, Kind.WORKFLOW), page, turned)
    found = await library.search(spaces, Kind.WORKFLOW, "", PAGE_SIZE, pages.offset)
    lines = [say("agents-list", name=(await workflow_in_force(call)).name)]
    for each in found:
        workflow = (await named_or_in_force(call, each)).workflow
        lines.append(
            say("agents-line", name=document_label(call, each), mode=workflow.mode, count=len(workflow.agents))
        )
    return pages.answer(lines, [button(each.name, "agents show", workflow=each) for each in found])


@command("agents use", Level.GAME_MASTER)
async def use(call: Call, workflow: NamedWorkflow) -> Answer:
    chat, workflow = await call.chat(), await usable(call, workflow)
    await call.bind(Scope(chat.space, chat.id), workflow)
    lines = [say("agents-used", name=workflow.name), *_cost(call, (await workflow_in_force(call)).workflow)]
    if AgentSettings.of(chat).on:
        return Answer("\n".join(lines), replaces=call.agreed)
    switch = button(words("agents-on-button"), "agents on")
    return Answer("\n".join([*lines, say("agents-state", on=0)]), [[switch]], replaces=call.agreed)


@command("agents bind", Level.GAME_MASTER)
async def bind_workflow(call: Call, workflow: NamedWorkflow, card: NamedCard | None = None) -> Answer:
    """To a card, or else as the space's default."""
    workflow, *holder = await all_usable(call, workflow, *filter(None, [card]))
    await call.bind(Scope(call.standing.space, holder_id=holder[0].id if holder else None), workflow)
    key = "agents-bound-card" if card else "agents-bound"
    return Answer(say(key, name=workflow.name, card=card.name if card else ""), replaces=call.agreed)


@command("agents unbind", Level.GAME_MASTER)
async def unbind_workflow(call: Call, card: NamedCard | None = None) -> Answer:
    """From a card; or else from this chat or, if the chat has chosen none, from the space."""
    space, chat = call.standing.space, await call.current_chat()
    scopes = [Scope(space, holder_id=card.id)] if card else [Scope(space, chat.id if chat else None), Scope(space)]
    async with call.inn.db.write() as session:
        for scope in scopes:
            if found := await unbind(session, scope, Kind.WORKFLOW):
                break
    if not found:
        card = await _without_own(call, card)
    return Answer(say("agents-unbound", name=(await workflow_in_force(call, card)).name), replaces=call.agreed)


@command("agents place", Level.GAME_MASTER)
async def place(
    call: Call,
    position: Annotated[str, Among([*POSITIONS, DEFAULT])],
    depth: int = 0,
    role: Annotated[str, Among(["system", "user", "assistant"])] = "system",
) -> Answer:
    """The default is the workflow's own."""
    kept = {key: value for key, value in AgentSettings.of(await call.chat()).placing.items() if key == "instruction"}
    chosen = {"position": POSITIONS[position], "depth": DEPTHS.read(depth), "role": role} if position != DEFAULT else {}
    return await _place(call, kept | chosen)


@command("agents instruction", Level.GAME_MASTER)
async def instruct(call: Call, text: str) -> Answer:
    if len(text) > LONGEST_INSTRUCTION:
        raise UserError("dial-too-long", limit=LONGEST_INSTRUCTION)
    kept = {key: value for key, value in AgentSettings.of(await call.chat()).placing.items() if key != "instruction"}
    return await _place(call, kept if text == NOTHING else kept | {"instruction": text})


async def _place(call: Call, placing: dict[str, object]) -> Answer:
    await call.change_feature(NAME, placing=placing)
    own = (await workflow_in_force(call)).workflow.profile.placing
    return Answer("\n".join(_placing(placing_in(await call.chat(), own))))


async def _without_own(call: Call, card: Document | None) -> Document:
    if not (card and (own := card_workflow(await call.inn.library.outline(card)))):
        raise UserError("agents-not-bound")
    if not call.agreed:
        raise Question(say("agents-ask-take-out", name=own["name"], card=card.name), words("agents-take-out-button"))
    card = await editable(call, card)
    await edit(call.inn.library, card, call.standing.author, take_from_card)
    return card


def _heading(chosen: Chosen) -> str:
    return say("agents-workflow", name=chosen.name, place=chosen.place)


def _members(workflow: Workflow) -> list[str]:
    if isinstance(profile := workflow.profile, AgendaProfile):
        others = ", ".join(name for name in profile.agents if name != profile.final)
        return [say("agents-agenda", names=others or profile.final, final=profile.final, **profile.limits.model_dump())]
    return [
        say(
            "agents-node",
            name=node.name,
            job="review" if node.reviews else "final" if node.final else "work",
            count=len(node.reads),
            reads=", ".join(node.reads),
        )
        for node in workflow.nodes.values()
    ]


def _cost(call: Call, workflow: Workflow) -> list[str]:
    config, profile = call.inn.plugins[Agents].config, workflow.profile
    if isinstance(profile, AgendaProfile):
        most = min(profile.limits.rounds + profile.limits.runs + 1, config.max_runs)
        lines = [say("agents-cost-agenda", calls=most)]
    else:
        lines = [say("agents-cost", calls=len(workflow.nodes), rounds=workflow.rounds)]
    if workflow.reruns and any(node.reviews for node in workflow.nodes.values()):
        lines.append(say("agents-cost-reruns", count=workflow.reruns))
    if any(profile.tools if agent.tools is None else agent.tools for agent in workflow.agents):
        lines.append(say("agents-cost-tools", count=min(profile.tool_rounds, config.max_tool_rounds)))
    return [*lines, say("agents-cost-each")]


def _placing(placing: Placing) -> list[str]:
    position = next(name for name, each in POSITIONS.items() if each is placing.position)
    lines = [say("agents-placing", position=position, depth=placing.depth, role=placing.role)]
    return lines + [say("agents-instruction", text=placing.instruction)] * bool(placing.instruction)
