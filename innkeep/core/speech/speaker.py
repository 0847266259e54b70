"""A text and a voice in, a voice note out, whichever engine the operator has set up."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from cachetools import TTLCache

from innkeep.core.speech.audio import Note, voice_note
from innkeep.core.speech.config import SpeechConfig
from innkeep.core.speech.engines import SERVERS, Engine, Voices
from innkeep.core.speech.piper import Piper
from innkeep.core.speech.script import passages
from innkeep.core.text.languages import Language
from innkeep.errors import UserError

KEPT_SECONDS, KEPT_BYTES = 600, 16 << 20  # So that going back to a swipe is not paid for again.


class Speaker:
    def __init__(self, config: SpeechConfig, voices_folder: Path) -> None:
        self._config = config
        self._engine: Engine = (
            Piper(config, voices_folder) if config.engine == "piper" else SERVERS[config.engine](config)
        )
        self._turns = asyncio.Semaphore(self._engine.side_by_side)
        self._voices: TTLCache[None, Voices] = TTLCache(1, KEPT_SECONDS)
        self._notes: TTLCache[tuple[str, ...], Note] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=_size)

    async def aclose(self) -> None:
        await self._engine.aclose()

    def forget(self) -> None:
        self._notes.clear()

    async def voices(self) -> Voices:
        """Those on offer, the default first. Nothing else reaches an engine, since some take a name for a path."""
        if (voices := self._voices.get(None)) is None:
            voices = await self._engine.voices()
            if listed := self._config.voices:
                voices = {name: voices.get(name, name) for name in listed}
            if not voices:
                raise UserError("voice-none")
            self._voices[None] = voices
        return voices

    async def speak(
        self, text: str, voice: str, language: Language, pay: Callable[[], Awaitable[None]] | None = None
    ) -> Note:
        """`voice` is a value of `voices`. `pay` is called only if the note has to be made."""
        if note := self._notes.get(key := (text, voice, language.code)):
            return note
        if pay:
            await pay()
        async with self._turns:
            parts = passages(text, min(self._engine.passage, self._config.longest), self._config.longest)
            clips = [await self._engine.speak(part, voice, language) for part in parts]
            note = await asyncio.to_thread(voice_note, clips)
        if _size(note) < KEPT_BYTES:
            self._notes[key] = note
        return note


def _size(note: Note) -> int:
    return len(note.data)
