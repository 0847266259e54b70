"""Messages between the processes that share a database."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

Handler = Callable[[Any], Awaitable[Any]]
Reload = Callable[[], Coroutine[Any, Any, None]]


class Peers:
    """As it stands, this is a process that is alone: nobody hears it, and it costs nothing.

    A message is anything that JSON can hold. Its sender does not get it, and so sees to its own caches.
    """

    name = ""

    def __init__(self) -> None:
        self._handlers: dict[str, Handler] = {}
        self._catching_up: list[Reload] = []

    def on(self, topic: str, handler: Handler) -> None:
        """Handle what others tell or ask. What the handler returns, unless it is None, answers a question."""
        self._handlers[topic] = handler

    def on_gap(self, catch_up: Reload) -> None:
        """Call this whenever messages may have been missed, as after a lost connection."""
        self._catching_up.append(catch_up)

    def on_change(self, topic: str, reload: Reload) -> None:
        """For a cache: call `reload` whenever another process tells of the topic, or may have."""
        self.on(topic, lambda _: reload())
        self.on_gap(reload)

    def catch_up(self) -> None:
        """Something has happened that this process may not have been told of."""

    async def tell(self, topic: str, message: Any = None) -> None:
        """Tell all the others. Do it after the transaction that it is about, not inside."""

    async def ask(self, topic: str, message: Any, to: str | None = None, seconds: float = 2) -> Any:
        """The first answer of the one so named, or of any. None if none comes in time."""
        return None
