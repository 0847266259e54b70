"""Showing a reply while it is being written."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from innkeep.adapters.answers import Button
from innkeep.adapters.room import STOP, DeliveryError, Voice
from innkeep.bot.locales import words
from innkeep.bot.play.screen import Screen, View

TYPING_AFTER, TYPING_EVERY = 0.3, 4.5
GATHER_SECONDS = 0.1  # After the first token, so that the first post holds words rather than a letter.


@asynccontextmanager
async def previewing(
    screen: Screen, text: Callable[[], Awaitable[str]], voice: Voice, save: Callable[[], Awaitable[None]]
) -> AsyncIterator[Callable[[], None]]:
    """Show the text as it grows. Yields the function to call whenever it has."""
    live = _Live(screen, text, voice)
    task = asyncio.create_task(live.run(save))
    try:
        yield live.grown.set
    except asyncio.CancelledError:
        task.cancel()
        raise
    finally:
        # A call in flight is let finish: a post that arrived unrecorded would be posted twice.
        live.over.set()
        live.grown.set()
        await task


class _Live:
    def __init__(self, screen: Screen, text: Callable[[], Awaitable[str]], voice: Voice) -> None:
        self.screen, self.room, self.text, self.voice = screen, screen.room, text, voice
        self.grown, self.over = asyncio.Event(), asyncio.Event()

    async def run(self, save: Callable[[], Awaitable[None]]) -> None:
        pause = TYPING_AFTER
        while not await _set_within(self.grown, pause):
            with suppress(DeliveryError):
                await self.room.show_typing()
            pause = TYPING_EVERY
        if (interval := self.room.can.preview_seconds) is None or await _set_within(self.over, GATHER_SECONDS):
            return
        await save()  # Whatever has been on screen is in the database too.
        await self._preview()  # First words go out however busy the platform is.
        while not await _set_within(self.over, interval):
            if self.grown.is_set() and self.room.has_spare():
                await self._preview()

    async def _preview(self) -> None:
        self.grown.clear()
        view = View(await self.text(), self.voice, buttons=(Button(words("story-stop-button"), STOP),), preview=True)
        with suppress(DeliveryError):  # The final text has its own retries.
            await self.screen.show(view)


async def _set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
