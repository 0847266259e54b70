"""/regex"""

from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.finders import SUGGESTIONS, document_label
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.commands.scopes import editable, usable
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import in_force, settings_of
from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.loose import dig
from innkeep.core.library.bindings import Scope, bind, bound, unbind
from innkeep.core.library.documents import READ_ONLY, fold
from innkeep.core.library.revisions import edit
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.errors import UserError

MOST_SCRIPTS = 1000


@dataclass(frozen=True)
class Script:
    """A document of its own or, with an index, one that a card or a preset carries."""

    document: Document
    name: str
    index: int | None = None

    @property
    def reference(self) -> str:
        return f"#{self.document.id}" if self.index is None else f"#{self.document.id}.{self.index}"

    def label(self, viewer: Viewer) -> str:
        return document_label(viewer, self.document) if self.index is None else f"{self.name} ({self.document.name})"

    def within(self, body: Json) -> Json:
        return body if self.index is None else _carried(body)[self.index]


class Scripts(Finder):
    async def find(self, viewer: Viewer, text: str) -> Script | None:
        found = [each for each in await _scripts(viewer) if fold(text) in (each.reference, fold(each.name))]
        return min(found, key=lambda each: viewer.spaces(Kind.REGEX).index(each.document.space), default=None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        found = [each for each in await _scripts(viewer) if fold(typed) in fold(each.name)]
        return [Choice(each.label(viewer), each.reference, each.name) for each in found[:SUGGESTIONS]]

    def missing(self, text: str) -> UserError:
        return UserError("library-unknown-regex", name=text)


NamedScript = Annotated[Script, Scripts()]


@command("regex list", Level.GAME_MASTER)
async def list_scripts(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    scripts = await _scripts(call)
    pages = Pages("regex list", len(scripts), page, turned)
    async with call.inn.db.read() as session:
        in_use = {document.id for _, document in await bound(session, call.standing.space)}
    lines, buttons = [], []
    for script in pages.of(scripts):
        disabled = script.within(await call.inn.library.outline(script.document)).get("disabled")
        state, other = (
            ("off", "on") if disabled or (script.index is None and script.document.id not in in_use) else ("on", "off")
        )
        lines.append(say("regex-line", name=script.label(call), state=state))
        label = words("regex-switch-button", name=script.name, state=other)
        buttons.append(button(label, f"regex {other}", script=script.reference))
    return pages.answer([say("regex-list", count=len(scripts)), *lines], buttons)


@command("regex on", Level.GAME_MASTER)
async def turn_on(call: Call, script: NamedScript) -> Answer:
    document = await _switch(call, script, await usable(call, script.document), disabled=False)
    if script.index is None:
        async with call.inn.db.write() as session:
            if document.id not in {each.id for _, each in await bound(session, call.standing.space)}:
                await bind(session, Scope(call.standing.space), document)  # Binding again would change their order.
    return answer("regex-on", name=script.name)


@command("regex off", Level.GAME_MASTER)
async def turn_off(call: Call, script: NamedScript) -> Answer:
    if script.index is None and script.document.space in READ_ONLY:
        async with call.inn.db.write() as session:
            await unbind(session, Scope(call.standing.space), script.document)
    elif script.document.space in (call.standing.space, *READ_ONLY):
        await _switch(call, script, script.document, disabled=True)
    return answer("regex-off", name=script.name)


async def _switch(call: Call, script: Script, document: Document, *, disabled: bool) -> Document:
    if bool(script.within(await call.inn.library.outline(document)).get("disabled")) != disabled:
        document = await editable(call, document)
        editor = call.standing.author
        await edit(call.inn.library, document, editor, lambda body: script.within(body).update(disabled=disabled))
    return document


async def _scripts(viewer: Viewer) -> list[Script]:
    """The library's, and those that this chat's cards and preset carry."""
    library, carriers = viewer.inn.library, [*await viewer.cast()]
    if chat := await viewer.current_chat():
        async with viewer.inn.db.read() as session:
            found = await bound(session, chat.space, chat.id, [card.id for card in carriers])
        chosen = in_force(found, settings_of(chat), carriers[0].id if carriers else None)
        if not chosen.card_preset and (preset := chosen.documents.get(Kind.PRESET)):
            carriers.append(preset)
    own = await library.search(await viewer.listed_spaces(Kind.REGEX), Kind.REGEX, limit=MOST_SCRIPTS)
    return [Script(document, document.name) for document in own] + [
        Script(carrier, str(body.get("scriptName") or index + 1), index)
        for carrier in carriers
        for index, body in enumerate(_carried(await library.outline(carrier)))
    ]


def _carried(body: Json) -> list[Json]:
    scripts = dig(card_fields(body), ("extensions", "regex_scripts"))
    return [each for each in scripts if isinstance(each, dict)] if isinstance(scripts, list) else []
