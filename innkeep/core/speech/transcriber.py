"""Writing a voice message down, through an OpenAI-compatible endpoint."""

from pathlib import PurePath

from pydantic import BaseModel

from innkeep.core.speech.config import TranscriptionConfig
from innkeep.core.speech.engines import OPENAI_URL
from innkeep.core.web.services import Service

MEGABYTES = 25  # OpenAI's limit.


class _Transcript(BaseModel):
    text: str


class Transcriber:
    def __init__(self, config: TranscriptionConfig) -> None:
        self._model, self._service = config.model, Service("The transcriber", config, OPENAI_URL, config.bearer)

    async def aclose(self) -> None:
        await self._service.aclose()

    async def transcribe(self, name: str, recording: bytes) -> str:
        """The end of `name` tells the format."""
        request = {
            "data": {"model": self._model},
            "files": {"file": (f"voice{PurePath(name).suffix.lower()}", recording)},
        }
        transcript = await self._service.ask(_Transcript, "POST", "audio/transcriptions", **request)
        return " ".join(transcript.text.replace("\0", "").split())
