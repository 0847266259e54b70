"""What the operator and each chat have chosen about memory."""

from typing import Final, Literal

from pydantic import Field

from innkeep.core.chats.settings import FeatureSettings
from innkeep.sections import Section

NAME: Final = "memory"

Mode = Literal["auto", "on", "off"]
Method = Literal["auto", "fast", "deep"]
Place = Literal["before-card", "after-card", "before-examples", "after-examples", "top", "end"]


class MemoryConfig(Section):
    mode: Mode = Field(
        "auto", description="For chats that have not chosen. auto waits until the window is nearly full."
    )
    replies_per_batch: int = Field(5, ge=1, le=50, description="How many replies one extraction call reads.")


class MemorySettings(FeatureSettings):
    feature = NAME

    mode: Mode | None = None
    recall: Method = "auto"
    budget: int = Field(0, ge=0)  # Tokens. 0 is a share of the context.
    core_at: Place = "top"
    recall_at: Place = "end"
    depth: int = Field(1, ge=0)  # How many messages follow what is put at the end.
    noted: bool = False  # A person has put something in, so there may be rows to send while the story still fits.
    whole: bool = False  # Imported messages are extracted too.
