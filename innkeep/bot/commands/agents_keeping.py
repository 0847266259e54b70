"""Workflows as documents: in and out, copies, history and sharing."""

from innkeep.adapters.answers import Answer, File
from innkeep.bot.access import Level
from innkeep.bot.commands import documents, history
from innkeep.bot.commands.agents_finding import NamedWorkflow, body_of, named_or_in_force
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.editing import Seen
from innkeep.bot.commands.files import file_name
from innkeep.bot.commands.importing import import_file
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import say
from innkeep.core.formats.decoding import write_json

command("agents import", Level.GAME_MASTER)(import_file)


@command("agents export", Level.GAME_MASTER)
async def export_workflow(call: Call, workflow: NamedWorkflow | None = None) -> Answer:
    chosen = await named_or_in_force(call, workflow)
    file = File(file_name(chosen.name, ".json"), write_json(await body_of(call, chosen)))
    return Answer(say("agents-exported", name=chosen.name), files=[file])


@command("agents copy", Level.GAME_MASTER, key="command-any-copy")
async def copy_workflow(call: Call, workflow: NamedWorkflow, name: str = "") -> Answer:
    return await documents.copy_document(call, workflow, name)


@command("agents rename", Level.GAME_MASTER, key="command-any-rename")
async def rename_workflow(call: Call, workflow: NamedWorkflow, name: str) -> Answer:
    return await documents.rename_document(call, workflow, name)


@command("agents delete", Level.GAME_MASTER, key="command-any-delete")
async def delete_workflow(call: Call, workflow: NamedWorkflow) -> Answer:
    return await documents.delete_document(call, workflow, say("agents-delete-warning"))


@command("agents history", Level.GAME_MASTER, key="command-any-history")
async def show_history(call: Call, workflow: NamedWorkflow, page: int = 1, turned: Flag = 0) -> Answer:
    return await history.show_history(call, workflow, page, turned)


# Discord allows a group 25 members, so these two are reached by the history's buttons.
@command("agents diff", Level.GAME_MASTER, listed=False, key="command-any-diff")
async def show_diff(call: Call, workflow: NamedWorkflow, revision: int | None = None) -> Answer:
    return await history.show_diff(call, workflow, revision)


@command("agents rollback", Level.GAME_MASTER, listed=False, key="command-any-rollback")
async def roll_back(call: Call, workflow: NamedWorkflow, revision: int | None = None, seen: Seen = None) -> Answer:
    return await history.roll_back(call, workflow, revision, seen)


@command("agents share", Level.OWNER, key="command-any-share")
async def share_workflow(call: Call, workflow: NamedWorkflow) -> Answer:
    return await documents.share_document(call, workflow)


@command("agents unshare", Level.OWNER, key="command-any-unshare")
async def unshare_workflow(call: Call, workflow: NamedWorkflow) -> Answer:
    return await documents.unshare_document(call, workflow)
