"""/search: the web in this chat, and the notes that came from it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from innkeep.adapters.answers import Answer, File
from innkeep.adapters.markup import escape
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.dials import Pick, Picker
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import control
from innkeep.bot.wording import excerpt, say
from innkeep.core.formats.decoding import write_json
from innkeep.core.library.settings import change_setting, space_settings
from innkeep.core.search.notes import BOOK, as_book, forget, notes_of, sharing
from innkeep.core.search.service import Search
from innkeep.core.search.settings import NAME, Mode, SearchSettings
from innkeep.core.store.tables import Chat
from innkeep.core.store.tables.search import SearchNote
from innkeep.errors import UserError

RESULTS_SHOWN = 5


class Notes(Picker[SearchNote]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[SearchNote]]:
        notes = (await _book(viewer, chat))[0] if (chat := await viewer.current_chat()) else []
        return [Pick(note, note.title, f"#{note.id}", [note.title]) for note in notes]


NamedNote = Annotated[SearchNote, Notes("search-unknown-note")]


@command("search show")
async def show_search(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    chat = await call.chat()
    (notes, shared), mode = await _book(call, chat), SearchSettings.of(chat).mode
    lines = [_state(call, mode), say("search-notes", count=len(notes)), *[say("search-shared")] * shared]
    pages = Pages("search show", len(notes), page, turned)
    shown = pages.of(notes[::-1])
    lines += [
        say("search-line" if note.chat_id == chat.id else "search-line-shared", name=note.title) for note in shown
    ]
    buttons = [button(note.title, "search note", note=f"#{note.id}") for note in shown]
    switch = control("search-off-button", "search off") if mode else control("search-on-button", "search on")
    return pages.answer(lines, [*buttons, switch] if call.manages else buttons)


@command("search on", Level.GAME_MASTER)
async def switch_on(call: Call, mode: Mode = "agent") -> Answer:
    call.check_feature("search")
    return await _switch(call, mode)


@command("search off", Level.GAME_MASTER)
async def switch_off(call: Call) -> Answer:
    return await _switch(call, None)


@command("search web", Level.GAME_MASTER)
async def search_web(call: Call, query: str) -> Answer:
    call.check_feature("search")
    results = (await call.inn.plugins[Search].search(query, call.ticket))[:RESULTS_SHOWN]
    lines = [
        f"**{escape(excerpt(title, 80))}**\n{escape(url)}\n{escape(excerpt(text, 160))}" for title, url, text in results
    ]
    return Answer("\n\n".join(lines) or say("search-nothing"))


@command("search note")
async def show_note(call: Call, note: NamedNote) -> Answer:
    when = say("search-constant") if note.constant else say("search-keyed", keywords=", ".join(note.keywords))
    lines = [f"**{escape(note.title)}**", escape(note.content), "", when, *map(escape, note.sources)]
    own = call.manages and note.chat_id == (await call.chat()).id
    return Answer("\n".join(lines), [[control("search-forget-button", "search forget", note=f"#{note.id}")]] * own)


@command("search forget", Level.GAME_MASTER)
async def forget_note(call: Call, note: NamedNote) -> Answer:
    if note.chat_id != (await call.chat()).id:
        raise UserError("search-not-own", name=note.title, chat=f"#{note.chat_id}")
    async with call.inn.db.write(note.chat_id) as session:
        await forget(session, note)
    return answer("search-forgotten", name=note.title)


@command("search share", Level.GAME_MASTER)
async def share_notes(call: Call, state: Literal["on", "off"] = "on") -> Answer:
    chat = await call.chat()
    async with call.inn.db.write() as session:
        await change_setting(session, chat.space, NAME, {str(chat.id): state == "on" or None})
    return answer("search-shared" if state == "on" else "search-unshared")


@command("search export")
async def export_notes(call: Call) -> Answer:
    if not (notes := (await _book(call, await call.chat()))[0]):
        raise UserError("search-no-notes")
    return Answer(say("search-exported", count=len(notes)), files=[File(f"{BOOK}.json", write_json(as_book(notes)))])


async def _switch(call: Call, mode: Mode | None) -> Answer:
    await call.change_feature(NAME, mode=mode)
    return Answer(_state(call, mode))


def _state(call: Call, mode: Mode | None) -> str:
    search = call.inn.plugins[Search]
    if not mode:
        return say("search-off")
    lines = [say("search-on", provider=search.provider.name)]
    lines += [say("search-on-agent")] if mode != "tools" else []
    return "\n".join(lines + ([say("search-on-tools")] if mode != "agent" else []))


async def _book(viewer: Viewer, chat: Chat) -> tuple[list[SearchNote], bool]:
    """The notes that this chat reads, and whether it shares its own."""
    async with viewer.inn.db.read() as session:
        shared = sharing((await space_settings(session, chat.space)).rows)
        return await notes_of(session, chat, shared=shared), chat.id in shared
