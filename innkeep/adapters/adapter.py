"""The two sides of the contract."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from innkeep.adapters.commands import Choice, Menu
from innkeep.adapters.events import Event, Person
from innkeep.adapters.room import Room


class Peers(Protocol):
    """The bot's other processes, if it has any."""

    def on(self, topic: str, handler: Callable[[Any], Awaitable[Any]]) -> None: ...

    async def tell(self, topic: str, message: Any = None) -> None: ...


class Host(Protocol):
    """The application, as an adapter sees it."""

    @property
    def menu(self) -> Menu: ...

    @property
    def peers(self) -> Peers: ...

    def serving(self, platform: str) -> int:
        """How many processes share the platform's limits, this one included."""
        ...

    def words(self, room: Room, person: Person, key: str, /, **details: str | int) -> str:
        """A message of the catalogue, in the language that they are answered in."""
        ...

    def menu_for(self, room: Room, person: Person) -> Menu: ...

    async def translated_menus(self) -> dict[str, Menu]:
        """The menu in each language but English, by its two-letter code."""
        ...

    async def handle(self, event: Event) -> None:
        """Returns once a message is stored or a command answered; replies follow by themselves.

        Raises only if a message, edit or deletion could not be stored, so that it can be delivered again.
        """
        ...

    async def suggest(self, room: Room, person: Person, command: str, option: str, typed: str) -> list[Choice]: ...

    async def room_showing(self, key_prefix: str, post_id: str) -> str | None:
        """The key of the room in which that post shows a message of a chat. Other posts are not our business."""
        ...

    async def bookmarks(self, key_prefix: str) -> dict[str, str | float]:
        """For each room with an active chat: the last post that was read there, or else a time to read on from."""
        ...

    def move_bookmark(self, room: str, post_id: str) -> None:
        """That post and all before it have been handled."""
        ...

    async def connected(self, adapter: "Adapter", account: str) -> None:
        """The adapter can speak now."""
        ...

    async def settled(self) -> None:
        """Wait until no reply is being written or shown."""
        ...


class Adapter(Protocol):
    platform: str

    async def run(self) -> None:
        """Serve until cancelled. Raises UserError for what the operator has to fix."""
        ...

    def room(self, key: str) -> Room: ...

    def is_listening(self) -> bool:
        """Once it has connected: whether events can reach it now, as far as it can tell."""
        return True

    def serves(self, key: str) -> bool:
        """Whether a room of its platform is this process's business."""
        return True

    async def roles_of(self, person: str, space: str) -> frozenset[str] | None:
        """Their roles in that server or group right now, or None if they are not in it. Raises DeliveryError."""
        ...

    async def is_in(self, space: str) -> bool | None:
        """Whether the bot is in that server or group. None if this process cannot tell. Raises DeliveryError."""
        return None
