"""What a chat carries beside its messages, under the names of SillyTavern's `chat_metadata`."""

from enum import IntEnum
from typing import Any

from pydantic import Field

from innkeep.core.formats.lenient import AnyRole, Options, Prose


class NotePosition(IntEnum):
    AFTER_MAIN = 0
    IN_CHAT = 1
    BEFORE_MAIN = 2


class Note(Options):
    """The Author's Note."""

    text: str = Field("", alias="note_prompt")
    position: NotePosition = Field(NotePosition.IN_CHAT, alias="note_position")
    depth: int = Field(4, alias="note_depth", ge=0)
    role: AnyRole = Field("system", alias="note_role")
    interval: int = Field(1, alias="note_interval")  # In players' messages; 0 turns it off.


class ChatMetadata(Note):
    scenario: Prose = ""  # These three replace the card's.
    mes_example: Prose = ""
    system_prompt: Prose = ""
    variables: dict[str, Any] = Field(default_factory=dict)  # These two hold until a reply has a snapshot.
    timed_lore: dict[str, Any] = Field(default_factory=dict, alias="timedWorldInfo")
