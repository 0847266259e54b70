"""How much history fits.

Backends reuse a prompt's unchanged beginning. Dropping one message a turn would change it on every turn, so history
leaves in blocks: the window's start stays where it is until the window overflows, and then jumps well ahead.
"""

from collections.abc import Sequence

REFILL = 0.7  # A window that overflowed is cut to this share of its room.
REOPEN = 0.4  # One that has shrunk below this share, as after an undo, takes older messages back in.


def fit_window(costs: Sequence[int], start: int, room: int) -> int:
    """The index of the first message to send, given each one's tokens and where the last prompt started.

    The newest message is always kept, whether it fits or not.
    """
    if start < len(costs) and (0 if start == 0 else room * REOPEN) <= sum(costs[start:]) <= room:
        return start
    if sum(costs) <= room:
        return 0
    start, used = max(len(costs) - 1, 0), sum(costs[-1:])
    while start > 0 and (used := used + costs[start - 1]) <= room * REFILL:
        start -= 1
    return start
