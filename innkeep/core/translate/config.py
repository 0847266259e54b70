"""The `[translation]` section of the config."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from innkeep.core.web.services import ServiceConfig


class TranslationConfig(ServiceConfig):
    service: Literal["model", "deepl", "google", "libretranslate"] = Field(
        "model", description="What translates: a service, or the model that /model task gives to translation"
    )
    seconds: float = Field(20, gt=0, description="How long a reply waits for its translation; 240 for a model")

    @model_validator(mode="before")
    @classmethod
    def _waits_for_a_model(cls, settings: Any) -> Any:
        by_model = isinstance(settings, dict) and settings.get("service", "model") == "model"
        return {"seconds": 240} | settings if by_model else settings

    @model_validator(mode="after")
    def _has_its_key(self) -> Self:
        if self.service in ("deepl", "google") and not self.secret:
            raise PydanticCustomError("key", "this service needs a key")
        if self.service == "model" and (self.url or self.key):
            raise PydanticCustomError("service", 'name the service that the url or key is for: service = "deepl"')
        return self
