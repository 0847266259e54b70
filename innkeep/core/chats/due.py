"""Who has yet to speak in a group. It changes in the same transaction as the story, so a restart doubles nothing."""

from typing import NamedTuple

from innkeep.core.store.tables import Chat


class Due(NamedTuple):
    seats: tuple[int, ...] = ()  # These answer, in this order.
    run: int = 0  # Or the characters make so many replies to each other, unless a player speaks.
    opening: bool = False  # The first of them has yet to take what waits in the inbox.


def due_in(chat: Chat) -> Due | None:
    return Due(tuple(chat.due["seats"]), chat.due["run"], chat.due["opening"]) if chat.due else None


def set_due(chat: Chat, due: Due | None) -> None:
    chat.due = due._asdict() if due and (due.seats or due.run > 0) else None


def one_has_spoken(chat: Chat) -> None:
    if due := due_in(chat):
        set_due(chat, Due(due.seats[1:], max(due.run - 1, 0)))
