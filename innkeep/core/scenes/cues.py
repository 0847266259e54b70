"""What a character is asked to write."""

from dataclasses import dataclass
from typing import Self

from innkeep.core.prompt.scene import Action
from innkeep.core.scenes.cast import Actor
from innkeep.core.store.tables import Message


@dataclass(frozen=True)
class Cue:
    """Who writes what, at which point of the story."""

    speaker: Actor
    person: str | None
    below: int  # The prompt holds the messages of less depth.
    action: Action = Action.REPLY
    hint: str = ""
    seed: int | None = None
    whisper_id: int | None = None  # The whisper that is being answered.
    reader: str | None = None  # Who is to see the prompt, if it is built to be looked at.
    by: str | None = None  # Who asked for it, if not the one who is answered.
    simulated: bool = False

    @property
    def aside(self) -> bool:
        """What is written does not join the story as a character's message."""
        return self.simulated or self.whisper_id is not None or self.action is Action.IMPERSONATE

    @classmethod
    def of(cls, reply: Message, speaker: Actor, action: Action = Action.REPLY, hint: str = "") -> Self:
        """Its chances follow from the reply, so that building its prompt again gives the same prompt."""
        seed = int(reply.created_at * 1_000_000) + (len(reply.text) if action is Action.CONTINUE else 0)
        return cls(speaker, reply.person, reply.depth + (action is Action.CONTINUE), action, hint, seed)
