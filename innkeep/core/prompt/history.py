"""The story's messages as the prompt's scripts leave them. Only those that are asked for are rewritten."""

from innkeep.core.formats.scripts import Placement
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.scene import Action, Line
from innkeep.core.prompt.scripts import Use
from innkeep.core.store.tables import Role


class History:
    def __init__(self, environment: Environment) -> None:
        self._environment, scene = environment, environment.scene
        self.lines = list(scene.history)
        self.continuing = scene.action is Action.CONTINUE and bool(self.lines)
        self.length = (
            (self.lines[0].depth if self.lines else 0) + len(self.lines) if scene.length is None else scene.length
        )

        # Counted on from the last snapshot, so that the whole chat is never read.
        counted_to, said = scene.state.get("said", (-1, 0))
        said += sum(line.role is Role.PLAYER and line.depth > counted_to for line in self.lines)
        self.said = [self.lines[-1].depth if self.lines else -1, said]
        self.player_messages = said

        filler = scene.preset.send_if_empty.strip()
        if filler and not scene.templates and scene.action is Action.REPLY and not self._just_said():
            self.lines.append(Line(self.said[0] + 1, Role.PLAYER, scene.persona.name, environment.expand(filler)))
            self.length, self.player_messages = self.length + 1, said + 1

        self._texts: dict[int, str] = {}
        if environment.scripts.set_variables(Use.PROMPT):  # Then every message counts, and the newest must win.
            for index in range(len(self.lines)):
                self.text(index)

    def text(self, index: int) -> str:
        if index not in self._texts:
            line, environment = self.lines[index], self._environment
            text = environment.expand(line.text) if line.depth == 0 else line.text
            placement = Placement.PLAYER if line.role is Role.PLAYER else Placement.MODEL
            depth = len(self.lines) - 1 - index - self.continuing
            self._texts[index] = environment.scripts.run(text, Use.PROMPT, placement, depth).replace("\r", "")
        return self._texts[index]

    def scanned(self, back: int) -> str:
        """What lore's keys are looked for in."""
        index = len(self.lines) - 1 - back
        named = self._environment.scene.lore_settings.include_names
        return f"{self.lines[index].name}: {self.text(index)}" if named else self.text(index)

    def _just_said(self) -> bool:
        return self._environment.scene.prompted and bool(self.lines) and self.lines[-1].role is Role.PLAYER
