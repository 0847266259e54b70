"""The operator's choice of provider, and each chat's switches."""

from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from innkeep.core.chats.settings import FeatureSettings
from innkeep.core.web.services import ServiceConfig

NAME = "search"

Mode = Literal["agent", "tools", "both"]


class SearchConfig(ServiceConfig):
    provider: Literal["duckduckgo", "searxng", "brave"] = Field("duckduckgo", description="Who answers searches")
    seconds: float = Field(20, gt=0, description="How long to wait for a search, or for a page")
    results: int = Field(8, ge=1, le=20, description="How many results a search gives")
    safe: Literal["off", "moderate", "strict"] = Field("moderate", description="The provider's filter of adult results")
    page_characters: int = Field(4000, ge=500, description="How much of a page the model reads at a time")
    rounds: int = Field(3, ge=1, le=10, description="How often the agent may search or read before it writes its notes")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.provider == "searxng" and not self.url:
            raise PydanticCustomError("url", 'searxng needs a url, such as "http://127.0.0.1:8888"')
        if self.provider == "brave" and not self.secret:
            raise PydanticCustomError("key", "brave needs a key")
        return self


class SearchSettings(FeatureSettings):
    feature = NAME

    mode: Mode | None = None  # None while search is off.
