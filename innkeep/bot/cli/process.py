"""Running the event loop until the work ends or the system asks us to."""

import asyncio
import gc
import signal
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

DUE, OVERDUE = 10, 100  # Searches of young objects for garbage, after which all are searched: in a lull, or anyway.
LULL_SECONDS, IDLE_SHARE = 5, 0.01


def before_stopping(wind_down: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """From now on, SIGTERM lets `wind_down` run before it ends the current task. A second one does not wait."""
    task = asyncio.current_task()
    assert task

    def begin() -> None:
        winding = asyncio.create_task(wind_down())
        winding.add_done_callback(lambda _: task.cancel())
        _on_sigterm(winding.cancel)  # So the task is cancelled only once: twice would cut its tidying up short.

    _on_sigterm(begin)


def _on_sigterm(handler: Callable[[], object]) -> None:
    with suppress(NotImplementedError):  # Windows has no SIGTERM to catch.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, handler)


def settle_in() -> None:
    """Set the interpreter up for serving many chats, once everything is loaded."""
    gc.collect()
    gc.freeze()  # What is loaded stays for good, and each search through it for garbage would stall every chat.
    gc.set_threshold(5000, 10, OVERDUE)  # With more, one search takes tens of milliseconds; with fewer, they add up.
    _collect_in_a_lull(time.process_time())
    sys.setswitchinterval(0.0001)  # A reply waits this long for a busy thread after each of some hundred system calls.


def _collect_in_a_lull(used: float) -> None:
    """A search of all objects stalls every chat, for 0.2 s beside one large memory graph. So it waits for a lull."""
    if gc.get_count()[2] >= DUE and time.process_time() - used < LULL_SECONDS * IDLE_SHARE:
        gc.collect()
    asyncio.get_running_loop().call_later(LULL_SECONDS, _collect_in_a_lull, time.process_time())


def serving_loop() -> asyncio.AbstractEventLoop:
    """With uvloop a reply takes a tenth less processor time."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def run_until_stopped(
    work: Coroutine[Any, Any, None], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> None:
    async def stoppable() -> None:
        task = asyncio.current_task()
        assert task
        _on_sigterm(task.cancel)
        with suppress(asyncio.CancelledError):
            await work

    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(stoppable())
