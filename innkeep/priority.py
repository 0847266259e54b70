"""Leaving the processor to replies."""

import os
import sys
from contextlib import suppress

NICENESS = 5  # Above our own. With more, a model on the same processor could starve it past its deadline.


def give_way(pid: int) -> None:
    """From now on that process, a helper of ours, has a lower priority than this one."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
