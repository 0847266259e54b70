"""What an adapter finds when it examines its account, for `innkeep doctor`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    FINE = "fine"
    DOUBTFUL = "doubtful"  # The bot runs, but something will be missing.
    BROKEN = "broken"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    key: str  # Of a message in the catalogue.
    details: Mapping[str, str | int] = field(default_factory=dict)
