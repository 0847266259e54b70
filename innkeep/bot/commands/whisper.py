"""/whisper: words for one character, who answers the whisperer alone."""

from dataclasses import replace

from sqlalchemy import select, update

from innkeep.adapters.answers import Answer, Button, Tone
from innkeep.adapters.commands import pack_action
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.cast import NamedMember
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.registry import command
from innkeep.bot.features.translation import Translation
from innkeep.bot.locales import words
from innkeep.bot.wording import explain, say
from innkeep.core.chats.players import persona_of, seat
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.whispers import keep_whisper
from innkeep.core.scenes.whispering import answer_whisper, as_whispered
from innkeep.core.store.tables import Whisper
from innkeep.core.translate.settings import messages_into, replies_into
from innkeep.errors import UserError

LONGEST_WHISPER = 6000  # Characters: what a command can carry on any platform.


@command("whisper", secret=True)
async def whisper(call: Call, card: NamedMember, text: str) -> Answer:
    if len(text) > LONGEST_WHISPER:
        raise UserError("whisper-too-long", limit=LONGEST_WHISPER)
    author = call.standing.author
    async with call.inn.chats.writing(card.member.chat_id) as tree:
        persona = await persona_of(tree.session, await seat(tree.session, tree.chat, author))
    text = await as_whispered(call.inn.scenes, card.member.chat_id, author.person, text)
    text, troubles = await call.inn.plugins[Translation].aside(tree.chat, author.person, text, messages_into)
    said = Whisper(person=author.person, name=persona.name, text=text, hearer=card.name)
    async with call.inn.chats.writing(card.member.chat_id) as tree:
        await keep_whisper(tree, card.document.id, said)
    return await _answered(call, said, *troubles)


@command("rewhisper", listed=False, secret=True)
async def answer_again(call: Call, id: Flag = 0) -> Answer:
    async with call.reading() as tree:
        said = await _their_own(call, tree, id)
    return replace(await _answered(call, said), replaces=True)


@command("unwhisper", listed=False)
async def take_back(call: Call, id: Flag = 0) -> Answer:
    async with call.writing() as tree:
        await tree.session.delete(await _their_own(call, tree, id))
    return Answer(say("whisper-taken-back"), replaces=True)


async def _answered(call: Call, said: Whisper, *earlier_troubles: str) -> Answer:
    """The whisper is stored already, so it is not lost if the model fails."""
    again = Button(words("whisper-again-button"), pack_action("rewhisper", id=said.id))
    buttons = [[again, Button(words("whisper-take-back-button"), pack_action("unwhisper", id=said.id))]]
    try:
        stored, shown = await answer_whisper(call.inn.scenes, said)
    except UserError as error:
        return Answer(f"{explain(error)} {say('whisper-kept', name=said.hearer)}", buttons, tone=Tone.PROBLEM)
    async with call.inn.db.write() as session:
        await session.execute(update(Whisper).filter_by(id=said.id).values(answer=stored))
    shown, troubles = await call.inn.plugins[Translation].aside(await call.chat(), said.person, shown, replies_into)
    lines = [say("whisper-answer", name=said.hearer), shown, *(troubles or earlier_troubles)]
    return Answer("\n".join(lines), buttons)


async def _their_own(call: Call, tree: Tree, whisper_id: int) -> Whisper:
    theirs = select(Whisper).filter_by(id=whisper_id, chat_id=tree.chat.id, person=call.standing.author.person)
    if said := await tree.session.scalar(theirs):
        return said
    raise UserError("whisper-gone")
