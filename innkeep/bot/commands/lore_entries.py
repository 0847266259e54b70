"""/lore: the entries of a lorebook, or of the book inside a card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from innkeep.adapters.answers import Answer, Field, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.editing import Desk, Seen
from innkeep.bot.commands.finders import NamedBook
from innkeep.bot.commands.lore import describe_book, why_idle
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages, confirm
from innkeep.bot.commands.registry import HIDDEN, Among, command
from innkeep.bot.commands.scopes import check_keeper, editable, keeps
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.library import books
from innkeep.core.library.books import BookEntry
from innkeep.core.library.fields import BOOK_ENTRY
from innkeep.core.library.patches import pointer
from innkeep.core.library.revisions import revise
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError

MOST_FOUND = 200
MOST_BOOKS_SEARCHED = 1000

Row = Annotated[int | None, HIDDEN]  # A button names an entry by its row, which is short whatever its key is.


@command("lore show")
async def show_book(call: Call, book: NamedBook, page: int = 1, turned: Flag = 0) -> Answer:
    check_keeper(call, book)
    pages = Pages("lore show", await books.count_entries(call.inn.library, book), page, turned, {"book": book})
    entries = await books.page_of_entries(call.inn.library, book, PAGE_SIZE, pages.offset)
    heading = (await describe_book(call, book)).removeprefix("• ")
    return _listed(pages, heading, entries, "lore edit")


@command("lore search")
async def search(call: Call, text: str, book: NamedBook | None = None, page: Flag = 1, turned: Flag = 0) -> Answer:
    library = call.inn.library
    if book:
        check_keeper(call, book)
        searched = [book]
    else:
        shelf = await library.search(await call.listed_spaces(Kind.LOREBOOK), Kind.LOREBOOK, limit=MOST_BOOKS_SEARCHED)
        searched = [each for each in (*await call.cast(), *shelf) if keeps(call, each)]
    found: list[BookEntry] = []
    for each in searched:
        if len(found := found + await books.search_entries(library, each, text)) > MOST_FOUND:
            break
    pages = Pages("lore search", len(found[:MOST_FOUND]), page, turned, {"text": text, "book": book or ""})
    heading = say("lore-found-many" if len(found) > MOST_FOUND else "lore-found", count=pages.total, text=text)
    return _listed(pages, heading, pages.of(found), "lore edit", with_book=not book)


@command("lore add")
async def add(call: Call, book: NamedBook, keys: str = "", content: str = "", title: str = "") -> Answer | Form:
    book = await editable(call, book)
    if not content:
        fields = [
            Field("keys", words("command-lore-add.keys"), keys, required=False, long=False),
            Field("content", words("command-lore-add.content")),
            Field("title", words("command-lore-add.title"), title, required=False, long=False),
        ]
        return Form(book.name, action("lore add", book=book), fields)
    given = {"keys": keys, "content": content, "title": title, "constant": "no" if keys else "yes"}
    entry = await books.add_entry(call.inn.library, book, call.standing.author, given)
    buttons = [
        button(words("card-edit-button"), "lore edit", book=book, row=entry.row),
        button(words("lore-add-button"), "lore add", book=book),
    ]
    added = answer("lore-added" if keys else "lore-added-constant", *buttons, name=book.name, entry=_name(entry))
    return await _with_caution(call, book, added)


@command("lore edit")
async def edit_entry(
    call: Call,
    book: NamedBook,
    entry: str = "",
    field: Annotated[str, Among(BOOK_ENTRY.fields)] = "",
    text: str = "",
    file: Attachment | None = None,
    row: Row = None,
    seen: Seen = None,
    rare: Flag = 0,
) -> Answer | Form:
    check_keeper(call, book)
    book = await editable(call, book) if field else book
    if isinstance(chosen := await _choose(call, book, entry, row, "lore edit"), Answer):
        return chosen
    values: dict[str, Document | int] = {"book": book, "row": chosen.row}
    at = await books.path_to(call.inn.library, chosen)
    desk = Desk(book, books.sheet_of(book), chosen.body, "lore edit", values, _name(chosen), at)
    if field:
        outcome = await desk.change(call, field, text, file, seen)
        return await _with_caution(call, book, outcome) if isinstance(outcome, Answer) else outcome
    if rare:
        return desk.overview(button(words("form-earlier"), "lore edit", **values), rare=True)
    more = button(words("form-later"), "lore edit", **values, rare=1)
    return desk.overview(more, button(words("lore-remove-button"), "lore remove", **values))


@command("lore remove")
async def remove(call: Call, book: NamedBook, entry: str = "", row: Row = None, seen: Seen = None) -> Answer:
    book = await editable(call, book)
    if isinstance(chosen := await _choose(call, book, entry, row, "lore remove"), Answer):
        return chosen
    if seen is None:
        agreed = action("lore remove", book=book, row=chosen.row, seen=book.revision)
        return confirm(say("lore-ask-remove", entry=_name(chosen), name=book.name), words("lore-remove-button"), agreed)
    patch = [{"op": "remove", "path": pointer(await books.path_to(call.inn.library, chosen))}]
    await revise(call.inn.library, book, call.standing.author, patch, seen)
    await call.audit("lore remove", book.name, book.space)
    return Answer(say("lore-removed", entry=_name(chosen), name=book.name), replaces=True)


async def _with_caution(call: Call, book: Document, told: Answer) -> Answer:
    return replace(told, text=f"{told.text} {await why_idle(call, book)}".strip())


async def _choose(call: Call, book: Document, name: str, row: int | None, then: str) -> BookEntry | Answer:
    """The entry that is meant, or a list to pick it from."""
    if row is not None:
        return await books.entry_in_row(call.inn.library, book, row)
    if not name:
        return await show_book(call, book)
    if not (found := await books.entries_named(call.inn.library, book, name)):
        raise UserError("lore-unknown-entry", entry=name, name=book.name)
    if len(found) == 1:
        return found[0]
    return _listed(Pages(then, 0, 1, 0), say("lore-which-entry", entry=name), found[:PAGE_SIZE], then)


def _listed(pages: Pages, heading: str, entries: Sequence[BookEntry], then: str, with_book: bool = False) -> Answer:
    lines = [
        say(
            "lore-entry-line",
            entry=f"{entry.book.name} › {_name(entry)}" if with_book else _name(entry),
            state="off" if entry.read("enabled") == "no" else "always" if entry.read("constant") == "yes" else "keyed",
            text=excerpt(entry.read("content"), 80),
        )
        for entry in entries
    ]
    return pages.answer([heading, *lines], [button(_name(e), then, book=e.book, row=e.row) for e in entries])


def _name(entry: BookEntry) -> str:
    return f"#{excerpt(entry.number, 20)} {excerpt(entry.title, 40)}".strip()
