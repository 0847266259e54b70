"""Leaving the processor to replies."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

NICENESS = 5  # Above our own. With more, a model on the same processor could starve it past its deadline.
STRETCH_SECONDS, LONGEST_PAUSE = 0.002, 0.01

T = TypeVar("T")


def politely(items: Iterable[T]) -> Iterator[T]:
    """For a long loop in a thread, which would otherwise keep the interpreter from the event loop half of the time.

    After each short stretch it pauses for three times as long as the other threads were busy in it.
    """
    until, others = time.perf_counter() + STRETCH_SECONDS, _cpu_of_others()
    for item in items:
        yield item
        if time.perf_counter() > until:
            time.sleep(min(3 * max(_cpu_of_others() - others, 0), LONGEST_PAUSE))
            until, others = time.perf_counter() + STRETCH_SECONDS, _cpu_of_others()


def _cpu_of_others() -> float:
    return time.process_time() - time.thread_time()


def give_way(pid: int) -> None:
    """From now on that process, a helper of ours, has a lower priority than this one."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
