"""Telling a player where their turn stands at a busy model."""

import asyncio
from collections.abc import Mapping

from innkeep.core.llm.models import Model
from innkeep.core.scenes.progress import Progress
from innkeep.core.text.notices import Notice

LINE = "queue"
LOOK_SECONDS = 1  # A shorter wait is not worth a post.


async def show_place(models: Mapping[str, Model], chat_id: int, progress: Progress) -> None:
    """Until cancelled. The turn's steps may wait at other connections than its reply does."""
    shown = 0
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        place = max(model.queue.position(chat_id) or 0 for model in models.values())
        if place != shown:
            progress.set(LINE, Notice("quota-place", {"place": place}) if place else Notice("quota-your-turn", {}))
        elif not place:
            progress.clear(LINE)
        shown = place
