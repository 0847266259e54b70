"""/memory export and /memory import."""

from typing import Literal

from innkeep.adapters.answers import Answer, File
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, Question
from innkeep.bot.commands.files import download, file_name
from innkeep.bot.commands.importing import import_file
from innkeep.bot.commands.memory import memory_of
from innkeep.bot.commands.memory_rows import known
from innkeep.bot.commands.registry import command
from innkeep.bot.features.memory import Remembering
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.memory.corrections import replace_memory
from innkeep.core.memory.files import export_memory, read_memory
from innkeep.errors import UserError


@command("memory export", Level.GAME_MASTER)
async def export(call: Call) -> Answer:
    here = await known(call, chat := await call.chat())
    if not here.graph.nodes:
        raise UserError("memory-empty")
    data = await export_memory(call.inn.db, memory_of(call).graphs, chat.id, here.schema)
    file = File(file_name(chat.title, ".memory.json"), data)
    return Answer(say("memory-exported", rows=len(here.graph.nodes)), files=[file])


@command("memory import", Level.GAME_MASTER)
async def bring_in(
    call: Call, file: Attachment, of: Literal["this-chat", "another-chat"] = "this-chat"
) -> Answer | None:
    here, data = await known(call, chat := await call.chat()), await download(file)
    try:
        arrival = await read_memory(call.inn.db, chat.id, data, here.schema, its_own=of == "this-chat")
    except UserError as error:
        if error.key == "memory-is-schema":
            return await import_file(call, file)
        raise
    if here.graph.nodes and not call.agreed:
        question = say("memory-ask-replace", old=len(here.graph.nodes), new=len(arrival.graph.nodes))
        raise Question(question, words("memory-replace-button"))
    await replace_memory(call.inn.db, chat.id, arrival.entries, call.standing.author.person)
    call.inn.plugins[Remembering].add_up(chat.id)
    await call.audit("memory import", f"#{chat.id}")
    lines = [say("memory-imported" if arrival.anchored else "memory-imported-past", rows=len(arrival.graph.nodes))]
    if strange := sorted({node.type for node in arrival.graph.nodes.values()} - here.schema.by_id.keys()):
        lines.append(say("memory-strange-types", names=", ".join(strange)))
    return Answer("\n".join(lines), replaces=True)
