"""Getting a chat's work to the process that holds its lease, or the lease to this one."""

from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from innkeep.core.store.leases import Leases
from innkeep.core.store.peers import Peers
from innkeep.errors import UserError

TOPIC = "chat"
ASK_SECONDS = 3  # Then the lease is looked at again: its holder may have died.


class Need(StrEnum):
    WAKE = "wake"  # These three, the holder sees to itself.
    ANNOUNCE = "announce"
    STOP = "stop"
    SHOW = "show"  # For these it gives the chat up: once it is free,
    HOLD = "hold"  # unless a reply is being written,
    INTERRUPT = "interrupt"  # or at once.


class Errand(BaseModel):
    chat_id: int
    need: Need
    room: str = ""
    by: str = ""  # Who is steering, and since when.
    since: float = 0
    asker: str = ""


class Steered(BaseModel):
    by: str
    at: float


class Handover(BaseModel):
    """What the last holder knew of the chat that is not in the database."""

    steered: Steered | None = None
    notice: tuple[str, str] | None = None  # Its room and post.
    warned: set[str] = set()
    failed_deliveries: int = 0


class Outcome(BaseModel):
    done: bool = False
    refusal: str = ""
    handover: Handover | None = None


class Relay:
    def __init__(self, peers: Peers, leases: Leases, serve: Callable[[Errand], Awaitable[Outcome]]) -> None:
        self._peers, self._leases, self._serve = peers, leases, serve
        peers.on(TOPIC, self._asked)

    async def take(self, errand: Errand) -> Handover | None:
        """Returns once this process has the lease or, with None, once the holder has taken the errand on."""
        handover = Handover()
        while holder := await self._leases.take(errand.chat_id):
            outcome = await self._ask(holder, errand)
            if outcome.refusal:
                raise UserError(outcome.refusal)
            if outcome.done:
                return None
            handover = outcome.handover or handover
        return handover

    async def stop(self, chat_id: int) -> bool:
        holder = await self._leases.holder(chat_id)
        return holder is not None and (await self._ask(holder, Errand(chat_id=chat_id, need=Need.STOP))).done

    async def _ask(self, holder: str, errand: Errand) -> Outcome:
        message = errand.model_dump(mode="json") | {"asker": self._peers.name}
        return Outcome.model_validate(await self._peers.ask(TOPIC, message, holder, ASK_SECONDS) or {})

    async def _asked(self, message: Any) -> Any:
        try:
            outcome = await self._serve(Errand.model_validate(message))
        except UserError as error:
            outcome = Outcome(refusal=error.key)
        return outcome.model_dump(mode="json")
