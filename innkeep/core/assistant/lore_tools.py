"""The assistant's tools for lore entries. They see the books as the waiting proposals would leave them."""

import asyncio
import copy
import json
import sys
from collections.abc import Sequence
from random import Random

from pydantic import Field

from innkeep.core.assistant.bench import Bench
from innkeep.core.assistant.card_tools import NO_CHANGE, PROPOSED, Arguments, rewritten
from innkeep.core.assistant.judging import in_words
from innkeep.core.assistant.work import Work
from innkeep.core.formats.lorebooks import LoreEntry, LoreSettings, as_world_info
from innkeep.core.library.books import SEARCHED, blank_entry, title_of
from innkeep.core.library.documents import fold
from innkeep.core.library.fields import BOOK_ENTRY, LORE_POSITIONS
from innkeep.core.library.settings import space_settings
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.lore.book import Book
from innkeep.core.lore.scan import Query, activate_lore
from innkeep.core.store.tables import Json, Kind
from innkeep.core.text.regexes import Regexes
from innkeep.core.text.tokens import count_tokens
from innkeep.errors import UserError

PAGE = 25
GLIMPSE = 120  # Characters of an entry, in a list of them.
SETTINGS = [name for name in BOOK_ENTRY.fields if name not in ("title", "content", "keys")]


class InBook(Arguments):
    book: str = Field("", description="The primary one, unless another is named")


class QueryEntries(Arguments):
    text: str = Field("", description="One word or stem, sought in titles, keywords and content. Empty lists all")
    skip: int = Field(0, ge=0)


class OneEntry(InBook):
    id: str


class Setting(Arguments):
    name: str = Field(description=", ".join(SETTINGS))
    value: str | int | bool = Field(description=f"A number, yes or no, or for position: {', '.join(LORE_POSITIONS)}")


class AddEntry(InBook):
    title: str
    keys: list[str]
    content: str = Field(min_length=1)
    settings: list[Setting] = Field([], description="Only those that are to differ from the usual")


class UpdateEntry(OneEntry):
    title: str | None = None
    keys: list[str] | None = None
    content: str | None = None
    replaces: str = Field("", description="The exact passage that content replaces. Without it, content is all of it")
    settings: list[Setting] = Field([], description="As in add_entry")


class Line(Arguments):
    line: str


class LoreTools:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def tools(self) -> list[Tool]:
        return [
            Tool("query_entries", "Search or list the lore entries.", QueryEntries, self._query),
            Tool("fetch_entry", "Read one entry whole.", OneEntry, self._fetch),
            Tool("add_entry", "Add an entry. It is used when a message has one of its keys.", AddEntry, self._add),
            Tool("update_entry", "Change an entry. What you leave out stays.", UpdateEntry, self._update),
            Tool("delete_entry", "Delete an entry.", OneEntry, self._delete),
            Tool("test_line", "Find out which entries a player's line would fire.", Line, self._test),
        ]

    async def _query(self, asked: QueryEntries) -> str:
        found = await asyncio.to_thread(_matching, await self._bench.books(), fold(asked.text))
        shown = [_glimpse(book, number) for book, number in found[asked.skip : asked.skip + PAGE]]
        return json.dumps({"found": len(found), "entries": shown}, ensure_ascii=False)

    async def _fetch(self, asked: OneEntry) -> str:
        book, number = await self._entry(asked)
        return json.dumps(in_words(book.sheet, book.draft.entries[number]), ensure_ascii=False)

    async def _add(self, asked: AddEntry) -> str:
        book = await self._bench.book(asked.book)
        entry = _written(book, blank_entry(book.origin.kind, book.draft.free_number), asked, asked.content)
        return f"{PROPOSED} Its id is {book.add_entry(entry)}."

    async def _update(self, asked: UpdateEntry) -> str:
        book, number = await self._entry(asked)
        entry, content = book.draft.entries[number], asked.content
        if content is not None:
            content = rewritten(book.sheet.read(entry, "content"), asked.replaces, content)
        if (changed := _written(book, entry, asked, content)) == entry:
            raise ToolError(NO_CHANGE)
        book.change_entry(number, changed)
        return PROPOSED

    async def _delete(self, asked: OneEntry) -> str:
        book, number = await self._entry(asked)
        book.change_entry(number, None)
        return PROPOSED

    async def _test(self, asked: Line) -> str:
        async with self._bench.library.db.read() as session:
            stored = await space_settings(session, self._bench.conversation.space)
        settings = LoreSettings.model_validate(stored.world_info)
        return await asyncio.to_thread(_fired, await self._bench.books(), settings, asked.line)

    async def _entry(self, asked: OneEntry) -> tuple[Work, str]:
        book, number = await self._bench.book(asked.book), asked.id.removeprefix("#")
        if number not in book.draft.entries:
            raise ToolError(f"{book.name} has no entry with the id {asked.id}.")
        return book, number


def _matching(books: Sequence[Work], text: str) -> list[tuple[Work, str]]:
    return [
        (book, number)
        for book in books
        for number, entry in book.draft.entries.items()
        if any(text in fold(book.sheet.read(entry, name)) for name in SEARCHED)
    ]


def _glimpse(book: Work, number: str) -> Json:
    sheet, entry = book.sheet, book.draft.entries[number]
    texts = {"title": title_of(sheet, entry), "keys": sheet.read(entry, "keys"), "begins": sheet.read(entry, "content")}
    return {"book": book.name, "id": number} | {name: text[:GLIMPSE] for name, text in texts.items()}


def _written(book: Work, entry: Json, asked: AddEntry | UpdateEntry, content: str | None) -> Json:
    texts = {"title": asked.title, "keys": None if asked.keys is None else "\n".join(asked.keys), "content": content}
    for setting in asked.settings:
        if setting.name not in SETTINGS:
            raise ToolError(f"There is no setting “{setting.name}”. There are: {', '.join(SETTINGS)}.")
        texts[setting.name] = (
            ("yes" if setting.value else "no") if isinstance(setting.value, bool) else str(setting.value)
        )
    entry = copy.deepcopy(entry)
    for name, text in texts.items():
        try:
            if text is not None:
                book.sheet.write(entry, name, text.strip())
        except UserError as error:
            raise ToolError(
                f"{name} cannot be “{text}”. {error.details.get('choices', 'It is a whole number.')}"
            ) from None
    return entry


def _fired(books: Sequence[Work], settings: LoreSettings, line: str) -> str:
    """The scan of a real turn, on a story of one line, with no budget and with every chance taken."""
    shelf = [Book([_playable(book, *each) for each in book.draft.entries.items()], book.name) for book in books]
    query = Query([shelf], settings, lambda _: line, 1, 1, sys.maxsize, count_tokens, str, Random(0))
    trace = activate_lore(query, Regexes([]), []).trace
    fired = [{"book": f.book, "id": f.uid, "title": f.title, "cause": f.cause, "key": f.key} for f in trace.fired]
    near = {name: f"{miss.reason} {miss.detail}".strip() for name, miss in trace.missed.items()}
    return json.dumps({"fired": fired, "nearly fired": near}, ensure_ascii=False)


def _playable(book: Work, number: str, entry: Json) -> LoreEntry:
    spelled = as_world_info(entry, 0) if book.origin.kind is Kind.CARD else entry
    return LoreEntry.model_validate(spelled | {"uid": number, "useProbability": False})
