"""Chats as files."""

from dataclasses import replace

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.files import file_name
from innkeep.bot.commands.registry import command
from innkeep.core.chats.export import export_chat


@command("chat export")
async def export(call: Call) -> Answer:
    chat = await call.chat()
    async with call.inn.chats.reading(chat.id) as tree:
        data, count = await export_chat(tree)
    file = File(file_name(f"{chat.title} - {chat.id}", ".jsonl"), data)
    return replace(answer("chat-exported", name=chat.title, count=count), files=[file])
