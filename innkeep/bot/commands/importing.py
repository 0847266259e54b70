"""Bringing files in from chat."""

import asyncio

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.files import download
from innkeep.bot.commands.registry import command
from innkeep.core.formats.card_files import read_card
from innkeep.core.library.documents import NewDocument
from innkeep.core.store.tables import Kind


@command("card import", Level.GAME_MASTER)
async def import_card(call: Call, file: Attachment) -> Answer:
    read = await asyncio.to_thread(read_card, await download(file))
    new = NewDocument(Kind.CARD, read.card.name, read.body, read.image, read.avatar)
    card, added = await call.inn.library.add(call.standing.space, new)
    counts = {"greetings": len(read.card.greetings), "entries": len(read.card.character_book.entries)}
    return answer("card-imported" if added else "card-already-here", play_button(card), name=card.name, **counts)
