"""Showing a reply while it is being written."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from innkeep.adapters.answers import Button
from innkeep.adapters.room import STOP, Voice
from innkeep.bot.locales import words
from innkeep.bot.play.notices import quietly
from innkeep.bot.play.screen import Screen, View
from innkeep.bot.wording import noticed
from innkeep.core.scenes.progress import Progress

TYPING_AFTER, TYPING_EVERY = 0.3, 4.5
GATHER_SECONDS = 0.1  # After the first token, so that the first post holds words rather than a letter.


@asynccontextmanager
async def previewing(
    screen: Screen,
    text: Callable[[], Awaitable[str]],
    progress: Progress,
    voice: Voice,
    save: Callable[[], Awaitable[None]],
    crowded: Callable[[], bool],
) -> AsyncIterator[Callable[[], None]]:
    """Show what is being waited for, and then the text as it grows. Yields the function to call whenever it has."""
    live = _Live(screen, text, progress, voice)
    task = asyncio.create_task(live.run(save, crowded))
    try:
        yield live.grow
    except asyncio.CancelledError:
        task.cancel()
        raise
    finally:
        # A call in flight is let finish: a post that arrived unrecorded would be posted twice.
        live.over.set()
        live.grow()
        await task


class _Live:
    def __init__(self, screen: Screen, text: Callable[[], Awaitable[str]], progress: Progress, voice: Voice) -> None:
        self.screen, self.room, self.text, self.voice = screen, screen.room, text, voice
        self.grown, self.over, self.stirred = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.progress, progress.on_change = progress, self.stirred.set

    def grow(self) -> None:
        self.grown.set()
        self.stirred.set()

    async def run(self, save: Callable[[], Awaitable[None]], crowded: Callable[[], bool]) -> None:
        interval = self.room.can.preview_seconds
        await self._wait_for_words(interval)
        if interval is None or await _set_within(self.over, GATHER_SECONDS):
            return
        await save()  # Whatever has been on screen is in the database too.
        await self._preview()  # First words go out however busy the platform is.
        pause = interval
        while not await _set_within(self.over, pause):
            pause = interval / 3  # One that had to be skipped gets its turn before those that were not.
            if self.grown.is_set() and self.room.has_spare() and not crowded():
                await self._preview()
                pause = interval

    async def _wait_for_words(self, interval: float | None) -> None:
        pause = TYPING_AFTER
        while not await _set_within(self.grown, pause):
            self.stirred.clear()
            if interval is not None and self.progress.lines and self.room.has_spare():
                await self._show(" · ".join(noticed(line, words) for line in self.progress.lines.values()))
                if await _set_within(self.grown, interval):
                    return
            else:
                await quietly(self.room.show_typing())
            await _set_within(self.stirred, TYPING_EVERY)
            pause = 0

    async def _preview(self) -> None:
        self.grown.clear()
        await self._show()

    async def _show(self, note: str = "") -> None:
        stop = Button(words("story-stop-button"), STOP)
        view = View(await self.text(), self.voice, note, buttons=(stop,), preview=True)
        await quietly(self.screen.show(view))  # The final text has its own retries.


async def _set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
