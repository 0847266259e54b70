"""/card"""

import asyncio

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import Attachment, pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.files import download
from innkeep.bot.commands.finders import NamedCard
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.formats.cards import read_card
from innkeep.core.formats.personas import Persona
from innkeep.core.library.documents import NewDocument
from innkeep.core.prompt.build import macro_values
from innkeep.core.store.tables import Document, Kind
from innkeep.core.text.tokens import count_tokens


def play_button(card: Document) -> Button:
    return Button(words("card-play-button", name=excerpt(card.name, 40)), pack_action("chat start", card=f"#{card.id}"))


@command("card import", Level.GAME_MASTER)
async def import_card(call: Call, file: Attachment) -> Answer:
    read = await asyncio.to_thread(read_card, await download(file))
    new = NewDocument(Kind.CARD, read.card.name, read.body, read.image, read.avatar)
    card, added = await call.inn.library.add(call.standing.space, new)
    counts = {"greetings": len(read.card.greetings), "entries": len(read.card.character_book.entries)}
    return answer("card-imported" if added else "card-already-here", play_button(card), name=card.name, **counts)


@command("card list")
async def list_cards(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, call.spaces(Kind.CARD)
    pages = Pages("card list", await library.count(spaces, Kind.CARD), page, turned)
    cards = await library.search(spaces, Kind.CARD, limit=PAGE_SIZE, offset=pages.offset)
    buttons = [Button(excerpt(card.name, 40), pack_action("card show", card=f"#{card.id}")) for card in cards]
    return pages.answer([say("card-list", count=pages.total), *(say("card-line", name=c.name) for c in cards)], buttons)


@command("card show")
async def show_card(call: Call, card: NamedCard) -> Answer:
    view = (await call.inn.scenes.character(card)).card
    values = macro_values(view, Persona(name=call.person.name))
    tokens = sum(count_tokens(values[field]) for field in ("description", "personality", "scenario"))
    counts = {"tokens": tokens, "greetings": len(view.greetings), "entries": len(view.character_book.entries)}
    details = {
        "card-creator": view.creator,
        "card-tags": ", ".join(view.tags),
        "card-notes": view.creator_notes,
        "card-description": values["description"],
        "card-scenario": values["scenario"],
    }
    lines = [
        say("card-title", name=card.name, **counts),
        *(say(key, text=text) for key, text in details.items() if text),
    ]
    return Answer("\n".join(lines), [[play_button(card)]] if call.manages else ())
