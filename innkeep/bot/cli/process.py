"""Running the event loop until the work ends or the system asks us to."""

import asyncio
import gc
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any


def before_stopping(wind_down: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """From now on, SIGTERM lets `wind_down` run before it ends the current task. A second one does not wait."""
    task = asyncio.current_task()
    assert task

    def begin() -> None:
        _on_sigterm(task.cancel)
        winding = asyncio.create_task(wind_down())
        winding.add_done_callback(lambda _: task.cancel())

    _on_sigterm(begin)


def _on_sigterm(handler: Callable[[], object]) -> None:
    with suppress(NotImplementedError):  # Windows has no SIGTERM to catch.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, handler)


def settle_in() -> None:
    """What start-up loaded stays for good. Looking through it for garbage would stall every chat, again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    async def stoppable() -> None:
        task = asyncio.current_task()
        assert task
        _on_sigterm(task.cancel)
        with suppress(asyncio.CancelledError):
            await work

    asyncio.run(stoppable())
