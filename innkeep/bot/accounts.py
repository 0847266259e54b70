"""The settings of each platform."""

from typing import Self

from pydantic import Field, SecretStr, model_validator
from pydantic_core import PydanticCustomError

from innkeep.bot.locales import words
from innkeep.sections import Section


class Account(Section):
    token: SecretStr = Field(description="The bot's token.")
    api_url: str | None = Field(None, description="Another address for the platform's API, such as a proxy.")


class DiscordAccount(Account):
    shard_count: int | None = Field(None, ge=1, description="How many shards there are, across all processes.")
    shards: list[int] | None = Field(None, min_length=1, description="The shards of this process. All, unless set.")

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shards and len(set(self.shards) & set(range(self.shard_count or 0))) < len(self.shards):
            raise PydanticCustomError("shards", "{advice}", {"advice": words("scaling-bad-shards")})
        return self


class TelegramAccount(Account):
    webhook_url: str | None = Field(None, description="Where Telegram sends updates. Without it, the bot polls.")
    listen_host: str = Field("127.0.0.1", description="Where the proxy or load balancer reaches this process.")
    listen_port: int = Field(8081, ge=1, le=65535, description="And on which port.")
