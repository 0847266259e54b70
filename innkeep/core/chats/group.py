"""How a chat is played when several players or characters share it."""

from enum import IntEnum, StrEnum

from pydantic import Field

from innkeep.core.formats.lenient import Options, Texts
from innkeep.periods import DAY

LONGEST_QUIET = 300
LONGEST_ROUND = 7 * DAY  # Play by post can take days.
LONGEST_RUN = 20


class TurnTaking(StrEnum):
    AUTO = "auto"  # Every message while one player speaks, and a quiet spell once a second one has.
    EVERY = "every"
    QUIET = "quiet"
    ADDRESSED = "addressed"
    ROUNDS = "rounds"


class Steering(StrEnum):
    """Who may swipe, continue, undo, hide or edit a reply. Game masters always may."""

    ANSWERED = "answered"
    ANYONE = "anyone"
    MASTERS = "masters"


class Strategy(IntEnum):
    """Which character answers. The numbers are SillyTavern's."""

    NATURAL = 0
    LIST = 1
    MANUAL = 2
    POOLED = 3


class CardMode(IntEnum):
    """Whose cards are in a prompt. The numbers are SillyTavern's."""

    SWAP = 0
    JOIN = 1
    JOIN_MUTED = 2  # Muted characters' cards as well.


class TavernGroup(Options):
    """What SillyTavern's group files have too, under their names."""

    activation_strategy: Strategy = Strategy.NATURAL
    generation_mode: CardMode = CardMode.SWAP
    generation_mode_join_prefix: str = ""
    generation_mode_join_suffix: str = ""
    allow_self_responses: bool = False


class GroupSettings(TavernGroup):
    turn_taking: TurnTaking = TurnTaking.AUTO
    quiet_seconds: int = Field(default=3, ge=1, le=LONGEST_QUIET)
    round_seconds: int = Field(default=120, ge=1, le=LONGEST_ROUND)
    steering: Steering = Steering.ANSWERED
    ooc_marks: Texts = ("//", "(( ))")  # A mark that begins an aside, or an opening and a closing one with a space.
    repost: bool = False  # Show players' messages under their personas' names and avatars.
    witnesses: bool = True
    run_length: int = Field(default=4, ge=1, le=LONGEST_RUN)  # Replies in a row when characters talk among themselves.
