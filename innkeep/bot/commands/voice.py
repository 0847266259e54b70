"""/voice"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Literal

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice
from innkeep.adapters.markup import escape
from innkeep.adapters.media import VoiceNote
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, Viewer, answer, nod
from innkeep.bot.commands.cast import NamedMember
from innkeep.bot.commands.dials import Pick, Picker
from innkeep.bot.commands.finders import NamedMessage
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.replies import chosen_reply, shown
from innkeep.bot.features.speech import Speech
from innkeep.bot.play.extras import Extra, own_key
from innkeep.bot.play.herald import voice_of
from innkeep.bot.wording import say
from innkeep.core.library.settings import change_setting
from innkeep.core.speech.settings import NAME, SpeechSettings, voice_name
from innkeep.core.speech.speaker import Speaker
from innkeep.errors import UserError

Part = Literal["everything", "dialogue"]
LONGEST_VALUE = 100  # Of a suggestion, on Discord.


class Voices(Picker[str]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[str]]:
        """ElevenLabs names a voice "Roger - Laid-Back, Casual"."""
        names = await _speaker(viewer).voices()
        return [Pick(name, name, name[:LONGEST_VALUE], [name, name.partition(" - ")[0]]) for name in names]

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        with suppress(UserError):  # Running the command will say what is wrong.
            return await super().suggest(viewer, typed)
        return []


@command("voice show")
async def show_voices(call: Call) -> Answer:
    voices, setup = await _speaker(call).voices(), await call.setup()
    settings = SpeechSettings.of(setup.chat)
    lines = [
        say("voice-every-reply" if settings.every_reply else "voice-on-request"),
        say("voice-dialogue" if settings.dialogue_only else "voice-everything"),
        *(say("voice-of", name=each.name, voice=voice_name(setup, each.document.id, voices)) for each in setup.cast),
    ]
    return Answer("\n".join(lines))


@command("voice list")
async def list_voices(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    names = [*await _speaker(call).voices()]
    pages = Pages("voice list", len(names), page, turned)
    return pages.answer([say("voice-list", count=len(names)), *(f"• {escape(name)}" for name in pages.of(names))])


@command("voice use", Level.GAME_MASTER)
async def use_voice(
    call: Call, voice: Annotated[str, Voices("voice-unknown")], card: NamedMember | None = None
) -> Answer:
    """A character keeps their voice in every chat of the space."""
    cast = (await call.setup()).cast
    if not (actor := card or (cast[0] if len(cast) == 1 else None)):
        raise UserError("voice-whose")
    async with call.inn.db.write() as session:
        await change_setting(session, call.standing.space, NAME, {str(actor.document.id): voice})
    return answer("voice-chosen", name=actor.name, voice=voice)


@command("voice on", Level.GAME_MASTER)
async def voice_on(call: Call) -> Answer:
    call.check_feature("speech")
    await _speaker(call).voices()  # So that an engine that does not work is found out now.
    await call.change_feature(NAME, every_reply=True)
    return await show_voices(call)


@command("voice off", Level.GAME_MASTER)
async def voice_off(call: Call) -> Answer:
    await call.change_feature(NAME, every_reply=False)
    return answer("voice-on-request")


@command("voice read", Level.GAME_MASTER)
async def choose_part(call: Call, what: Part) -> Answer:
    await call.change_feature(NAME, dialogue_only=what == "dialogue")
    return answer(f"voice-{what}")


@command("voice say", in_message_menu=True)
async def say_aloud(call: Call, message: NamedMessage | None = None) -> Answer:
    call.check_feature("speech")
    inn, (reply, depth) = call.inn, await chosen_reply(call, message)
    showing = await shown(call, reply, depth)

    async def made() -> VoiceNote:
        if note := await inn.plugins[Speech].note(showing, call.ticket):
            return note
        raise UserError("voice-no-dialogue" if SpeechSettings.of(showing.setup.chat).dialogue_only else "voice-nothing")

    actor = showing.setup.actor(reply.card_id)
    voice = voice_of(inn.library, reply.name, actor.document if actor else None)
    await inn.extras.add(call.room, reply, voice, Extra(own_key(reply, secrets.token_hex(4)), made))
    return nod("voice-said", name=reply.name)


def _speaker(viewer: Viewer) -> Speaker:
    return viewer.inn.plugins[Speech].speaker
