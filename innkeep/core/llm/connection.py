"""Where a model runs. Connections come from the operator's config, never from a chat or a file in the library."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, field_validator, model_validator
from pydantic_core import PydanticCustomError

from innkeep.core.llm.dialects import DialectName


class Connection(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    kind: Literal["openai", "embedded"] = "openai"
    url: HttpUrl | None = None
    model: str = ""
    key: SecretStr | None = None
    dialect: DialectName | None = None
    context: int = Field(8192, ge=512)
    concurrency: int = Field(4, ge=1)
    first_token_seconds: float = Field(300, gt=0)
    stall_seconds: float = Field(30, gt=0)

    @field_validator("key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
            raise PydanticCustomError("key", "a key holds only plain Latin letters, digits and signs")
        return key

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if self.kind != "embedded" and self.url is None:
            raise PydanticCustomError("url", 'it needs a url, such as "http://127.0.0.1:8080/v1"')
        return self

    @property
    def host(self) -> str:
        """The part of the URL that is safe to show to the operator."""
        return f"{self.url.host}:{self.url.port}" if self.url else ""
