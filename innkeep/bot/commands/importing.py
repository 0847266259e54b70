"""Bringing files in from chat. The commands differ only in name: a file goes where its content belongs."""

import asyncio
from contextlib import suppress

from innkeep.adapters.answers import Answer, Tone
from innkeep.adapters.commands import Attachment, Value
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.chat_files import bring_chat
from innkeep.bot.commands.files import file_or_link
from innkeep.bot.commands.finders import CARDS, NamedCard
from innkeep.bot.commands.guessing import not_found
from innkeep.bot.commands.receipt import receipt
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import home
from innkeep.bot.commands.storing import check_space
from innkeep.bot.wording import explain, say
from innkeep.core.formats.chatlog import is_chat
from innkeep.core.formats.contents import Contents, Holds
from innkeep.core.library.documents import Library
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.tables import Document, Kind
from innkeep.core.transfer.documents import SLICE_DOCUMENTS, store
from innkeep.core.transfer.worker import read_off_the_loop
from innkeep.core.web.fetching import Download
from innkeep.errors import UserError


@command("card import", Level.GAME_MASTER)
@command("lore import", Level.GAME_MASTER)
@command("preset import", Level.GAME_MASTER)
@command("regex import", Level.GAME_MASTER)
@command("persona import")
async def import_file(call: Call, file: Attachment | None = None, link: str = "") -> Answer | None:
    given = await file_or_link(file, link)
    try:
        contents = await read_off_the_loop(given.data, given.name)
    except UserError as error:
        return Answer(say("file-refused", name=given.name) + " " + explain(error), tone=Tone.PROBLEM)
    return await _take_in(call, given, contents)


@command("chat import", Level.GAME_MASTER)
async def import_chat(
    call: Call, file: Attachment | None = None, card: NamedCard | None = None, link: str = ""
) -> Answer | None:
    """Typed, `link` also gets a card's name that follows the address, and one that is not known."""
    address, _, name = ("", "", link) if file and "://" not in link else link.partition(" ")
    if name := name.strip():
        name = f"{card.name} {name}" if card else name
        if not (card := await CARDS.find(call, name)):
            source: dict[str, Value] = {"file": file} if file else {"link": address}
            return await not_found(call, CARDS, name, lambda c: button(c.label, "chat import", card=c.value, **source))
    given = await file_or_link(file, address)
    if not await asyncio.to_thread(is_chat, given.data):
        contents = None
        with suppress(UserError):  # It may be a chat whose first line is damaged.
            contents = await read_off_the_loop(given.data, given.name)
        if contents and contents.holds is not Holds.CHAT:
            return await _take_in(call, given, contents)
    await _bring_chat(call, given, card)
    return None


async def _take_in(call: Call, given: Download, contents: Contents) -> Answer | None:
    if contents.holds is Holds.BACKUP:
        raise UserError("file-is-backup")
    if contents.holds is Holds.CHAT:
        if not call.manages:
            raise UserError("file-is-chat")
        await _bring_chat(call, given)
        return None
    found = contents.documents
    space = call.standing.own_space if found[0].kind is Kind.PERSONA else home(call)
    await check_space(call, space, len(given.data))  # Only now is a link's size known, and where it goes.
    library = Library(courteous(call.inn.db))
    slices = (found[start : start + SLICE_DOCUMENTS] for start in range(0, len(found), SLICE_DOCUMENTS))
    kept = [each for part in slices for each in await store(library, space, part)]
    return await receipt(call, contents, kept)


async def _bring_chat(call: Call, given: Download, card: Document | None = None) -> None:
    await check_space(call, call.standing.space, len(given.data))
    await bring_chat(call, given.data, given.name, card)
