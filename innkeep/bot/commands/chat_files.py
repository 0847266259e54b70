"""Chats as files."""

import asyncio
from dataclasses import replace

from innkeep.adapters.answers import Answer, File
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.chat import resume_chat
from innkeep.bot.commands.files import download, file_name
from innkeep.bot.commands.finders import NamedCard
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import say
from innkeep.core.chats.export import logged
from innkeep.core.chats.importing import import_chat
from innkeep.core.chats.players import seat
from innkeep.core.chats.roster import card_of, load_roster
from innkeep.core.formats.chatlog import read_chat, write_chat
from innkeep.core.store.tables import Chat, Document, Kind
from innkeep.errors import UserError


@command("chat import", Level.GAME_MASTER)
async def import_file(call: Call, file: Attachment, card: NamedCard | None = None) -> None:
    await bring_chat(call, await download(file), file.name, card)


async def bring_chat(call: Call, data: bytes, name: str, card: Document | None = None) -> None:
    """Store a chat file, make it the room's current chat, and answer."""
    log = await asyncio.to_thread(read_chat, data)
    roster = await load_roster(call.inn.db, call.spaces(Kind.CARD))
    cast = await asyncio.to_thread(roster.cast, log, card_of(card) if card else None)
    if not cast.members:
        raise UserError("chat-file-needs-card")
    chat = Chat(space=call.standing.space, title=cast.members[0].name, source={"file": name})
    await import_chat(call.inn.db, chat, log, cast, person=call.person.id, user_name=call.person.name)
    async with call.inn.chats.writing(chat.id) as tree:
        await seat(tree.session, chat, call.standing.author)
    await call.responder.answer(Answer(say("chat-imported", count=len(log.messages))))
    await resume_chat(call, chat)


@command("chat export")
async def export(call: Call) -> Answer:
    chat = await call.chat()
    async with call.inn.chats.reading(chat.id) as tree:
        log = await logged(tree, {})
    file = File(file_name(f"{chat.title} - {chat.id}", ".jsonl"), await asyncio.to_thread(write_chat, log))
    return replace(answer("chat-exported", name=chat.title, count=len(log.messages)), files=[file])
