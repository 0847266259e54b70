"""What there is to say about a text, a file or a step that could not be handled in full."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Notice:
    """A catalogue key and its details, as in a `UserError`. The work goes on."""

    key: str
    details: Mapping[str, str | int] = field(default_factory=dict)

    @classmethod
    def of(cls, key: str, /, **details: str | int) -> Self:
        return cls(key, details)


def distinct(notices: Iterable[Notice]) -> list[Notice]:
    return list({(notice.key, *notice.details.values()): notice for notice in notices}.values())
