"""Where a model runs. Connections come from the operator's config, never from a chat or a file in the library."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    JsonValue,
    SecretStr,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.dialects import DialectName

Kind = Literal["openai", "llamacpp", "koboldcpp", "ollama", "anthropic", "gemini", "embedded"]

USUAL_URLS: dict[Kind, str] = {
    "koboldcpp": "http://127.0.0.1:5001",
    "llamacpp": "http://127.0.0.1:8080",
    "ollama": "http://127.0.0.1:11434",
    "anthropic": "https://api.anthropic.com",
    "gemini": "https://generativelanguage.googleapis.com",
}

PARTS = ("stop", "stream_options", "tools", "schema", "images")  # What a model may refuse, besides samplers.


def _fits_a_header(key: SecretStr) -> SecretStr:
    if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise PydanticCustomError("key", "a key holds only plain Latin letters, digits and signs")
    return key


Key = Annotated[SecretStr, AfterValidator(_fits_a_header)]


class Connection(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    kind: Kind = "openai"
    url: HttpUrl | None = None
    model: str = ""
    models: tuple[str, ...] = ()  # If set, the only others that a chat may pick.
    key: Key | None = None
    dialect: DialectName | None = None
    context: int | None = Field(None, ge=512)
    mode: Literal["auto", "chat", "text"] = "auto"
    template: Literal["chatml", "llama3", "gemma", "mistral", "alpaca"] | None = None
    fallback: str | None = None
    cache: Literal["5m", "1h", "off"] = "5m"
    prefill: bool | None = None
    refuses: frozenset[str] | None = None
    thinking_tokens: int | None = Field(None, ge=0)
    extra: dict[str, JsonValue] = {}
    concurrency: int = Field(4, ge=1)
    first_token_seconds: float = Field(300, gt=0)
    stall_seconds: float = Field(30, gt=0)

    @model_validator(mode="before")
    @classmethod
    def _has_its_usual_address(cls, settings: Any) -> Any:
        if isinstance(settings, dict) and isinstance(settings.get("kind"), str) and settings["kind"] in USUAL_URLS:
            return {"url": USUAL_URLS[settings["kind"]]} | settings
        return settings

    @field_validator("refuses")
    @classmethod
    def _names_parts(cls, parts: frozenset[str] | None) -> frozenset[str] | None:
        if not set(parts or ()) <= set(known := [*Samplers.model_fields, *PARTS]):
            raise PydanticCustomError("refuses", "each must be one of {known}", {"known": ", ".join(known)})
        return parts

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if self.kind != "embedded" and self.url is None:
            raise PydanticCustomError("url", 'it needs a url, such as "http://127.0.0.1:8080/v1"')
        return self

    @model_validator(mode="after")
    def _has_its_mode(self) -> Self:
        if self.mode == "text" and self.kind in ("anthropic", "gemini"):
            raise PydanticCustomError("mode", 'this kind has no text mode; remove mode = "text"')
        return self

    @property
    def host(self) -> str:
        """The part of the URL that is safe to show to the operator."""
        return f"{self.url.host}:{self.url.port}" if self.url else ""
