"""The engines that run as servers."""

from abc import ABC, abstractmethod
from typing import ClassVar
from urllib.parse import quote

from pydantic import BaseModel, RootModel

from innkeep.core.speech.config import SpeechConfig
from innkeep.core.text.languages import Language
from innkeep.core.web.services import Service

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_VOICES = ("nova", "onyx", "shimmer", "echo", "alloy", "fable", "ash", "coral", "sage")  # Every model has these.
MOST_PAGES = 10

Voices = dict[str, str]
"""What the engine calls each voice, by the name that people know it by."""


class Engine(ABC):
    passage: ClassVar[int]  # The most characters to send at once.
    side_by_side: ClassVar[int] = 1  # Local servers write each answer to the same file.

    @abstractmethod
    async def voices(self) -> Voices: ...

    @abstractmethod
    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        """A WAV or MP3 file."""

    @abstractmethod
    async def aclose(self) -> None: ...


class Server(Engine):
    name: ClassVar[str]
    usual_url: ClassVar[str]

    def __init__(self, config: SpeechConfig) -> None:
        self._config, self._service = config, Service(self.name, config, self.usual_url, self._headers(config))

    async def aclose(self) -> None:
        await self._service.aclose()

    def _headers(self, config: SpeechConfig) -> dict[str, str]:
        return config.bearer


class _Voice(BaseModel):
    name: str
    voice_id: str


class _VoiceList(RootModel[list[_Voice]]):
    def by_name(self) -> Voices:
        return {voice.name: voice.voice_id for voice in self.root}


class Silero(Server):
    name, usual_url, passage = "Silero", "http://127.0.0.1:8001", 600

    async def voices(self) -> Voices:
        return (await self._service.ask(_VoiceList, "GET", "tts/speakers")).by_name()

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        # The session must be there, and an empty one keeps no copy on the server.
        return await self._service.call("POST", "tts/generate", json={"speaker": voice, "text": text, "session": ""})


class Xtts(Server):
    name, usual_url, passage = "XTTS", "http://127.0.0.1:8020", 1000

    async def voices(self) -> Voices:
        return (await self._service.ask(_VoiceList, "GET", "speakers")).by_name()

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        body = {"text": text, "speaker_wav": voice, "language": _coqui_code(language)}
        return await self._service.call("POST", "tts_to_audio/", json=body)


class Coqui(Server):
    name, usual_url, passage = "Coqui", "http://127.0.0.1:5002", 1000

    async def voices(self) -> Voices:
        """Each line is a name, which may have spaces, then a locale and a gender."""
        lines = (await self._service.call("GET", "voices")).decode(errors="replace").splitlines()
        return {name: name for line in lines if (name := line.rsplit(" ", 2)[0].strip())}

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        form = {"text": text, "speaker_id": voice, "language_id": _coqui_code(language)}
        return await self._service.call("POST", "api/tts", data=form)


class OpenAi(Server):
    name, usual_url, passage, side_by_side = "The speech server", OPENAI_URL, 4096, 2

    async def voices(self) -> Voices:
        """The protocol has no way to ask."""
        return {name: name for name in self._config.voices or OPENAI_VOICES}

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        body = {"model": self._config.model or "tts-1", "input": text, "voice": voice, "response_format": "mp3"}
        return await self._service.call("POST", "audio/speech", json=body)


class ElevenLabs(Server):
    name, usual_url, passage, side_by_side = "ElevenLabs", "https://api.elevenlabs.io", 2500, 2

    class Page(BaseModel):
        voices: _VoiceList
        next_page_token: str | None = None

    async def voices(self) -> Voices:
        found: Voices = {}
        query = {"page_size": "100"}
        for _ in range(MOST_PAGES):
            page = await self._service.ask(self.Page, "GET", "v2/voices", params=query)
            found |= page.voices.by_name()
            if not page.next_page_token:
                break
            query["next_page_token"] = page.next_page_token
        return found

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        body = {"text": text, "model_id": self._config.model or "eleven_multilingual_v2"}
        return await self._service.call("POST", f"v1/text-to-speech/{quote(voice, safe='')}", json=body)

    def _headers(self, config: SpeechConfig) -> dict[str, str]:
        return {"xi-api-key": config.secret}


SERVERS: dict[str, type[Server]] = {
    "silero": Silero,
    "xtts": Xtts,
    "coqui": Coqui,
    "openai": OpenAi,
    "elevenlabs": ElevenLabs,
}


def _coqui_code(language: Language) -> str:
    return "zh-cn" if language.base == "zh" else language.base
