"""What a scan found: which entries fired and how, and why the others did not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from innkeep.core.formats.lorebooks import LoreEntry


class Cause(StrEnum):
    MESSAGE = "message"  # A key in a message.
    ENTRY = "entry"  # A key in another entry.
    FIELD = "field"  # A key in a field of the card or the persona.
    CONSTANT = "constant"
    STICKY = "sticky"
    DECORATOR = "decorator"  # @@activate


class Reason(StrEnum):
    DISABLED = "disabled"
    NO_KEYS = "no-keys"
    NO_MATCH = "no-match"  # Detail: how many messages were scanned.
    TOO_OLD = "too-old"  # Detail: the key, which is in a message beyond the scan depth.
    PART_OF_WORD = "part-of-word"  # Detail: the key.
    WRONG_CASE = "wrong-case"  # Detail: the key.
    SECONDARY = "secondary"  # Detail: the primary key that did match.
    TRIGGER = "trigger"  # It is for another action, such as continue.
    CHARACTER = "character"  # Its filter leaves out the speaker.
    DELAY = "delay"  # Detail: how many messages the chat needs.
    COOLDOWN = "cooldown"  # Detail: how many messages are left.
    DECORATOR = "decorator"  # @@dont_activate
    ONLY_RECURSION = "only-recursion"  # It waits for another entry to start a recursion.
    NO_RECURSION = "no-recursion"  # Its key is only in another entry, which cannot call it up.
    GROUP = "group"  # Detail: its inclusion group, which another entry won.
    CHANCE = "chance"  # Detail: its probability.
    BUDGET = "budget"  # Detail: the budget in tokens.


@dataclass(frozen=True)
class Miss:
    reason: Reason
    detail: str = ""


@dataclass(frozen=True)
class Fired:
    book: str
    uid: str
    title: str
    cause: Cause
    key: str = ""
    message: int | None = None  # With Cause.MESSAGE, how far back the key was; 0 is the newest message.
    parent: int | None = None  # With Cause.ENTRY, the index in `LoreTrace.fired` of the entry that held the key.
    tokens: int = 0
    placed: bool = True  # False if the prompt has no slot for its position, so that the model never saw it.


@dataclass(frozen=True)
class LoreTrace:
    """Plain values, which `pydantic.TypeAdapter` turns into JSON and back."""

    fired: tuple[Fired, ...] = ()  # In the order of firing.
    missed: Mapping[str, Miss] = field(default_factory=dict)  # By `entry_id`; only the entries that came close.
    depth: int = 0  # How many messages were scanned.
    budget: int = 0

    def chain(self, fired: Fired) -> list[Fired]:
        """The entries that led to this one, from the first."""
        return [fired] if fired.parent is None else [*self.chain(self.fired[fired.parent]), fired]

    def why(self, book: str, entry: LoreEntry) -> Fired | Miss:
        """What became of an entry of the book with that name."""
        for each in self.fired:
            if (each.book, each.uid) == (book, entry.uid):
                return each
        if entry.disabled:
            return Miss(Reason.DISABLED)
        if miss := self.missed.get(entry_id(book, entry)):
            return miss
        depth = self.depth if entry.scan_depth is None else entry.scan_depth
        return Miss(Reason.NO_MATCH, str(depth)) if entry.keys else Miss(Reason.NO_KEYS)


def entry_id(book: str, entry: LoreEntry) -> str:
    """As SillyTavern names an entry in a chat's sticky and cooldown records."""
    return f"{book}.{entry.uid}"
