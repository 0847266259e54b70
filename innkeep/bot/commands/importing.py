"""Bringing files in from chat."""

import asyncio

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.files import download
from innkeep.bot.commands.registry import command
from innkeep.core.formats.reading import read_file
from innkeep.core.transfer.documents import store
from innkeep.errors import UserError


@command("card import", Level.GAME_MASTER)
async def import_card(call: Call, file: Attachment) -> Answer:
    contents = await asyncio.to_thread(read_file, await download(file), file.name)
    if not contents.documents:
        raise UserError("file-unknown")
    kept, *_ = await store(call.inn.db, call.inn.library, call.standing.space, contents.documents)
    key = "card-imported" if kept.added else "card-already-here"
    return answer(key, play_button(kept.document), name=kept.document.name, **kept.found.counts)
