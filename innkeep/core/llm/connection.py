"""Where a model runs. Connections come from the operator's config, never from a chat or a file in the library."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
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
from innkeep.sections import Section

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


class Connection(Section):
    kind: Kind = Field(
        "openai", description="openai is for any compatible server; with embedded, Innkeep runs the model itself."
    )
    url: HttpUrl | None = Field(None, description="Only openai needs one. The others have their usual addresses.")
    model: str = Field(
        "", description="The server's first unless set. For embedded: qwen3-4b, smollm2-360m or a .gguf file."
    )
    models: tuple[str, ...] = Field(
        (), description="The only others that a chat may pick. Unless set, any that the key can pay for."
    )
    key: Key | None = Field(None, description="The API key.")
    dialect: DialectName | None = Field(
        None, description="For openai: which server it is. Found by itself, unless a proxy hides it."
    )
    context: int | None = Field(
        None,
        ge=512,
        description="Tokens read and written in one request. Learnt from the server, and never more than it has.",
    )
    mode: Literal["auto", "chat", "text"] = Field(
        "auto", description="auto follows the preset; text always sends raw text, and chat never does."
    )
    template: Literal["chatml", "llama3", "gemma", "mistral", "alpaca"] | None = Field(
        None, description="For raw text. Detected unless set."
    )
    fallback: str | None = Field(
        None, description="The connection that answers when this one fails before its first word."
    )
    cache: Literal["5m", "1h", "off"] = Field("5m", description="How long Anthropic keeps a prompt cached.")
    prefill: bool | None = Field(
        None, description="Whether the model can go on with an open reply. Overrules what Innkeep knows of it."
    )
    refuses: frozenset[str] | None = Field(
        None, description="Samplers to leave out of requests, or stop, stream_options, tools, schema or images."
    )
    thinking_tokens: int | None = Field(
        None, ge=0, description="Allowed on top of a reply's length, for a model that thinks unasked."
    )
    extra: dict[str, JsonValue] = Field({}, description="Fields laid over every request for a reply.")
    concurrency: int = Field(4, ge=1, description="How many calls run at once. Others wait, and spaces take turns.")
    first_token_seconds: float = Field(300, gt=0, description="How long to wait for a reply's first token.")
    stall_seconds: float = Field(30, gt=0, description="How long to wait for each next token.")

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
