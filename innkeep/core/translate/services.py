"""DeepL, Google and LibreTranslate. Each takes lines of HTML, and finds their language by itself."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from more_itertools import constrained_batches
from pydantic import BaseModel, Field

from innkeep.core.text.languages import Language
from innkeep.core.translate.config import TranslationConfig
from innkeep.core.translate.shielding import Shield
from innkeep.core.web.services import Service

BATCH_LINES, BATCH_CHARACTERS = 50, 20_000  # DeepL takes the least: 50 texts in 128 KiB.


class Translator(ABC):
    service: Service
    codes: ClassVar[dict[str, str]]  # Where the service's own differ from ours.

    async def translate(self, text: str, language: Language, names: Sequence[str]) -> str:
        shield = await asyncio.to_thread(Shield, text, names)
        target, translated = self.codes.get(language.code, language.code), []
        for lines in constrained_batches(shield.lines, BATCH_CHARACTERS, BATCH_LINES, strict=False):
            answers = await self._lines([*lines], target)
            if len(answers) != len(lines) or not all(map(str.strip, answers)):
                raise self.service.garbled()
            translated += answers
        return await asyncio.to_thread(shield.restore, translated)

    @abstractmethod
    async def _lines(self, lines: list[str], target: str) -> list[str]: ...


class DeepL(Translator):
    codes: ClassVar = {"en": "en-US"}

    class Answer(BaseModel):
        class Line(BaseModel):
            text: str

        translations: list[Line]

    def __init__(self, config: TranslationConfig) -> None:
        url = "https://api-free.deepl.com" if config.secret.endswith(":fx") else "https://api.deepl.com"
        self.service = Service("DeepL", config, url, {"Authorization": f"DeepL-Auth-Key {config.secret}"})

    async def _lines(self, lines: list[str], target: str) -> list[str]:
        body = {"text": lines, "target_lang": target.upper(), "tag_handling": "html"}
        answer = await self.service.ask(self.Answer, "POST", "v2/translate", json=body)
        return [line.text for line in answer.translations]


class Google(Translator):
    codes: ClassVar = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "pt-BR": "pt", "nb": "no"}

    class Answer(BaseModel):
        class Data(BaseModel):
            class Line(BaseModel):
                text: str = Field(alias="translatedText")

            translations: list[Line]

        data: Data

    def __init__(self, config: TranslationConfig) -> None:
        headers = {"X-goog-api-key": config.secret}  # In the address, it would reach proxies' logs.
        self.service = Service("Google Translate", config, "https://translation.googleapis.com", headers)

    async def _lines(self, lines: list[str], target: str) -> list[str]:
        body = {"q": lines, "target": target, "format": "html"}
        answer = await self.service.ask(self.Answer, "POST", "language/translate/v2", json=body)
        return [line.text for line in answer.data.translations]


class LibreTranslate(Translator):
    codes: ClassVar = {"zh-Hans": "zh", "zh-Hant": "zt", "pt-BR": "pt", "pt-PT": "pt"}  # Every version knows these.

    class Answer(BaseModel):
        lines: list[str] = Field(alias="translatedText")

    def __init__(self, config: TranslationConfig) -> None:
        self._key = {"api_key": config.secret} if config.secret else {}
        self.service = Service("LibreTranslate", config, "http://127.0.0.1:5000", {})

    async def _lines(self, lines: list[str], target: str) -> list[str]:
        body = {"q": lines, "source": "auto", "target": target, "format": "html", **self._key}
        return (await self.service.ask(self.Answer, "POST", "translate", json=body)).lines


def new_translator(config: TranslationConfig) -> Translator | None:
    """None where a model translates."""
    match config.service:
        case "deepl":
            return DeepL(config)
        case "google":
            return Google(config)
        case "libretranslate":
            return LibreTranslate(config)
        case "model":
            return None
