"""/cast: who is in a chat, and who speaks."""

from collections.abc import Sequence
from string import punctuation
from typing import Annotated

from sqlalchemy import update

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.adult import check_age
from innkeep.bot.commands.call import Call, Viewer, answer, nod
from innkeep.bot.commands.dials import Pick, Picker, Range
from innkeep.bot.commands.finders import NamedCard, NamedPreset
from innkeep.bot.commands.model import NamedConnection
from innkeep.bot.commands.pages import MOST_BUTTONS, Flag, rows
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import usable
from innkeep.bot.wording import say
from innkeep.core.chats.casting import bring_on, send_off
from innkeep.core.chats.due import Due, set_due
from innkeep.core.chats.settings import group_of
from innkeep.core.library.bindings import Scope, bind, unbind
from innkeep.core.library.documents import PRESET_KINDS
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes.addressing import named
from innkeep.core.scenes.cast import Actor
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import CastMember
from innkeep.errors import UserError

RUN = Range(1, 20, whole=True)


class Members(Picker[Actor]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[Actor]]:
        chat = await viewer.current_chat()
        cast = (await viewer.inn.scenes.setup(chat.id)).cast if chat else []
        return [Pick(actor, actor.document.name, f"#{actor.document.id}", _names(actor, cast)) for actor in cast]

    async def not_found(self, viewer: Viewer, text: str) -> UserError:
        await viewer.chat()  # Where there is none, that is the trouble.
        return self.missing(text)


def _names(actor: Actor, cast: Sequence[Actor]) -> list[str]:
    """Also each part of their name that means nobody else."""
    parts = [part for part in _parts(actor) if named(cast, part) == [actor]]
    parts = [part for part in parts if sum(part in _parts(each) for each in cast) == 1]
    return [name for name in (actor.document.name, actor.name, actor.character.card.nickname, *parts) if name]


def _parts(actor: Actor) -> list[str]:
    """People say "Gloria" for "Gloria, PA"."""
    return [word.strip(punctuation) for word in actor.name.split()]


NamedMember = Annotated[Actor, Members("cast-unknown")]


@command("cast list")
async def list_cast(call: Call) -> Answer:
    setup = await call.setup()
    strategy = setup.settings.together.activation_strategy.name.lower()
    lines = [say("cast-list", count=len(setup.cast)), *(_line(setup, actor) for actor in setup.cast)]
    lines += [say("cast-strategy", strategy=strategy)] if len(setup.cast) > 1 else []
    buttons = [button(each.name, "cast speak", card=f"#{each.document.id}") for each in setup.cast[:MOST_BUTTONS]]
    return Answer("\n".join(lines), rows(buttons, 3))


@command("cast add", Level.GAME_MASTER)
async def add_member(call: Call, card: NamedCard) -> Answer:
    chat = await call.chat()
    await check_age(call, card)
    card = await usable(call, card)
    await call.inn.scenes.character(card)  # One that cannot be played is refused here, and not on every turn.
    async with call.inn.chats.writing(chat.id) as tree:
        member = await bring_on(tree, card)
    lines = [say("cast-added", name=card.name)]
    lines += [say("cast-unaware", name=card.name)] if member.missed and group_of(tree.chat).witnesses else []
    return Answer(" ".join(lines), replaces=call.agreed)


@command("cast remove", Level.GAME_MASTER)
async def remove_member(call: Call, card: NamedMember) -> Answer:
    async with call.inn.chats.writing(card.member.chat_id) as tree:
        await send_off(tree, card.document)
    return answer("cast-removed", name=card.name)


@command("cast mute", Level.GAME_MASTER)
async def mute_member(call: Call, card: NamedMember) -> Answer:
    await _change(call, card, muted=True)
    return answer("cast-muted", name=card.name)


@command("cast unmute", Level.GAME_MASTER)
async def unmute_member(call: Call, card: NamedMember) -> Answer:
    await _change(call, card, muted=False)
    return answer("cast-unmuted", name=card.name)


@command("cast speak")
async def speak(call: Call, card: NamedMember, head: Flag = 0) -> Answer:
    """`head` comes with a button that is good at that point of the story only."""
    if card.muted and not call.manages:
        raise UserError("cast-is-muted", name=card.name)
    return await _play(call, Due((card.seat,), opening=True), head)


@command("cast talk")
async def talk(call: Call, replies: int | None = None) -> Answer:
    setup = await call.setup()
    if sum(not actor.muted for actor in setup.cast) < 2:
        raise UserError("cast-too-few")
    most = setup.settings.together.run_length
    allowed = RUN if call.manages else Range(1, most, whole=True)
    return await _play(call, Due(run=most if replies is None else int(allowed.read(replies)), opening=True))


@command("cast connection", Level.GAME_MASTER)
async def choose_connection(call: Call, card: NamedMember, connection: NamedConnection | None = None) -> Answer:
    await _change(call, card, connection=connection or "")
    return answer("cast-connection" if connection else "cast-connection-reset", name=card.name, which=connection or "")


@command("cast preset", Level.GAME_MASTER)
async def choose_preset(call: Call, card: NamedMember, preset: NamedPreset | None = None) -> Answer:
    scope = Scope(call.standing.space, card.member.chat_id, card.document.id)
    preset = await usable(call, preset) if preset else None
    async with call.inn.db.write() as session:
        if preset:
            await bind(session, scope, preset)
        else:
            for kind in PRESET_KINDS:
                await unbind(session, scope, kind)
    return answer("cast-preset" if preset else "cast-preset-reset", name=card.name, which=preset.name if preset else "")


async def _change(call: Call, actor: Actor, **values: str | bool) -> None:
    member = update(CastMember).filter_by(chat_id=actor.member.chat_id, card_id=actor.document.id)
    async with call.inn.db.write() as session:
        await session.execute(member.values(values))


async def _play(call: Call, due: Due, head: int = 0) -> Answer:
    async with call.holding() as hold:
        async with call.inn.chats.writing(hold.chat_id) as tree:
            if head not in (0, tree.chat.head_id):
                raise UserError("turn-moved-on")
            set_due(tree.chat, due)
        hold.then_play(Action.REPLY)
    return nod("story-writing")


def _line(setup: Setup, actor: Actor) -> str:
    place = (setup.chat.id, actor.document.id)
    own = [document.name for scope, document in setup.bound if (scope.chat_id, scope.holder_id) == place]
    marks = [say("cast-mark-muted")] * actor.muted + [say("cast-mark-preset", name=name) for name in own]
    marks += [say("cast-mark-connection", name=actor.member.connection)] if actor.member.connection else []
    return " · ".join([say("cast-line", name=actor.document.name, talk=round(actor.talkativeness * 100)), *marks])
