"""Rate-limit arithmetic."""

from collections.abc import Hashable

from tests.rig.base import now

Rate = tuple[int, float] | None
"""So many calls per so many seconds; None lifts the limit."""


class Limiter:
    def __init__(self) -> None:
        self._windows: dict[Hashable, tuple[int, float]] = {}
        self._full_at: dict[Hashable, float] = {}

    def window(self, key: Hashable, count: int, seconds: float) -> tuple[int, float]:
        """Count a call in a window opened by its first call: (calls left, negative if refused; seconds to reset)."""
        at = now()
        used, ends = self._windows.get(key, (0, 0.0))
        if at >= ends:
            used, ends = 0, at + seconds
        self._windows[key] = (used + 1, ends)
        return count - used - 1, ends - at

    def drip(self, key: Hashable, count: int, seconds: float) -> float:
        """Take from a bucket of `count` that refills evenly over `seconds`: 0, or the wait if it is empty."""
        at = now()
        full_at = max(self._full_at.get(key, at), at) + seconds / count
        if (wait := full_at - at - seconds) > 1e-6:
            return wait
        self._full_at[key] = full_at
        return 0
