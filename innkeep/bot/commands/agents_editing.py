"""/agents edit: one field of an agent, the layout, or the whole workflow from a file."""

from collections.abc import Callable
from typing import Annotated

from innkeep.adapters.answers import Answer, Field, File, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.agents_finding import NamedWorkflow, body_of, workflow_in_force
from innkeep.bot.commands.call import Call, Question
from innkeep.bot.commands.editing import NOTHING, Seen
from innkeep.bot.commands.files import download, download_text
from innkeep.bot.commands.pages import rows
from innkeep.bot.commands.registry import Among, command
from innkeep.bot.commands.scopes import editable
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, explain, say
from innkeep.core.agents import editing
from innkeep.core.formats.workflows import compile_workflow
from innkeep.core.library.bindings import Scope, bind
from innkeep.core.library.documents import BUILT_IN, READ_ONLY, NewDocument, store
from innkeep.core.library.revisions import edit
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.core.transfer.worker import read_off_the_loop
from innkeep.errors import UserError

LAYOUT = "layout"
MOST_BUTTONS = 14
LONGEST_NAME = 80


@command("agents edit", Level.GAME_MASTER)
async def edit_workflow(
    call: Call,
    workflow: NamedWorkflow | None = None,
    agent: str = "",
    field: Annotated[str, Among(editing.FIELDS)] = "",
    text: str = "",
    file: Attachment | None = None,
    seen: Seen = None,
) -> Answer | Form:
    document = await _own(call, workflow)
    if file and not agent:
        return await _replace(call, document, file)
    profile = (await call.inn.library.whole(document))["profile"]
    if not agent:
        return _overview(document, profile)
    if not field and agent != LAYOUT:
        return _agent(document, profile, agent)
    text = await download_text(file) if file else text
    if not text and seen is None:
        return _form(document, profile, agent, field)
    text = "" if text == NOTHING else text
    if field:
        await _check(call, agent, field, text)
        return await _save(call, document, lambda it: editing.write_field(it, agent, field, text), seen, text)
    return await _save(call, document, lambda it: editing.write_layout(it, text), seen, text)


async def _own(call: Call, named: Document | None) -> Document:
    """A document of this space. The copy of a workflow that was in force without one takes its place."""
    chosen = await workflow_in_force(call)
    is_default = chosen.place == "default" and named and (named.space, named.name) == (BUILT_IN, chosen.name)
    if (document := named or chosen.document) and not is_default:
        return await editable(call, document)
    if not call.agreed:
        raise Question(say("library-ask-own-copy", name=chosen.name), words("library-copy-button"))
    space, new = call.standing.space, NewDocument(Kind.WORKFLOW, chosen.name, await body_of(call, chosen))
    async with call.inn.db.write() as session:
        document = await store(session, space, new, digest="")
        await bind(session, Scope(space, holder_id=chosen.card.id if chosen.card else None), document)
    return document


def _overview(document: Document, profile: Json) -> Answer:
    names = [*editing.agent_presets(profile)]
    buttons = [button(name, "agents edit", workflow=document, agent=name) for name in names[:MOST_BUTTONS]]
    buttons.append(button(words("agents-layout-button"), "agents edit", workflow=document, agent=LAYOUT))
    return Answer(say("agents-edit-which", name=document.name, names=", ".join(names)), rows(buttons, 3))


def _agent(document: Document, profile: Json, agent: str) -> Answer:
    if agent not in (presets := editing.agent_presets(profile)):
        raise UserError("agents-unknown-agent", name=agent, names=", ".join(presets))
    texts = {field: editing.read_field(profile, agent, field) for field in editing.FIELDS}
    lines = [say("form-field-line", label=_label(field), text=text) for field, text in texts.items() if text]
    buttons = [button(_label(field), "agents edit", workflow=document, agent=agent, field=field) for field in texts]
    return Answer("\n".join([say("form-which-field", name=agent), *lines]), rows(buttons, 3))


def _form(document: Document, profile: Json, agent: str, field: str) -> Form:
    current = editing.read_field(profile, agent, field) if field else editing.read_layout(profile)
    again = action("agents edit", workflow=document, agent=agent, field=field, seen=document.revision)
    return Form(excerpt(document.name, 40), again, [Field("text", _label(field or LAYOUT), current, required=False)])


def _label(field: str) -> str:
    return words(f"agents-field.{field}")


async def _check(call: Call, agent: str, field: str, text: str) -> None:
    if len(agent) > LONGEST_NAME:
        raise UserError("library-bad-name", limit=LONGEST_NAME)
    if text and field == "connection":
        if text not in call.inn.models:
            raise UserError("agents-missing", what=field, name=text, agent=agent)
        call.inn.access.check_connection(call.standing, text)
    if (
        text
        and field == "preset"
        and not await call.inn.library.named([call.standing.space, *READ_ONLY], Kind.PRESET, text)
    ):
        raise UserError("agents-missing", what=field, name=text, agent=agent)


async def _replace(call: Call, document: Document, file: Attachment) -> Answer:
    found = (await read_off_the_loop(await download(file), file.name)).documents
    if not found or found[0].kind is not Kind.WORKFLOW:
        raise UserError("workflow-no-profile")

    def replace(profile: Json) -> None:
        profile.clear()
        profile.update(found[0].body["profile"])

    return await _save(call, document, replace)


async def _save(
    call: Call, document: Document, change: Callable[[Json], None], seen: int | None = None, typed: str = ""
) -> Answer:
    """A change that would break the workflow is refused, and what was typed is handed back."""

    def checked(body: Json) -> None:
        change(body["profile"])
        editing.mark_mode(body)
        compile_workflow(body)

    try:
        changed = await edit(call.inn.library, document, call.standing.author, checked, seen=seen)
    except UserError as error:
        if seen is None or not typed:
            raise
        return Answer(explain(error), files=[File("yours.txt", typed.encode())])
    more = button(words("form-edit-more-button"), "agents edit", workflow=document)
    return Answer(say("agents-saved" if changed else "agents-unchanged", name=document.name), [[more]])
