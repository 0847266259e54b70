"""What a context step is given: one turn, just before its prompt is built."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from innkeep.core.chats.snapshots import CONFIDED
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.llm.queue import Ticket
from innkeep.core.lore.book import Book
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Action, Prompt, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Json
from innkeep.core.tasks import keeping
from innkeep.core.tasks.steps import Contribution
from innkeep.core.text.notices import Notice
from innkeep.core.text.sealing import sealed


@dataclass(frozen=True)
class Moment:
    db: Database
    step: str
    setup: Setup
    cue: Cue
    viewpoint: Viewpoint
    ticket: Ticket  # The reply's. A task's is this with its own purpose.
    scene: Scene  # With its history, and with what `results` contribute.
    results: Mapping[str, Contribution]  # Of those steps that this one reads and that gave something.
    progress: Callable[[Notice], None]  # Shown in the reply's placeholder.
    shelf: keeping.Shelf

    @property
    def dry(self) -> bool:
        """The prompt is only to be looked at, so no model may be called and nothing stored."""
        return self.cue.reader is not None

    @property
    def window(self) -> int:
        """The depth of the oldest message that the prompt holds, or 0 while the whole story fits."""
        return int(self.scene.state.get("window", 0))

    async def prompt(self) -> Prompt:
        """The writer's prompt as it would be without this step. It is built anew for each call."""
        return await asyncio.to_thread(build_prompt, self.scene)

    async def kept(self) -> Json | None:
        """What this step kept for the same message and speaker, unless the story has changed since."""
        return await self.shelf.kept(self.anchor, self.step) if self.anchor else None

    async def keep(self, result: Json) -> None:
        """It is stored while the reply is written, or when the turn ends, however that is."""
        if self.anchor and not self.dry:
            self.shelf.keep(self.anchor, self.step, result)

    @cached_property
    def anchor(self) -> keeping.Anchor | None:
        """None where the answer is no part of the story: for a whisper, a player's draft or a simulation."""
        cue, history = self.cue, self.scene.history
        lines = history[:-1] if cue.action is Action.CONTINUE else history
        if not lines or cue.aside:
            return None
        confided = self.scene.state.get(CONFIDED, ())
        return keeping.Anchor(
            self.setup.chat.id, lines[-1].depth, str(cue.speaker.seat), keeping.stamp_of(lines), confided
        )


def with_contributions(scene: Scene, results: Iterable[tuple[str, Contribution]]) -> Scene:
    injections, books = [*scene.injections], [*scene.chat_books]
    for name, result in results:
        injections += result.injections
        if result.lore:
            entries = (
                each.model_copy(update={"content": sealed(each.content), "keys": tuple(map(sealed, each.keys))})
                for each in result.lore
            )
            books.append(Book(entries, f"[{name}]"))
    return replace(scene, injections=injections, chat_books=books)
