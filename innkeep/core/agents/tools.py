"""Tools with which an agent reads further than its prompt. They change nothing, and know only what the speaker does."""

import asyncio
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, or_

from innkeep.core.chats.snapshots import BEFORE
from innkeep.core.formats.lorebooks import LoreEntry
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.lore.book import split_decorators
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.scene import Action, Line, Scene
from innkeep.core.scenes.sending import Sending
from innkeep.core.store.tables import Message
from innkeep.core.tasks.moments import Moment
from innkeep.core.text.sealing import unsealed

MOST_READ, MOST_FOUND, MOST_WORDS = 20, 8, 6
EXCERPT, WHOLE = 300, 2000  # Characters.
NOTHING = "Nothing was found."


class Words(BaseModel):
    words: str = Field(min_length=1, max_length=200, pattern=r"\S", description="All of them must occur.")


class Stretch(BaseModel):
    first: int = Field(ge=1, le=1_000_000_000, description="A message's number. The story's first is 1.")
    count: int = Field(10, ge=1, description=f"At most {MOST_READ}.")


class Title(BaseModel):
    title: str


def chat_tools(moment: Moment) -> list[Tool]:
    end = moment.cue.below - (moment.cue.action is Action.CONTINUE)

    async def find(below: int, limit: int, *conditions: ColumnElement[bool]) -> Sequence[Line]:
        query = BEFORE.add_columns(Message.role, Message.name, Message.text)
        query = query.where(~Message.hidden, moment.viewpoint.witnessed(), *conditions)
        place = {"chat": moment.setup.chat.id, "below": min(below, end)}
        async with moment.db.read() as session:
            rows = (await session.execute(query.limit(limit), place)).all()
        return await Sending(moment.scene).lines([Line(*row) for row in reversed(rows)])

    async def read(asked: Stretch) -> str:
        start, count = asked.first - 1, min(asked.count, MOST_READ)
        rows = await find(start + count, count, Message.depth >= start)
        return "\n\n".join(f"#{row.depth + 1} {row.name}: {row.text[:WHOLE]}" for row in rows) or NOTHING

    async def search(asked: Words) -> str:
        words = _words(asked)
        rows = await find(end, MOST_FOUND, *map(_holds, words))
        return "\n\n".join(f"#{row.depth + 1} {row.name}: {_around(row.text, words[0])}" for row in rows) or NOTHING

    return [
        Tool("chat_search", "Find the latest messages of the story that hold some words.", Words, search),
        Tool("chat_read", f"Read messages of the story, which has {end}, by number.", Stretch, read),
    ]


def lore_tools(moment: Moment) -> list[Tool]:
    scene = moment.scene

    def search(asked: Words) -> str:
        words = _words(asked)

        def holds(*texts: str) -> bool:
            text = " ".join(texts).casefold()
            return all(word in text for word in words)

        found = [each for each in _entries(scene) if holds(each.title, *each.keys, each.content)]
        found.sort(key=lambda each: not holds(each.title, *each.keys))
        lines = (f"[{each.title}] {_around(_text(scene, each), words[0])}" for each in found[:MOST_FOUND])
        return "\n\n".join(lines) or NOTHING

    def read(asked: Title) -> str:
        title = asked.title.strip("[] ").casefold()
        if not (entry := next((each for each in _entries(scene) if each.title.casefold() == title), None)):
            raise ToolError("No entry has that title. Find its title with lore_search.")
        return _text(scene, entry)[: 2 * WHOLE]

    return [
        Tool("lore_search", "Find lore entries, active or not.", Words, lambda asked: asyncio.to_thread(search, asked)),
        Tool("lore_read", "Read one lore entry whole.", Title, lambda asked: asyncio.to_thread(read, asked)),
    ]


def _words(asked: Words) -> list[str]:
    return asked.words.replace("\0", "\ufffd").casefold().split()[:MOST_WORDS]


def _holds(word: str) -> ColumnElement[bool]:
    """SQLite ignores case only in ASCII."""
    return or_(*(Message.text.icontains(each, autoescape=True) for each in {word, word.capitalize(), word.upper()}))


def _around(text: str, word: str) -> str:
    start = max(text.casefold().find(word) - EXCERPT // 3, 0)
    return "…" * bool(start) + text[start : start + EXCERPT] + "…" * (len(text) > start + EXCERPT)


def _entries(scene: Scene) -> Iterator[LoreEntry]:
    """But for those that are off, or meant for other characters."""
    for book in (*scene.books, *scene.chat_books, *scene.persona_books, *scene.space_books):
        for entry in book.entries:
            meant = not entry.character_filter or entry.character_filter.admits(scene.card.name, scene.card.tags)
            if meant and not entry.disabled:
                yield entry


def _text(scene: Scene, entry: LoreEntry) -> str:
    return unsealed(Environment(scene).expand(split_decorators(entry.content)[1]))
