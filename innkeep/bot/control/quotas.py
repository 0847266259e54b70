"""What a person and a space may spend, and the refusal that says when they may again."""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from innkeep.bot.access import Access, Level, Standing, person_of
from innkeep.bot.config import Config
from innkeep.bot.control.ledger import SERVICES, Ledger, nobody_in, today
from innkeep.bot.control.settings import SPACE, Quota
from innkeep.bot.control.stats import Stats
from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.metering import Cost, Meter
from innkeep.core.llm.queue import REPLY, Ticket
from innkeep.errors import UserError
from innkeep.periods import DAY, MINUTE

# They stop a script or a runaway, and are out of reach of play: 20 million tokens are 600 replies at a 32k context.
PLAYER_DEFAULTS = Quota(replies_per_minute=120, tokens_per_day=20_000_000, services_per_day=1000, storage_mb=1000)

log = logging.getLogger(__name__)


class Allowance(NamedTuple):
    """The limits of one payer. None is no limit."""

    whose: Literal["player", "space"]
    payer: str
    replies_per_minute: int | None = None
    tokens_per_day: int | None = None
    storage_mb: int | None = None
    services_per_day: int | None = None

    @property
    def limits(self) -> bool:
        return bool(self.replies_per_minute or self.tokens_per_day or self.storage_mb or self.services_per_day)


class OverQuota(UserError):
    def __init__(self, key: str, lifts_at: float, whose: str, limit: int) -> None:
        seconds = max(math.ceil(lifts_at - time.time()), 1)
        hours, minutes = divmod(math.ceil(seconds / MINUTE), 60)
        super().__init__(key, whose=whose, limit=limit, seconds=seconds, hours=hours, minutes=minutes)
        self.lifts_at = lifts_at


class Quotas(Meter):
    def __init__(self, config: Config, access: Access, ledger: Ledger, stats: Stats) -> None:
        self._config, self._access, self._ledger, self._stats = config, access, ledger, stats
        self._begun: WeakValueDictionary[int, Ticket] = WeakValueDictionary()  # Replies' tickets, by identity.
        self._counting = asyncio.Lock()  # So that searches that begin together cannot all slip through.

    def of_player(self, standing: Standing) -> Allowance:
        """Their own entry comes first, then the most generous of their roles', then what holds for every player."""
        quotas, person = self._config.quotas, standing.author.person
        if standing.level is Level.OWNER:
            return Allowance("player", person)
        if not person:  # What is done on nobody's behalf gets one player's share in each space.
            return Allowance("space", nobody_in(standing.space), **_settled([quotas.player], [PLAYER_DEFAULTS]))
        own = [quotas.players[person]] if person in quotas.players else []
        roles = [quotas.players[subject] for subject in standing.subjects & quotas.players.keys()]
        return Allowance("player", person, **_settled(own, roles, [quotas.player], [PLAYER_DEFAULTS]))

    def of_space(self, space: str) -> Allowance:
        quotas = self._config.quotas
        own = [quotas.spaces[space]] if space in quotas.spaces else []
        return Allowance("space", space, **_settled(own, [quotas.space] if SPACE.fullmatch(space) else []))

    async def payer_among(self, space: str, people: Sequence[str | None]) -> str | None:
        """The first who can afford a reply now. If none can, this raises the OverQuota that lifts first."""
        refusals = []
        for person in dict.fromkeys(people):
            try:
                await self._check(await self._access.standing_of(Ticket(space, person=person)), reply=True)
                return person
            except OverQuota as over:
                refusals.append(over)
        self._stats.refusals += 1
        raise min(refusals, key=lambda over: over.lifts_at)

    async def admit(self, ticket: Ticket, connection: str) -> None:
        """A reply is counted once, however many calls it takes, and one that has begun is let finish."""
        standing = await self._access.standing_of(ticket)
        self._access.check_connection(standing, connection)
        if not ticket.urgent and self._access.is_blocked(standing):  # Or a rebuild of theirs would run on for hours.
            raise UserError("access-work-blocked")
        if id(ticket) in self._begun:
            return
        try:
            await self._check(standing, reply=ticket.purpose == REPLY)
        except OverQuota:
            self._stats.refusals += 1
            raise
        if ticket.purpose == REPLY:
            self._begun[id(ticket)] = ticket
            self._ledger.count_reply(ticket.space, standing.author.person)

    async def use_service(self, ticket: Ticket) -> None:
        standing = await self._access.standing_of(ticket)
        async with self._counting:
            for each in self._allowances(standing):
                if (most := each.services_per_day) and await self._ledger.services_today(each.payer) >= most:
                    self._stats.refusals += 1
                    raise OverQuota("quota-services", (today() + 1) * DAY, each.whose, most)
            self._ledger.charge(ticket.space, person_of(ticket), SERVICES, Cost(0))

    def charge(self, ticket: Ticket, connection: str, cost: Cost, first_token_seconds: float | None = None) -> None:
        self._ledger.charge(ticket.space, person_of(ticket), ticket.purpose, cost)
        self._stats.answered(connection, ticket.purpose, cost, first_token_seconds)
        whose = {"connection": connection, "purpose": ticket.purpose, "space": ticket.space, "chat": ticket.chat_id}
        log.debug("Model call", extra={"fields": whose | cost._asdict()})

    def failed(self, connection: str, error: ModelError) -> None:
        self._stats.failed(connection, error)

    def _allowances(self, standing: Standing) -> list[Allowance]:
        return [] if standing.level is Level.OWNER else [self.of_player(standing), self.of_space(standing.space)]

    async def _check(self, standing: Standing, *, reply: bool) -> None:
        """Nothing is awaited after the replies are counted, so turns that begin together cannot all slip through."""
        allowances = self._allowances(standing)
        for each in allowances:
            if each.tokens_per_day and await self._ledger.tokens_today(each.payer) >= each.tokens_per_day:
                raise OverQuota("quota-tokens", (today() + 1) * DAY, each.whose, each.tokens_per_day)
        for each in allowances if reply else ():
            if (most := each.replies_per_minute) and len(times := self._ledger.replies(each.payer)) >= most:
                raise OverQuota("quota-replies", times[-most] + MINUTE, each.whose, most)


def _settled(*layers: Sequence[Quota]) -> dict[str, int | None]:
    """Each limit from the first layer that sets it, and within a layer the highest."""
    limits: dict[str, int | None] = {}
    for name in Quota.model_fields:
        found = ([value for quota in layer if (value := getattr(quota, name))] for layer in layers)
        values: list[Any] = next(filter(None, found), ["off"])
        limits[name] = None if "off" in values else max(values)
    return limits
