"""/preset copy, rename, delete, bind and unbind. Each takes a template too."""

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.documents import copy_document, delete_document, rename_document
from innkeep.bot.commands.finders import NamedCard, NamedPreset
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import usable
from innkeep.bot.commands.tuning import tuning_of
from innkeep.bot.wording import say
from innkeep.core.library.bindings import Scope, unbind
from innkeep.core.store.tables import Kind
from innkeep.errors import UserError


@command("preset copy")
async def copy_preset(call: Call, preset: NamedPreset, name: str = "") -> Answer:
    return await copy_document(call, preset, name)


@command("preset rename")
async def rename_preset(call: Call, preset: NamedPreset, name: str) -> Answer:
    return await rename_document(call, preset, name)


@command("preset delete")
async def delete_preset(call: Call, preset: NamedPreset) -> Answer:
    return await delete_document(call, preset, say("preset-delete-warning"))


@command("preset bind", Level.GAME_MASTER)
async def bind_preset(call: Call, preset: NamedPreset, card: NamedCard | None = None) -> Answer:
    """To a card, or else to the whole space."""
    preset, card = await usable(call, preset), card and await usable(call, card)
    await call.bind(Scope(call.standing.space, holder_id=card.id if card else None), preset)
    lines = [
        say("preset-bound-card", name=preset.name, card=card.name) if card else say("preset-bound", name=preset.name)
    ]
    tuning = await tuning_of(call)
    current = tuning.document if preset.kind is Kind.PRESET else tuning.chosen.documents.get(preset.kind)
    concerned = not card or (tuning.card is not None and tuning.card.id == card.id)
    if concerned and current and current.id != preset.id:
        lines.append(say("preset-outranked", name=tuning.name if preset.kind is Kind.PRESET else current.name))
    return Answer("\n".join(lines), replaces=call.agreed)


@command("preset unbind", Level.GAME_MASTER)
async def unbind_preset(call: Call, preset: NamedPreset, card: NamedCard | None = None) -> Answer:
    """From a card; or else from this chat or, if the chat had not chosen it, from the space."""
    space, chat = call.standing.space, await call.current_chat()
    nearest = ({"chat": Scope(space, chat.id)} if chat else {}) | {"space": Scope(space)}
    scopes = {"card": Scope(space, holder_id=card.id)} if card else nearest
    async with call.inn.db.write() as session:
        for place, scope in scopes.items():
            if await unbind(session, scope, preset):
                return answer("preset-unbound", name=preset.name, place=place, card=card.name if card else "")
    raise UserError("preset-not-bound", name=preset.name)
