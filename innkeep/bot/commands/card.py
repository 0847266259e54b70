"""/card"""

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import pack_action
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.finders import NamedCard
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.formats.personas import Persona
from innkeep.core.prompt.build import macro_values
from innkeep.core.store.tables import Document, Kind
from innkeep.core.text.tokens import count_tokens


def play_button(card: Document) -> Button:
    return Button(words("card-play-button", name=excerpt(card.name, 40)), pack_action("chat start", card=f"#{card.id}"))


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
