"""/lore trace and /lore why"""

import itertools
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import Choice, pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.diagnosis.prompts import Sent
from innkeep.core.formats.lorebooks import LoreEntry
from innkeep.core.library.documents import fold
from innkeep.core.lore.trace import Cause, Fired, LoreTrace, entry_id
from innkeep.core.scenes.setup import Setup
from innkeep.core.text.digests import digest
from innkeep.errors import UserError

LONGEST_CHAIN = 5  # Of a longer one, the middle is left out.
NAME_LENGTH = 40


class BookEntry(NamedTuple):
    book: str
    entry: LoreEntry

    @property
    def handle(self) -> str:
        """Short enough for a button, and the same for as long as the entry exists."""
        return "#" + digest(entry_id(*self), 6)


class EntriesInPlay(Finder):
    """An entry of any book that this chat uses: by its title, or else by one of its keys."""

    async def find(self, viewer: Viewer, text: str) -> BookEntry | None:
        entries, name = await self._entries(viewer), fold(text)
        by_handle = (each for each in entries if text.startswith("#") and each.handle == text)
        by_title = (each for each in entries if fold(each.entry.title) == name)
        by_key = (each for each in entries if name in map(fold, each.entry.keys))
        return next(itertools.chain(by_handle, by_title, by_key), None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        entries, name = await self._entries(viewer), fold(typed)
        found = (each for each in entries if name in fold(" ".join((each.entry.title, *each.entry.keys))))
        return [
            Choice(f"{excerpt(each.entry.title, 55)} · {excerpt(each.book, 40)}", each.handle, each.entry.title)
            for each in itertools.islice(found, SUGGESTIONS)
        ]

    def missing(self, text: str) -> UserError:
        return UserError("trace-unknown-entry", name=text)

    async def _entries(self, viewer: Viewer) -> list[BookEntry]:
        if not (chat := await viewer.current_chat()):
            return []
        setup = await viewer.inn.scenes.setup(chat.id)
        return [BookEntry(book.name, entry) for book in setup.books() for entry in book.entries]


@command("lore trace", Level.GAME_MASTER)
async def trace_lore(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    setup = await call.setup()
    if not any(book.entries for book in setup.books()):
        return Answer(say("trace-no-books"))
    sent, which = await _last_or_next(call, setup)
    trace, sources = sent.prompt.lore, sent.sources
    pages = Pages("lore trace", len(trace.fired), page, turned)
    tokens = sum(fired.tokens for fired in trace.fired)
    lines = [say("trace-heading", count=len(trace.fired), which=which, tokens=tokens, budget=trace.budget)]
    lines += [f"• {_chain(trace, fired, sources)}" for fired in trace.fired[pages.offset : pages.offset + PAGE_SIZE]]
    entries = (BookEntry(book.name, entry) for book in setup.books() for entry in book.entries)
    close = itertools.islice((each for each in entries if entry_id(*each) in trace.missed), 4)
    buttons = [
        Button(
            words("trace-why-button", name=excerpt(each.entry.title, 24)), pack_action("lore why", entry=each.handle)
        )
        for each in close
    ]
    return pages.answer([*lines, say("trace-footer")], buttons)


@command("lore why", Level.GAME_MASTER)
async def explain_entry(call: Call, entry: Annotated[BookEntry, EntriesInPlay()]) -> Answer:
    setup = await call.setup()
    sent, which = await _last_or_next(call, setup)
    names = {"name": entry.entry.title, "book": entry.book, "which": which}
    if isinstance(fate := sent.prompt.lore.why(*entry), Fired):
        chain = _chain(sent.prompt.lore, fate, sent.sources)
        return Answer(f"{say('trace-fired', **names)}\n{chain}")
    in_scene = setup.books(setup.actor(sent.cue.speaker.document.id), sent.cue.person)
    reason = fate.reason if any(book.name == entry.book for book in in_scene) else "elsewhere"
    keys = {"keys": ", ".join(entry.entry.keys), "secondary": ", ".join(entry.entry.secondary_keys)}
    why = say(f"trace-reason-{reason}", detail=fate.detail, logic=entry.entry.logic.name.lower(), **keys)
    upcoming = await call.inn.prompts.next(setup, call.standing.author.person, await call.reader())
    soon = which == "last" and isinstance(upcoming.prompt.lore.why(*entry), Fired)
    return Answer(" ".join([say("trace-missed", **names), why] + [say("trace-fires-next")] * soon))


async def _last_or_next(call: Call, setup: Setup) -> tuple[Sent, str]:
    if sent := await call.inn.prompts.last(setup, await call.reader()):
        return sent, "last"
    return await call.inn.prompts.next(setup, call.standing.author.person, await call.reader()), "next"


def _chain(trace: LoreTrace, fired: Fired, sources: Sequence[tuple[int, str]]) -> str:
    """message → key → entry → key → entry"""
    chain = trace.chain(fired)
    links = [
        say(
            "trace-link" if each.key else "trace-entry",
            word=excerpt(each.key, NAME_LENGTH),
            name=excerpt(each.title, NAME_LENGTH),
        )
        for each in chain
    ]
    if len(links) > LONGEST_CHAIN:
        links[1 : 2 - LONGEST_CHAIN] = ["…"]
    line = " → ".join([_origin(chain[0], sources), *links])
    return line if fired.placed else f"{line} {say('trace-no-slot')}"


def _origin(first: Fired, sources: Sequence[tuple[int, str]]) -> str:
    if first.cause is Cause.MESSAGE and first.message is not None and first.message < len(sources):
        depth, name = sources[first.message]
        return say("trace-said", name=excerpt(name, NAME_LENGTH), number=str(depth + 1))
    return say(f"trace-cause-{first.cause}")
