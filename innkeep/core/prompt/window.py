"""How much history fits.

Backends reuse a prompt's unchanged beginning. Dropping one message a turn would change it on every turn, so history
leaves in blocks: the window's start stays where it is until the window overflows, and then jumps well ahead.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

from innkeep.core.prompt.scene import Request

REFILL = 2 / 3  # A window that overflowed is cut to this share of its room.
UNFITTED = 0.9  # An imported story's first is fuller while tokens are only guessed: the guess leaves a quarter free.
REOPEN = 0.37  # One that has shrunk below this share, as after an undo, takes older messages back in.


class Layout(Protocol):
    """A way of making a request from any amount of history and example dialogue."""

    example_costs: Sequence[int]  # Of each block.
    joint: str  # Between a message and its continuation.

    def line_cost(self, index: int) -> int: ...

    def request(self, start: int, examples: int, max_tokens: int) -> Request:
        """With the messages from `start` on, and that many blocks of examples."""

    def cost(self, request: Request) -> int: ...


def fit_window(cost: Callable[[int], int], messages: int, previous: int, room: int, share: float = REFILL) -> list[int]:
    """The costs of the messages to send, newest first, given the index at which the last prompt started.

    The newest message is always kept, whether it fits or not. Those well beyond the window are never priced.
    """
    costs: list[int] = []
    used = refill = 0
    for index in reversed(range(messages)):
        costs.append(cost(index))
        used += costs[-1]
        if used > room:
            return costs[: max(refill, 1)]
        if index == previous and used >= room * REOPEN:
            break
        refill += used <= room * share
    return costs
