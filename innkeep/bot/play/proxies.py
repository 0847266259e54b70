"""Finding who is behind a message that PluralKit or Tupperbox has posted again under another name.

The copy says nothing of its sender. But it follows the original within moments, and holds its text less the proxy's
tags. Where several people could be meant, the one whose post is then deleted is.
"""

import time
from collections import deque
from dataclasses import dataclass, field

from cachetools import TTLCache

from innkeep.adapters.events import Proxied, Said

MATCH_SECONDS = 15
MOST_PER_ROOM = 50


@dataclass
class _Original:
    said: Said
    unclaimed: str = field(repr=False)  # One post can become several copies, a line for each name.
    at: float = field(default_factory=time.monotonic)
    deleted: bool = False


@dataclass
class _Recent:
    originals: deque[_Original] = field(default_factory=lambda: deque(maxlen=MOST_PER_ROOM))
    copies: deque[Proxied] = field(default_factory=lambda: deque(maxlen=MOST_PER_ROOM))  # Of no known sender as yet.


class Proxies:
    """It keeps the last moments of each room in memory, strangers' posts too: theirs must not pass for a player's."""

    def __init__(self) -> None:
        self._rooms: TTLCache[str, _Recent] = TTLCache(10_000, MATCH_SECONDS)

    def heard(self, said: Said) -> None:
        recent = self._rooms[said.room.key] = self._rooms.get(said.room.key) or _Recent()
        recent.originals.append(_Original(said, _squeezed(said.text)))

    def copied(self, copy: Proxied) -> list[tuple[Said, Proxied]]:
        """The originals and copies that can be paired now."""
        if recent := self._rooms.get(copy.room.key):
            recent.copies.append(copy)
        return _pairs(recent) if recent else []

    def deleted(self, room: str, post_id: str) -> list[tuple[Said, Proxied]]:
        if not (recent := self._rooms.get(room)):
            return []
        for original in recent.originals:
            original.deleted |= original.said.post_id == post_id
        return _pairs(recent)


def _pairs(recent: _Recent) -> list[tuple[Said, Proxied]]:
    pairs, since = [], time.monotonic() - MATCH_SECONDS
    for copy in list(recent.copies):
        text = _squeezed(copy.text)
        fitting = [each for each in recent.originals if each.at > since and text in each.unclaimed]
        sure = fitting if len(fitting) == 1 else [each for each in fitting if each.deleted]
        if sure or not fitting:
            recent.copies.remove(copy)
        if sure:
            original = min(sure, key=lambda each: len(each.unclaimed))
            original.unclaimed = original.unclaimed.replace(text, "", 1)
            pairs.append((original.said, copy))
    return pairs


def _squeezed(text: str) -> str:
    return "".join(text.split())
