"""The `[speech]` and `[transcription]` sections of the config."""

from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from innkeep.core.web.services import ServiceConfig


class SpeechConfig(ServiceConfig):
    engine: Literal["silero", "elevenlabs", "xtts", "coqui", "openai", "piper"] = Field(
        description="What reads replies aloud"
    )
    model: str = Field("", description="The engine's model, for openai and elevenlabs")
    voices: tuple[str, ...] = Field(
        (), description="The voices on offer, the default first; if empty, the engine's own"
    )
    longest: int = Field(5000, ge=100, description="The most characters of one reply that are read aloud")

    @model_validator(mode="after")
    def _has_its_key(self) -> Self:
        if self.engine in ("elevenlabs", "openai") and not (self.url or self.secret):
            raise PydanticCustomError("key", "this engine needs a key, or the url of a server that needs none")
        return self


class TranscriptionConfig(ServiceConfig):
    model: str = Field("whisper-1", description="The model that writes voice messages down")

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if not (self.url or self.secret):
            raise PydanticCustomError("url", "it needs a url, or a key for OpenAI")
        return self
