"""Laying a scene out for a task: its instructions stand where the history would."""

from dataclasses import replace

from innkeep.core.prompt.chat_layout import HISTORY, ChatLayout, Piece
from innkeep.core.prompt.scene import Request


class TaskLayout(ChatLayout):
    def line_cost(self, index: int) -> int:
        return 0

    def request(self, start: int, examples: int, max_tokens: int) -> Request:
        return replace(super().request(start, examples, max_tokens), stops=(), prefill="")

    def story(self, start: int) -> tuple[list[Piece], list[Piece]]:
        # The in-chat prompts come first, so that tasks on one scene share all that precedes their instructions.
        kept = [piece._replace(passing=False) for depth in sorted(self.slots)[::-1] for piece in self.slots[depth]]
        pieces = [
            *kept,
            *(Piece(m.role, m.content, m.name, m.images, apart=True, passing=True) for m in self.scene.task),
        ]
        return (pieces, []) if any(prompt.identifier == HISTORY for prompt in self.prompts) else ([], pieces)
