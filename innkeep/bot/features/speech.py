"""Speech: replies read aloud once their text is on screen, and the ear for voice messages."""

import functools
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from innkeep.adapters.markup import Style, parse
from innkeep.adapters.media import VoiceNote
from innkeep.bot.play.display import Display, Showing
from innkeep.bot.play.extras import Extra, own_key
from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.llm.queue import Ticket
from innkeep.core.speech.script import spoken_part
from innkeep.core.speech.settings import NAME, SpeechSettings, voice_name
from innkeep.core.speech.speaker import Speaker
from innkeep.core.speech.transcriber import Transcriber
from innkeep.errors import UserError

VOICES_FOLDER = "voices"
UNSPOKEN = Style.BLOCK | Style.SPOILER | Style.STRIKE


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    config = kit.config
    speaker = Speaker(config.speech, config.data_dir / VOICES_FOLDER) if config.speech else None
    transcriber = Transcriber(config.transcription) if config.transcription else None
    async with AsyncExitStack() as stack:
        for each in (speaker, transcriber):
            if each:
                stack.push_async_callback(each.aclose)
        speech = Speech(kit, speaker, transcriber)
        yield Plugin(steps=[speech], service=speech)


class Speech(Display):
    name = NAME

    def __init__(self, kit: Kit, speaker: Speaker | None, transcriber: Transcriber | None) -> None:
        self._access, self._speaker, self.transcriber = kit.access, speaker, transcriber
        self._meter = kit.meter

    @property
    def speaker(self) -> Speaker:
        if not self._speaker:
            raise UserError("voice-not-set-up")
        return self._speaker

    def forget_chat(self, chat_id: int) -> None:
        """Notes are kept by their text, whatever the chat."""
        if self._speaker:
            self._speaker.forget()

    async def display(self, showing: Showing) -> None:
        if self._speaker and SpeechSettings.of(showing.setup.chat).every_reply:
            showing.extras.append(Extra(own_key(showing.message, NAME), functools.partial(self._unasked, showing)))

    async def note(self, showing: Showing, ticket: Ticket) -> VoiceNote | None:
        """Of the text as it is shown, so a translated reply is heard translated. None if there is nothing to say."""
        plain = "".join(run.text for run in parse(showing.text) if not run.style & UNSPOKEN)
        text = spoken_part(plain, dialogue_only=SpeechSettings.of(showing.setup.chat).dialogue_only)
        if not any(map(str.isalnum, text)):
            return None
        voices = await self.speaker.voices()
        voice = voices[voice_name(showing.setup, showing.message.card_id, voices)]
        note = await self.speaker.speak(
            text, voice, showing.language, functools.partial(self._meter.use_service, ticket)
        )
        return VoiceNote(note.data, note.seconds)

    async def _unasked(self, showing: Showing) -> VoiceNote | None:
        await self._access.check_step(NAME, showing.ticket)
        return await self.note(showing, showing.ticket)
