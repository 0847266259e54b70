"""Sticky and cooldown effects, recorded as SillyTavern records them: by entry, in messages."""

from collections.abc import Callable, Mapping
from typing import Any

from innkeep.core.formats.lorebooks import LoreEntry

Record = dict[str, Any]


class Timers:
    def __init__(self, stored: Mapping[str, Any], length: int, find: Callable[[str], LoreEntry | None]) -> None:
        """Keep the stored records that still run in a chat of `length` messages."""
        self._length = length
        self.sticky: dict[str, Record] = {}
        self.cooldown = {name: record for name, record in self._begun(stored, "cooldown") if length < record["end"]}
        for name, record in self._begun(stored, "sticky"):
            if length < record["end"]:
                self.sticky[name] = record
            elif (entry := find(name)) and entry.sticky and entry.cooldown:
                self.cooldown[name] = self._record(entry.cooldown, protected=True)
        # Records of unknown entries are kept: their book may belong to a character who speaks later.
        self.sticking = {name for name in self.sticky if (entry := find(name)) and entry.sticky}
        self._cooling = {name: record["end"] - length for name, record in self.cooldown.items()}

    def cooling(self, name: str, entry: LoreEntry) -> int:
        """For how many more messages the entry rests."""
        return self._cooling.get(name, 0) if entry.cooldown else 0

    def start(self, name: str, entry: LoreEntry) -> None:
        for records, messages in ((self.sticky, entry.sticky), (self.cooldown, entry.cooldown)):
            if messages > 0:
                records.setdefault(name, self._record(messages))

    def snapshot(self) -> dict[str, dict[str, Record]]:
        return {"sticky": self.sticky, "cooldown": self.cooldown} if self.sticky or self.cooldown else {}

    def _record(self, messages: int, *, protected: bool = False) -> Record:
        return {"start": self._length, "end": self._length + messages, "protected": protected}

    def _begun(self, stored: Mapping[str, Any], kind: str) -> list[tuple[str, Record]]:
        records = stored[kind] if isinstance(stored.get(kind), dict) else {}
        return [
            (name, record)
            for name, record in records.items()
            if isinstance(record, dict) and all(isinstance(record.get(edge), int) for edge in ("start", "end"))
            if record["start"] < self._length or record.get("protected")
        ]
