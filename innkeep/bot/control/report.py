"""Spending added up by day, person and feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, SQLColumnExpression, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.bot.control.ledger import SERVICES
from innkeep.core.store.tables import Chat, Player
from innkeep.core.store.tables.control import Spending


class Sum(NamedTuple):
    calls: int = 0
    estimated: int = 0
    prompt: int = 0
    cached: int = 0
    reply: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt + self.reply


@dataclass(frozen=True)
class Report:
    """People and purposes come with the largest first."""

    days: dict[int, Sum]
    people: dict[str, Sum]
    purposes: dict[str, Sum]


def added(sums: Sequence[Sum]) -> Sum:
    return Sum(*map(sum, zip(*sums, strict=True)))


async def sums_by(session: AsyncSession, key: SQLColumnExpression[Any], *where: ColumnElement[bool]) -> dict[Any, Sum]:
    columns = Spending.calls, Spending.estimated, Spending.prompt_tokens, Spending.cached_tokens, Spending.reply_tokens
    of_models = select(key, *map(func.sum, columns)).where(Spending.purpose != SERVICES, *where)
    rows = await session.execute(of_models.group_by(key))
    sums = [(name, Sum(*map(int, amounts))) for name, *amounts in rows]
    return dict(sorted(sums, key=lambda each: -each[1].tokens))


async def read_report(session: AsyncSession, space: str | None, days: range) -> Report:
    """Of one space, or of all."""
    where = [Spending.day >= days.start, *([Spending.space == space] if space else [])]
    by_day, people, purposes = [
        await sums_by(session, key, *where) for key in (Spending.day, Spending.person, Spending.purpose)
    ]
    return Report({day: by_day.get(day, Sum()) for day in days}, people, purposes)


async def names_of(session: AsyncSession, people: Sequence[str], space: str | None) -> dict[str, str]:
    """What they were called in their latest chat there."""
    seated = select(Player.person, Player.display_name).join(Chat).where(Player.person.in_(people))
    rows = await session.execute(seated.where(*([Chat.space == space] if space else [])).order_by(Chat.played_at))
    return {person: name for person, name in rows if name}
