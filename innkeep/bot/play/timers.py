"""One timer for each chat. They are kept in memory: a restart works them out again from the waiting messages."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.date import DateTrigger


class Timers:
    def __init__(self) -> None:
        # With no grace time, a timer that a busy or suspended machine missed still goes off.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._scheduler.start()
        self._brief: dict[int, asyncio.Event] = {}
        self._closed = False

    def set(self, chat_id: int, at: float, ring: Callable[[], None], *, brief: bool) -> None:
        """This replaces the chat's timer. `brief_ones_over` waits for a `brief` one."""
        self.cancel(chat_id)
        if self._closed:
            return
        if brief:
            self._brief[chat_id] = asyncio.Event()

        async def go_off() -> None:  # A coroutine, or else APScheduler would run it in a thread.
            ring()
            self._release(chat_id)

        self._scheduler.add_job(go_off, DateTrigger(datetime.fromtimestamp(at, UTC), UTC), id=str(chat_id))

    def cancel(self, chat_id: int) -> None:
        with suppress(JobLookupError):
            self._scheduler.remove_job(str(chat_id))
        self._release(chat_id)

    async def brief_ones_over(self) -> bool:
        """False if there was none to wait for."""
        pending = list(self._brief.values())
        for over in pending:
            await over.wait()
        return bool(pending)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._scheduler.shutdown(wait=False)
        for chat_id in list(self._brief):
            self._release(chat_id)

    def _release(self, chat_id: int) -> None:
        if over := self._brief.pop(chat_id, None):
            over.set()
