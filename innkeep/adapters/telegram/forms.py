"""Forms that all processes know of, because behind a load balancer an answer may reach any of them."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from innkeep.adapters.adapter import Host
from innkeep.adapters.answers import Field
from innkeep.adapters.typed import Interview, TypedInput, TypedResponder
from innkeep.errors import StorageError

TOPIC = "telegram-form"


class SharedInput(TypedInput):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        host.peers.on(TOPIC, self._told)

    async def answered(self, responder: TypedResponder) -> None:
        await self._tell(responder, None)

    async def _ask_next(self, responder: TypedResponder, interview: Interview, title: str = "") -> None:
        await self._tell(responder, asdict(interview))
        await super()._ask_next(responder, interview, title)

    async def _tell(self, responder: TypedResponder, interview: dict[str, Any] | None) -> None:
        with suppress(StorageError):  # The form's command will say so.
            await self.host.peers.tell(TOPIC, [responder.room.key, responder.person.id, interview])

    async def _told(self, message: list[Any]) -> None:
        room, person, told = message
        self._interviews.pop((room, person), None)
        if told:
            fields = [Field(**each) for each in told["fields"]]
            self._interviews[room, person] = Interview(told["command"], told["values"], fields)
