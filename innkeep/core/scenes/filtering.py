"""Running a chat's regex scripts and macros over single messages, without holding up other chats."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from innkeep.core.chats.snapshots import VEILS, in_public
from innkeep.core.formats.scripts import Placement
from innkeep.core.prompt.filters import Filters
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Json, Message, Role
from innkeep.core.text.html import html_to_text

QUICK_LENGTH = 5000  # Plain text up to this long takes less time than handing it to a thread.


class Sieve:
    """The filters for one message. `filters.state` and `filters.notices` tell what running them did."""

    def __init__(self, setup: Setup, message: Message, state: Json) -> None:
        scene = setup.scene(setup.actor(message.card_id), message.person)
        if message.voiced:  # It is not said by the persona that its author wears.
            scene = replace(scene, persona=scene.persona.model_copy(update={"name": message.name}))
        self.filters = Filters(replace(scene, state=state))
        secretive = any(veil in state for veil in VEILS.values()) and len(setup.players) > 1
        self._public = scene if secretive else None
        self._placement = Placement.PLAYER if message.role is Role.PLAYER else Placement.MODEL

    async def arriving(self, text: str, placement: Placement | None = None, *, edited: bool = False) -> str:
        """What to store."""
        return await self._run(text, lambda: self.filters.arriving(text, placement or self._placement, edited=edited))

    async def greeting(self, text: str) -> str:
        return await self._run(text, lambda: self.filters.greeting(text)) or text

    async def shown(self, text: str, placement: Placement | None = None, depth: int = 0) -> str:
        filters = self._showing()
        return await self._run(text, lambda: filters.shown(text, placement or self._placement, depth))

    async def rendered(self, text: str, depth: int) -> tuple[str, str]:
        """What the display scripts make of it, and what is shown of that."""
        filters = self._showing()
        source = await self._run(text, lambda: filters.marked_up(text, self._placement, depth))
        return source, await self._run(source, lambda: html_to_text(source))

    def _showing(self) -> Filters:
        return Filters(replace(self._public, state=in_public(self.filters.state))) if self._public else self.filters

    async def _run(self, text: str, work: Callable[[], str]) -> str:
        if not text:
            return ""
        slow = self.filters.runs_scripts or "{{" in text or len(text) > QUICK_LENGTH
        return await asyncio.to_thread(work) if slow else work()
