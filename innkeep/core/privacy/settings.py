"""The operator's `[privacy]` section."""

from pydantic import Field, HttpUrl

from innkeep.sections import Section


class PrivacyConfig(Section):
    policy: HttpUrl | None = Field(None, description="The address of your privacy policy, which /privacy shows.")
    removed_days: float = Field(
        30, gt=0, description="How long a server's or group's data is kept after the bot has been removed from it."
    )
