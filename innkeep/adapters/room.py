"""A place to speak in: a channel, thread, forum topic, DM or terminal."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from innkeep.adapters.answers import Button
from innkeep.adapters.markup import Text, plain
from innkeep.adapters.media import Media
from innkeep.adapters.splitting import split
from innkeep.errors import UserError

PREVIOUS, NEXT = "previous", "next"  # The commands that a post's arrows run.
TYPING_SECONDS = 5  # How long a platform shows it.
STOP = "stop"


class DeliveryError(UserError):
    """The platform did not take a call. The same call may work later."""


class PostGoneError(DeliveryError):
    """The post was deleted, or can no longer be edited."""

    def __init__(self) -> None:
        super().__init__("platform-post-gone")


@dataclass(frozen=True)
class Capabilities:
    text_limit: int  # What `Room.measure` may give for one post, leaving space for its name and footer.
    preview_seconds: float | None  # The pause between two previews of a post; None where there are no previews.
    drafts: bool = False
    reposts: bool = False  # A post can bear any name and avatar, and so stand in for a person's.
    proxies: bool = False  # Other bots may do that too.


@dataclass(frozen=True)
class Avatar:
    key: str  # The same for the same picture.
    load: Callable[[], Awaitable[bytes]] = field(compare=False, repr=False)  # A small square PNG.


@dataclass(frozen=True)
class Voice:
    """Who speaks, where it is not the bot itself."""

    name: str
    avatar: Avatar | None = None


@dataclass(frozen=True)
class Post:
    """One platform message. It pings nobody, whatever it says."""

    text: Text
    voice: Voice | None = None
    opens: bool = True  # The first part of its message: it names the speaker where a post cannot bear their name.
    note: str = ""  # Small print at the end, in plain text.
    arrows: tuple[int, int] | None = None  # Offer ◀️ and ▶️, at this position of so many.
    buttons: tuple[Button, ...] = ()
    preview: bool = False  # Still being written.


class Room(ABC):
    """Calls wait for the platform's rate limits, and raise DeliveryError."""

    key: str  # "platform:…", for ever the same.
    space: str | None  # The server or group. A private room has none: it belongs to its person.
    can: Capabilities

    @property
    def platform(self) -> str:
        return self.key.partition(":")[0]

    @property
    def places(self) -> list[str]:
        """What a list of allowed rooms may call a shared room: itself first, then what it lies in."""
        return [self.key]

    def measure(self, text: Text) -> int:
        return len(plain(text))

    def split(self, text: Text) -> list[Text]:
        return split(text, self.can.text_limit, self.measure)

    def has_spare(self) -> bool:
        """Whether the rate limits leave room for a preview now."""
        return True

    @abstractmethod
    async def post(self, post: Post) -> str:
        """Returns the post's id, which is unique in this room."""

    @abstractmethod
    async def share(self, media: Media, voice: Voice) -> str:
        """Post a picture or a voice note by itself. It can be deleted like any post, but not edited."""

    @abstractmethod
    async def edit(self, post_id: str, post: Post) -> None: ...

    @abstractmethod
    async def delete(self, post_id: str, *, voiced: bool = True) -> None:
        """Delete one of our posts, made with a voice or without. It is no error if it is gone already."""

    @abstractmethod
    async def delete_theirs(self, post_id: str) -> bool:
        """Delete a person's post. False if the bot may not."""

    @abstractmethod
    async def remove_arrows(self, post_id: str) -> None: ...

    @abstractmethod
    async def show_typing(self) -> None:
        """Show for about `TYPING_SECONDS` that a reply is coming."""

    async def keep_typing(self) -> None:
        """Until cancelled."""
        with suppress(DeliveryError):
            while True:
                await self.show_typing()
                await asyncio.sleep(TYPING_SECONDS)

    async def hears_all(self) -> bool:
        """False where the platform passes on only commands and replies to the bot."""
        return True

    def has_proxy(self) -> bool:
        """Whether a proxy is known to be set up here, before it has posted anything."""
        return False

    async def may_repost(self) -> bool:
        """Where the room `can.reposts`: whether the bot has the rights to post as a voice and delete the original."""
        return False

    async def is_age_restricted(self) -> bool:
        return False

    async def open_beside(self, title: str) -> "Room | None":
        """A new thread or topic next to this room. None where there are none, or the bot may not make one."""
        return None

    async def open_private(self, title: str, person_id: str) -> "Room | None":
        """As `open_beside`, for a thread that is for one person and the bot. It is in the same space."""
        return None

    async def draft(self, post: Post) -> None:
        """Where the room `can.drafts`: show a passing preview, which the next post replaces."""
        raise NotImplementedError
