"""Messages that reach a model by another way than history. What scripts keep out of prompts stays out of them too."""

import asyncio
from collections.abc import Sequence

from innkeep.core.formats.scripts import Placement
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.scene import Line, Scene
from innkeep.core.prompt.scripts import Use
from innkeep.core.store.tables import Role

FAR_BACK = 1_000_000  # Messages.


class Sending:
    def __init__(self, scene: Scene) -> None:
        self._scripts = scripts = Environment(scene).scripts
        # One with a depth dresses the latest messages or thins out the old ones, and these are neither.
        scripts.by_use[Use.PROMPT] = [s for s in scripts.by_use[Use.PROMPT] if s.reaches(0) and s.reaches(FAR_BACK)]
        self.rewrites = bool(scripts.by_use[Use.PROMPT])

    async def lines(self, lines: Sequence[Line]) -> Sequence[Line]:
        return await asyncio.to_thread(lambda: [*map(self._line, lines)]) if self.rewrites else lines

    def _line(self, line: Line) -> Line:
        placement = Placement.PLAYER if line.role is Role.PLAYER else Placement.MODEL
        return line._replace(text=self._scripts.run(line.text, Use.PROMPT, placement))
