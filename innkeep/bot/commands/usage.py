"""/usage: what one has spent and, for those who manage a space, what everyone there has."""

import asyncio
import time
from collections.abc import Mapping

from innkeep.adapters.answers import Answer, File
from innkeep.bot.access import OWNERS_SPACE
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.registry import command
from innkeep.bot.control.ledger import today
from innkeep.bot.control.quotas import Allowance
from innkeep.bot.control.report import Report, Sum, added, names_of, read_report, sums_by
from innkeep.bot.control.storage import MEGABYTE, stored_bytes
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.drawing.stacks import Panel, Stack, draw_stacks
from innkeep.core.drawing.style import GREEN, ORANGE, SKY
from innkeep.core.store.tables.control import Spending
from innkeep.errors import UserError
from innkeep.periods import DAY

MOST_DAYS = 90
MOST_ROWS, MOST_NAMED = 10, 5  # In the picture, and in words.


@command("usage")
async def show_usage(call: Call, days: int = 14) -> Answer:
    """An owner in a private room gets the chart of every space."""
    if not 1 <= days <= MOST_DAYS:
        raise UserError("usage-bad-days", limit=MOST_DAYS)
    quotas, standing = call.inn.control.quotas, call.standing
    await call.inn.control.ledger.write()
    lines = await _account(call, quotas.of_player(standing), standing.own_space)
    if call.room.space and (call.manages or quotas.of_space(standing.space).limits):
        lines += await _account(call, quotas.of_space(standing.space), standing.space)
    if not call.manages:
        return Answer("\n".join(lines))
    space = None if standing.space == OWNERS_SPACE else standing.space
    async with call.inn.db.read() as session:
        report = await read_report(session, space, range(today() - days + 1, today() + 1))
        names = await names_of(session, [*report.people][:MOST_ROWS], space)
    if not report.people:
        return Answer("\n".join(lines))
    names |= {"": words("usage-nobody"), OWNERS_SPACE: words("usage-owners")}
    people = [(names.get(person, person), spent) for person, spent in report.people.items()]
    title = words("usage-title", days=days, scope="here" if space else "everywhere")
    chart = File("usage.png", await asyncio.to_thread(_chart, title, report, people), decorative=True)
    latest = [(day, spent) for day, spent in _dated(report) if spent.calls][-MOST_NAMED:]
    lists = {"usage-days": latest, "usage-people": people, "usage-features": _features(report.purposes)}
    lines += [say("usage-period", title=title, **_figures(added([*report.days.values()])))]
    lines += [say(key, items=_listed(rows)) for key, rows in lists.items()]
    return Answer("\n".join(lines), files=[chart])


async def _account(call: Call, allowance: Allowance, space: str) -> list[str]:
    """Today's figures against their limits."""
    whose = Spending.space if allowance.whose == "space" else Spending.person
    async with call.inn.db.read() as session:
        purposes = await sums_by(session, Spending.purpose, whose == allowance.payer, Spending.day == today())
    spent, stored = added([*purposes.values()]), await stored_bytes(call.inn.db, space)
    replies = len(call.inn.control.ledger.replies(allowance.payer))
    services = await call.inn.control.ledger.services_today(allowance.payer)
    return [
        say("usage-heading", whose=allowance.whose),
        say("usage-tokens", **_figures(spent), limit=allowance.tokens_per_day or 0),
        *([say("usage-features", items=_listed(_features(purposes)))] if len(purposes) > 1 else []),
        say("usage-replies", count=replies, limit=allowance.replies_per_minute or 0),
        *([say("usage-services", count=services, limit=allowance.services_per_day or 0)] if services else []),
        say("usage-storage", used=f"{stored / MEGABYTE:,.1f}", limit=allowance.storage_mb or 0),
    ]


def _figures(spent: Sum) -> dict[str, int]:
    return {"tokens": spent.tokens, "cached": spent.cached, "calls": spent.calls, "estimated": spent.estimated}


def _dated(report: Report) -> list[tuple[str, Sum]]:
    return [(time.strftime("%m-%d", time.gmtime(day * DAY)), spent) for day, spent in report.days.items()]


def _features(purposes: Mapping[str, Sum]) -> list[tuple[str, Sum]]:
    return [(words("usage-purpose", purpose=purpose), spent) for purpose, spent in purposes.items()]


def _listed(rows: list[tuple[str, Sum]]) -> str:
    return " · ".join(words("usage-item", name=name, tokens=spent.tokens) for name, spent in _top(rows, MOST_NAMED))


def _top(rows: list[tuple[str, Sum]], most: int) -> list[tuple[str, Sum]]:
    if len(rows) <= most:
        return rows
    rest = [spent for _, spent in rows[most - 1 :]]
    return [*rows[: most - 1], (words("usage-others", count=len(rest)), added(rest))]


def _chart(title: str, report: Report, people: list[tuple[str, Sum]]) -> bytes:
    def panel(key: str, rows: list[tuple[str, Sum]]) -> Panel:
        stacks = [Stack(name, (each.cached, each.prompt - each.cached, each.reply)) for name, each in rows]
        return Panel(words(key), stacks)

    legend = {words("usage-cached"): GREEN, words("usage-read"): SKY, words("usage-written"): ORANGE}
    by_person = panel("usage-by-person", _top(people, MOST_ROWS))
    by_feature = panel("usage-by-feature", _top(_features(report.purposes), MOST_ROWS))
    return draw_stacks(title, legend, panel("usage-by-day", _dated(report)), by_person, by_feature)
