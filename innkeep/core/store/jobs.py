"""Scheduled work. Each run falls to one process, however many share the database."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Self

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.interval import IntervalTrigger
from sqlalchemy import update

from innkeep.background import Background
from innkeep.core.store.database import Database
from innkeep.core.store.tables.sharing import Job
from innkeep.errors import StorageError

FIRST_LOOK_SECONDS, LOOK_SECONDS = 10, 60
TAKEN_SECONDS = 300  # A run that failed, or whose process died, is begun again after this long.

Work = Callable[[], Awaitable[object]]

log = logging.getLogger(__name__)


class Scheduled:
    """While it is entered, `work` runs every so many seconds, to the minute.

    The first run is one period after the database first hears of the job.
    """

    def __init__(self, db: Database, name: str, seconds: float, work: Work) -> None:
        self._db, self._name, self._seconds, self._work = db, name, seconds, work
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._background = Background()

    async def __aenter__(self) -> Self:
        async def look() -> None:  # A coroutine, or else APScheduler would run it in a thread.
            self._background.spawn(self.run_if_due())

        first = datetime.now(UTC) + timedelta(seconds=FIRST_LOOK_SECONDS)
        self._scheduler.add_job(look, IntervalTrigger(seconds=LOOK_SECONDS, timezone=UTC), next_run_time=first)
        self._scheduler.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._scheduler.shutdown(wait=False)
        await self._background.aclose()

    async def run_if_due(self) -> None:
        try:
            if await self._take():
                began = time.time()
                async with Background() as meanwhile:
                    meanwhile.spawn(self._keep())
                    await self._work()
                await self._note(ran_at=began, taken_until=0)
        except StorageError as error:
            log.warning("The scheduled job %s has to wait (%s)", self._name, error.key)
        except Exception:
            log.exception("The scheduled job %s failed", self._name)

    async def _take(self) -> bool:
        async with self._db.write("jobs") as session:
            now = time.time()
            if not (job := await session.get(Job, self._name)):
                session.add(Job(name=self._name, ran_at=now))
            elif max(job.ran_at + self._seconds, job.taken_until) <= now:
                job.taken_until = now + TAKEN_SECONDS
                return True
            return False

    async def _keep(self) -> None:
        while True:
            await asyncio.sleep(TAKEN_SECONDS / 3)
            await self._note(taken_until=time.time() + TAKEN_SECONDS)

    async def _note(self, **values: float) -> None:
        async with self._db.write("jobs") as session:
            await session.execute(update(Job).filter_by(name=self._name).values(values))
