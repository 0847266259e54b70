"""/lore: books, and where they are in use."""

from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.finders import PERSONAS, NamedCard, NamedLorebook, document_label
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.commands.scopes import all_usable, home
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library.bindings import Scope, bound, places_of, unbind
from innkeep.core.library.books import count_entries, stands_in_for_own
from innkeep.core.library.documents import NewDocument, fold
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError

CHAT, SPACE = "chat", "space"


class Places(Finder):
    """This chat, the whole space, or one of their personas."""

    async def find(self, viewer: Viewer, text: str) -> Document | str | None:
        return fold(text) if fold(text) in (CHAT, SPACE) else await PERSONAS.find(viewer, text)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        fixed = [Choice(words("lore-place", place=place), place) for place in (CHAT, SPACE) if fold(typed) in place]
        return fixed + (await PERSONAS.suggest(viewer, typed))[: -len(fixed) or None]

    def missing(self, text: str) -> UserError:
        return UserError("lore-unknown-place", name=text)


Place = Annotated[Document | str, Places()]


@command("lore list")
async def list_books(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, await call.listed_spaces(Kind.LOREBOOK)
    pages = Pages("lore list", await library.count(spaces, Kind.LOREBOOK), page, turned)
    books = await library.search(spaces, Kind.LOREBOOK, limit=PAGE_SIZE, offset=pages.offset)
    cast = await call.cast() if pages.number == 1 else []
    books = [*[card for card in cast if await count_entries(library, card)], *books]
    lines = [await describe_book(call, book) for book in books]
    buttons = [button(book.name, "lore show", book=book) for book in books[-PAGE_SIZE:]]
    return pages.answer([say("lore-list", count=pages.total), *lines], buttons)


@command("lore new")
async def new_book(call: Call, name: str) -> Answer:
    book = await call.inn.library.create(home(call), NewDocument(Kind.LOREBOOK, name, {"entries": {}}))
    return answer("lore-made", button(words("lore-add-button"), "lore add", book=book), name=book.name)


@command("lore bind", Level.GAME_MASTER)
async def bind_book(call: Call, book: NamedLorebook, card: NamedCard | None = None, to: Place = CHAT) -> Answer:
    if not card and to == CHAT:
        await _scope(call, to)  # So that nothing is copied here for a chat that does not exist.
    book, *cards = await all_usable(call, book, *[card] if card else [])
    place = cards[0] if cards else to
    scope = await _scope(call, place)
    await call.bind(scope, book)
    return answer("lore-bound", name=book.name, place=_place_name(place))


@command("lore unbind", Level.GAME_MASTER)
async def unbind_book(call: Call, book: NamedLorebook, card: NamedCard | None = None, to: Place = CHAT) -> Answer:
    scope = await _scope(call, card or to)
    async with call.inn.db.write() as session:
        was_bound = await unbind(session, scope, book)
    if was_bound:
        return answer("lore-unbound", name=book.name, place=_place_name(card or to))
    news = say("lore-not-bound", name=book.name, place=_place_name(card or to))
    return Answer(f"{news}\n{await describe_book(call, book)}")


async def describe_book(call: Call, book: Document) -> str:
    """One line: its size, and where it is in use."""
    count, chat = await count_entries(call.inn.library, book), await call.current_chat()
    if book.kind is Kind.CARD:
        return f"{say('lore-line-card', name=book.name, count=count)} {await why_idle(call, book)}".strip()
    async with call.inn.db.read() as session:
        found = await places_of(session, call.standing.space, book)
    places = [
        _place_name(holder or (SPACE if chat_id is None else CHAT if chat and chat_id == chat.id else "other"))
        for chat_id, holder in found
        if not holder or holder.space in call.spaces(holder.kind)
    ]
    details = {"name": document_label(call, book), "places": ", ".join(dict.fromkeys(places))}
    return say("lore-line-bound" if places else "lore-line", count=count, **details)


async def why_idle(call: Call, book: Document) -> str:
    """For a card whose own book gives way to a lorebook, so that nobody edits the wrong one."""
    if book.kind is not Kind.CARD:
        return ""
    card, chat = (await call.inn.scenes.character(book)).card, await call.current_chat()
    async with call.inn.db.read() as session:
        in_use = await bound(session, call.standing.space, chat.id if chat else None, [book.id])
    played = next((each for _, each in in_use if stands_in_for_own(each, card)), None)
    return say("lore-gives-way", name=played.name) if played else ""


async def _scope(call: Call, place: Document | str) -> Scope:
    if isinstance(place, Document):
        return Scope(call.standing.space, holder_id=place.id)
    if place == SPACE:
        return Scope(call.standing.space)
    if chat := await call.current_chat():
        return Scope(call.standing.space, chat.id)
    raise UserError("lore-no-chat")


def _place_name(place: Document | str) -> str:
    return place.name if isinstance(place, Document) else words("lore-place", place=place)
