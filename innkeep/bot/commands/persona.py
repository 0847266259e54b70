"""/persona"""

import re
from dataclasses import replace
from typing import Annotated

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment, Choice
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.card_assets import CardPersona, personas_on_offer
from innkeep.bot.commands.documents import avatar_files, rename_document
from innkeep.bot.commands.editing import Desk, Seen, change_picture
from innkeep.bot.commands.finders import PERSONAS, SUGGESTIONS, NamedCard, NamedPersona
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import Among, Finder, command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.players import seat, wear, worn_id
from innkeep.core.library.bindings import Scope, unbind
from innkeep.core.library.documents import NewDocument, fold
from innkeep.core.library.fields import PERSONA
from innkeep.core.library.keeping import card_space
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError

MOST_OFFERED = 3  # As buttons, in one row.
NAME_END = re.compile(r"[,:]\s+|[，｜]|\s+[-–—]\s+|\s+")


class Wearable(Finder):
    """Their own personas, and those that this chat's cards carry."""

    async def find(self, viewer: Viewer, text: str) -> Document | CardPersona | None:
        if own := await PERSONAS.find(viewer, text):
            return own
        return next((p for p in await personas_on_offer(viewer) if fold(text) in (p.reference, fold(p.name))), None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        offered = [each for each in await personas_on_offer(viewer) if fold(typed) in fold(each.name)]
        choices = [Choice(f"{each.name} ({each.card.name})", each.reference, each.name) for each in offered]
        return (choices + await PERSONAS.suggest(viewer, typed))[:SUGGESTIONS]

    def missing(self, text: str) -> UserError:
        return PERSONAS.missing(text)


@command("persona new")
async def new_persona(call: Call, name: str, description: str = "") -> Answer:
    library, body = call.inn.library, {"name": " ".join(name.split()), "description": description}
    persona = await library.named(call.spaces(Kind.PERSONA), Kind.PERSONA, name)
    # Making the same persona twice only wears it.
    if not persona or (description and description != PERSONA.read(await library.outline(persona), "description")):
        persona = await library.create(call.standing.own_space, NewDocument(Kind.PERSONA, name, body))
    worn = await use_persona(call, persona)
    if PERSONA.read(await library.outline(persona), "description"):
        return worn
    describe = button(words("persona-describe-button"), "persona edit", persona=persona, field="description")
    rename = button(words("persona-rename-button"), "persona rename", persona=persona)
    buttons = [[describe, rename]]
    if parts := _name_and_description(persona.name):
        buttons.append([button(words("persona-split-button", name=parts[0]), "persona split", persona=persona)])
    return Answer(f"{worn.text} {say('persona-nondescript')}", buttons)


@command("persona split", listed=False)
async def split_persona(call: Call, persona: NamedPersona) -> Answer:
    """Move the end of its name into its description, unless it has one by now."""
    parts = _name_and_description(persona.name)
    if not parts or PERSONA.read(await call.inn.library.outline(persona), "description"):
        raise UserError("persona-split-late", name=persona.name)
    await rename_document(call, persona, parts[0])
    await edit_persona(call, persona, "description", parts[1])
    return answer("persona-split", name=parts[0], description=parts[1])


def _name_and_description(line: str) -> tuple[str, str] | None:
    """A guess: the name ends at a mark, or before the first word in lower case, as in "Lyra Vale a bard"."""
    for gap in NAME_END.finditer(line):
        name, rest = line[: gap.start()], line[gap.end() :]
        if name and rest and (gap[0].strip() or rest[0].islower()):
            return name, rest
    return None


@command("persona use")
async def use_persona(call: Call, persona: Annotated[Document | CardPersona, Wearable()]) -> Answer:
    if isinstance(persona, Document):
        await _wear(call, persona)
    else:  # For this chat alone, so it does not become what they wear in the next.
        new, chat = NewDocument(Kind.PERSONA, persona.name, persona.body), await call.chat()
        borrowed, _ = await call.inn.library.add(card_space(persona.card.id), new)
        async with call.inn.db.write() as session:
            (await seat(session, chat, call.standing.author)).persona_id = borrowed.id
    return answer("persona-worn", name=persona.name)


@command("persona off")
async def take_off(call: Call) -> Answer:
    await _wear(call, None)
    return answer("persona-worn", name=call.person.name)


@command("persona list")
async def list_personas(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces, chat = call.inn.library, call.spaces(Kind.PERSONA), await call.current_chat()
    pages = Pages("persona list", await library.count(spaces, Kind.PERSONA), page, turned)
    personas = await library.search(spaces, Kind.PERSONA, limit=PAGE_SIZE, offset=pages.offset)
    async with call.inn.db.read() as session:
        worn = await worn_id(session, call.standing.space, chat, call.standing.author.person)
    lines = [say("persona-line-worn" if each.id == worn else "persona-line", name=each.name) for each in personas]
    buttons = [button(each.name, "persona use", persona=each) for each in personas]
    listed = pages.answer([say("persona-list", count=pages.total, name=call.person.name), *lines], buttons)
    return await with_offer(call, listed) if pages.number == 1 else listed


async def with_offer(call: Call, news: Answer) -> Answer:
    """`news`, and then the personas that this chat's cards carry."""
    if not (offered := await personas_on_offer(call)):
        return news
    text = f"{news.text}\n{say('persona-offered', names=', '.join(each.name for each in offered))}"
    buttons = [button(words("persona-wear-button", name=p.name), "persona use", persona=p.reference) for p in offered]
    return replace(news, text=text, buttons=[buttons[:MOST_OFFERED], *[row for row in news.buttons if row][-4:]])


@command("persona edit")
async def edit_persona(
    call: Call,
    persona: NamedPersona,
    field: Annotated[str, Among(PERSONA.fields)] = "",
    text: str = "",
    file: Attachment | None = None,
    seen: Seen = None,
) -> Answer | Form:
    body = await call.inn.library.outline(persona)
    desk = Desk(persona, PERSONA, body, "persona edit", {"persona": persona}, persona.name)
    if field:
        return await desk.change(call, field, text, file, seen)
    return replace(desk.overview(), files=await avatar_files(call, persona))


@command("persona avatar")
async def set_avatar(call: Call, file: Attachment, persona: NamedPersona) -> Answer:
    return await change_picture(call, persona, file)


@command("persona bind")
async def bind_persona(call: Call, persona: NamedPersona, card: NamedCard) -> Answer:
    await call.bind(Scope(call.standing.own_space, holder_id=card.id), persona)
    return answer("persona-bound", name=persona.name, card=card.name)


@command("persona unbind")
async def unbind_persona(call: Call, card: NamedCard) -> Answer:
    async with call.inn.db.write() as session:
        await unbind(session, Scope(call.standing.own_space, holder_id=card.id), Kind.PERSONA)
    return answer("persona-unbound", card=card.name)


async def _wear(call: Call, persona: Document | None) -> None:
    chat = await call.current_chat()
    async with call.inn.db.write() as session:
        await wear(session, call.standing.space, chat, call.standing.author, persona)
