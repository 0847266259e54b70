"""Having a character answer a whisper. It leaves no snapshot and no last prompt, which others could look into."""

import sys

from innkeep.core.scenes import Scenes
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.filtering import Sieve
from innkeep.core.scenes.history import WHISPER_MARK
from innkeep.core.store.tables import Message, Role, Whisper
from innkeep.errors import UserError

HINT = "{hearer} answers {name}'s whisper so that only {name} hears."


async def as_whispered(scenes: Scenes, chat_id: int, person: str, text: str) -> str:
    """What to store. Its macros run now, or {{user}} would later mean whoever is being answered."""
    setup = await scenes.setup(chat_id)
    said = Message(role=Role.PLAYER, person=person, depth=sys.maxsize)
    return await (await scenes.sieve(setup, said)).arriving(text) or text


async def answer_whisper(scenes: Scenes, whisper: Whisper) -> tuple[str, str]:
    """The answer as it is to be stored, and as it is to be shown."""
    setup = await scenes.setup(whisper.chat_id)
    if not (speaker := next((actor for actor in setup.cast if actor.seat == whisper.seat), None)):
        raise UserError("cast-gone", name=whisper.hearer)
    hint = HINT.format(hearer=speaker.name, name=whisper.name)
    take = scenes.take(setup, Cue(speaker, whisper.person, whisper.depth + 1, hint=hint, whisper_id=whisper.id))
    text = WHISPER_MARK.sub("", await take.whole())  # Models copy the mark from earlier whispers.
    reply = Message(role=Role.CHARACTER, card_id=speaker.document.id, person=whisper.person)
    sieve = Sieve(setup, reply, take.prompt.state)
    stored = await sieve.arriving(text)
    return stored, await sieve.shown(stored)
