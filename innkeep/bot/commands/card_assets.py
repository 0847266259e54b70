"""The personas and presets that a card carries: adding and removing them, and what a chat does with them."""

from dataclasses import dataclass

from innkeep.adapters.answers import Answer
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.finders import NamedCard, NamedPersona, NamedPreset
from innkeep.bot.commands.pages import MOST_BUTTONS, rows
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import check_keeper, editable
from innkeep.bot.wording import say
from innkeep.core.chats.settings import change_settings
from innkeep.core.library import assets
from innkeep.core.library.bindings import Scope
from innkeep.core.library.documents import READ_ONLY, fold
from innkeep.core.library.revisions import edit
from innkeep.core.store.tables import Chat, Document, Json, Kind
from innkeep.errors import UserError


@dataclass(frozen=True)
class CardPersona:
    card: Document
    index: int
    name: str
    body: Json

    @property
    def reference(self) -> str:
        return f"#{self.card.id}.{self.index}"


async def personas_on_offer(viewer: Viewer) -> list[CardPersona]:
    """Those of the cards in this room's chat, and no others."""
    return [
        CardPersona(card, index, name, body)
        for card in await viewer.cast()
        for index, (name, body) in enumerate(assets.card_personas(await viewer.inn.library.outline(card)).items())
    ]


async def start_with_preset(call: Call, chat: Chat, card: Document) -> str | None:
    """Give a new chat the preset that its card asks for: the card's own or, failing that, the space's of that name."""
    outline = await call.inn.library.outline(card)
    if not (name := assets.default_preset_name(outline)):
        return None
    if name in assets.card_presets(outline):
        async with call.inn.chats.writing(chat.id) as tree:
            change_settings(tree.chat, card_preset=name)
    elif preset := await call.inn.library.named([chat.space, *READ_ONLY], Kind.PRESET, name):
        await call.bind(Scope(chat.space, chat.id), preset)
    else:
        return None
    return name


@command("card attach")
async def attach(
    call: Call, card: NamedCard, persona: NamedPersona | None = None, preset: NamedPreset | None = None
) -> Answer:
    if not (chosen := [each for each in (persona, preset) if each]):
        raise UserError("card-attach-what")
    for each in chosen:
        check_keeper(call, each)
    bodies = {each.kind: await call.inn.library.whole(each) for each in chosen}
    if preset and (preset.kind is not Kind.PRESET or "temp" in bodies[Kind.PRESET]):
        raise UserError("card-attach-chat-preset", name=preset.name)
    card = await editable(call, card)

    def add(whole: Json) -> None:
        if persona:
            assets.add_persona(whole, persona.name, bodies[Kind.PERSONA])
        if preset:
            assets.add_preset(whole, preset.name, bodies[Kind.PRESET])

    await edit(call.inn.library, card, call.standing.author, add)
    return answer("card-attached", name=card.name, what=", ".join(each.name for each in chosen))


@command("card detach")
async def detach(call: Call, card: NamedCard, name: str = "") -> Answer:
    outline = await call.inn.library.outline(card)
    if not (names := [*assets.card_personas(outline), *assets.card_presets(outline)]):
        raise UserError("card-carries-nothing", name=card.name)
    if not (chosen := next((each for each in names if fold(each) == fold(name)), None)):
        buttons = [button(each, "card detach", card=card, name=each) for each in names[:MOST_BUTTONS]]
        return Answer(say("card-detach-which", name=card.name, names=", ".join(names)), rows(buttons, 2))
    card = await editable(call, card)
    remove = assets.remove_persona if chosen in assets.card_personas(outline) else assets.remove_preset
    await edit(call.inn.library, card, call.standing.author, lambda whole: remove(whole, chosen))
    return answer("card-detached", name=card.name, what=chosen)
