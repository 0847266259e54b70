"""Chats as files."""

import asyncio
from dataclasses import replace
from typing import Literal

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.adult import check_age
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.chat import enter
from innkeep.bot.commands.files import file_name
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import usable
from innkeep.bot.transcript import transcript
from innkeep.bot.wording import say
from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.export import logged
from innkeep.core.chats.importing import pack_chat
from innkeep.core.chats.roster import known
from innkeep.core.formats.chatlog import write_chat
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.store.tables import Document, Kind
from innkeep.core.transfer.chats import arrive, load_shelf, settle
from innkeep.core.transfer.layout import name_in_tavern
from innkeep.core.transfer.worker import in_worker
from innkeep.errors import UserError

LIGHT_BYTES = 1 << 20  # Reading this much takes less time than starting a process.


async def bring_chat(call: Call, data: bytes, name: str, card: Document | None = None) -> None:
    """Store a chat file, make it the room's current chat, and answer."""
    db, standing, spaces = call.inn.db, call.standing, [call.standing.space, *READ_ONLY]
    packed = await (in_worker(pack_chat, data) if len(data) > LIGHT_BYTES else asyncio.to_thread(pack_chat, data))
    lead = known(await usable(call, card)) if card else None
    shelf = await load_shelf(db, spaces, standing.own_space)
    arrival = arrive(shelf, packed, name, lead=lead)
    if not arrival.cast.members:
        raise UserError("chat-file-needs-card")
    for member in arrival.cast.members:
        if document := await call.inn.library.get(spaces, Kind.CARD, member.id):
            await check_age(call, document)
    earlier = await call.current_chat()
    chat = await settle(db, shelf, standing.space, standing.author, arrival)
    cast = ", ".join(member.name for member in arrival.cast.members)
    news = [say("chat-imported", count=packed.length, cast=cast)]
    news += [say(remark.key, **remark.details) for remark in arrival.remarks]
    await enter(call, chat, news + ([say("chat-kept", id=str(earlier.id))] if earlier else []))


@command("chat export")
async def export_chat(call: Call, format: Literal["jsonl", "html"] = "jsonl") -> Answer:
    chat = await call.chat()
    reader = await call.reader()
    async with call.inn.chats.reading(chat.id) as tree:
        log, cast = await logged(tree, name_in_tavern, reader), await cast_of(tree.session, chat.id, ever=True)
    if format == "html":
        faces = {name_in_tavern(card) if "group" in chat.settings else "": card.avatar for card in cast}
        portraits = {avatar: await call.inn.library.blob(digest) for avatar, digest in faces.items() if digest}
        data = await asyncio.to_thread(transcript, chat.title, log, portraits)
    else:
        data = await asyncio.to_thread(write_chat, log)
    file = File(file_name(f"{chat.title} - {chat.id}", f".{format}"), data)
    return replace(answer("chat-exported", name=chat.title, count=len(log.messages), format=format), files=[file])
