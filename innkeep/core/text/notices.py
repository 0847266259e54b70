"""What the engine has to say about a text that it could not handle in full."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notice:
    """A catalogue key and its details, as in a `UserError`. The turn goes on."""

    key: str
    details: Mapping[str, str | int] = field(default_factory=dict)


def distinct(notices: Iterable[Notice]) -> list[Notice]:
    return list({(notice.key, *notice.details.values()): notice for notice in notices}.values())
