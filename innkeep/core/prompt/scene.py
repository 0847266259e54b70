"""What a prompt is made from, and what it comes out as."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from innkeep.core.chats.group import TavernGroup
from innkeep.core.formats.cards import Card
from innkeep.core.formats.lenient import ChatRole
from innkeep.core.formats.lorebooks import LoreSettings, Position
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset, Samplers
from innkeep.core.formats.scripts import RegexScript
from innkeep.core.formats.templates import ReasoningTemplate, SystemPrompt, Templates
from innkeep.core.lore.book import Book
from innkeep.core.lore.trace import LoreTrace
from innkeep.core.store.tables import Json, Role
from innkeep.core.text.notices import Notice
from innkeep.core.text.replies import Reader
from innkeep.core.text.tokens import TokenCounter, count_tokens

TOP = 9999  # As an injection's depth: before all of the history.


class Action(StrEnum):
    REPLY = "reply"
    SWIPE = "swipe"
    CONTINUE = "continue"
    IMPERSONATE = "impersonate"


class Line(NamedTuple):
    """A message of the story that is not hidden."""

    depth: int
    role: Role
    name: str
    text: str
    guest: bool = False  # Spoken by someone other than the chat's character: SillyTavern's `force_avatar`.
    images: tuple["Image", ...] = ()


class Member(NamedTuple):
    card: Card
    muted: bool = False


class Injection(NamedTuple):
    """Text to put in a prompt as it is. Among the messages, depth 0 is after the last one."""

    text: str
    depth: int = 0
    role: ChatRole = "system"
    position: Position = Position.AT_DEPTH  # Any but an outlet.


@dataclass(frozen=True)
class Scene:
    card: Card  # The speaker's.
    books: Sequence[Book]  # The speaker's: the one inside the card, and those bound to it.
    persona: Persona  # Of the player being answered.
    preset: Preset
    history: Sequence[Line]  # Oldest first. On a swipe it ends before the reply; on a continue, with it.
    context: int
    action: Action = Action.REPLY
    hint: str = ""
    state: Json = field(default_factory=dict)  # The snapshot that the previous reply left.

    templates: Templates | None = None  # None for chat completion.
    sysprompt: SystemPrompt | None = None  # For text completion, and for a preset that has no prompts.
    reasoning: ReasoningTemplate | None = None  # Tags to recognise beside the usual ones.
    system_prompt: str = ""  # This chat's own, which beats the card's and the preset's. It may use {{original}}.
    examples: bool = True
    metadata: ChatMetadata = field(default_factory=ChatMetadata)  # With the space's note where the chat has none.
    players: Sequence[Persona] = ()  # Everyone who plays, in a fixed order. It may leave out `persona`.
    absent: Sequence[str] = ()  # The names of players who have left the scene.
    cast: Sequence[Member] = ()  # Two or more, the speaker among them, make a group.
    group: TavernGroup = field(default_factory=TavernGroup)
    scripts: Sequence[RegexScript] = ()  # The bound ones. Those inside the preset and the card run after them.
    injections: Sequence[Injection] = ()
    task: Sequence["ChatMessage"] = ()  # If given, these stand in place of the history, which still fires the lore.

    space_books: Sequence[Book] = ()
    chat_books: Sequence[Book] = ()
    persona_books: Sequence[Book] = ()
    lore_settings: LoreSettings = field(default_factory=LoreSettings)

    count: TokenCounter = count_tokens
    model: str = ""  # For {{model}}.
    chat_id: int = 0  # {{pick}} keeps its choice within a chat.
    seed: int | None = None  # Of every other chance; None for a fresh one.
    now: datetime | None = None  # None for the clock.
    idle_seconds: float = 0  # Between the last two messages of players, for {{idleDuration}}.
    prompted: bool = True  # False if a reply was asked for with nothing said, even though a player spoke last.
    length: int | None = None  # How many messages the whole story has, if `history` does not tell.

    @property
    def shared_cast(self) -> bool:
        """Whoever speaks, every member's card is in the prompt."""
        return self.preset.layout == "stable" and len(self.cast) > 1


class Image(NamedTuple):
    media_type: str
    data: bytes
    tokens: int = 0  # What it takes of the context.


class ToolSpec(NamedTuple):
    name: str
    description: str
    parameters: Json  # A JSON schema.


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it.
    result: str = ""


class ChatMessage(NamedTuple):
    role: ChatRole
    content: str
    name: str | None = None
    images: tuple[Image, ...] = ()
    calls: tuple[ToolCall, ...] = ()  # The assistant's, each with its result, so that none can go unanswered.
    sealed: Json | None = None  # By server: reasoning that it wants back untouched along with the calls.


@dataclass(frozen=True)
class Request:
    """Chat completion sends `messages`; text completion sends `text`.

    When the last message is the assistant's, the model is meant to extend it: that is a prefill. A backend that
    cannot do so adds `nudge` after it, as a user's message.
    """

    messages: Sequence[ChatMessage]
    max_tokens: int
    samplers: Samplers
    stops: Sequence[str] = ()  # The most important first, for backends that take only a few.
    text: str | None = None
    nudge: str = "[Go on from exactly where the last message stops.]"
    prefill: str = ""  # The preset's opening of the reply, which SillyTavern sends to Anthropic's models only.
    cache_marks: Sequence[int] = ()  # Indexes of the messages that end a prefix which later turns will repeat.
    tools: Sequence[ToolSpec] = ()
    tool_choice: Literal["auto", "required", "none"] = "auto"
    schema: Json | None = None  # Of the answer, in a request with no tools. The messages must ask for it too.


class Part(StrEnum):
    """The sections of a prompt."""

    INSTRUCTIONS = "instructions"
    CARD = "card"
    PERSONA = "persona"
    LORE = "lore"
    EXAMPLES = "examples"
    HISTORY = "history"
    NOTE = "note"
    STEPS = "steps"  # Memory, guidance and the like.


@dataclass(frozen=True)
class LeftOut:
    messages: int = 0  # The oldest ones.
    examples: int = 0  # Blocks of example dialogue.
    lore_over_budget: int = 0
    lore_without_slot: int = 0


@dataclass(frozen=True)
class Prompt:
    request: Request
    state: Json  # The snapshot to store on the reply.
    reader: Reader = field(default_factory=lambda: Reader(""))
    tokens: dict[Part, int] = field(default_factory=dict)
    left_out: LeftOut = LeftOut()
    lore: LoreTrace = field(default_factory=LoreTrace)
    notices: Sequence[Notice] = ()
