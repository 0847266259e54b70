"""/admin: how the bot is doing, for its owners' eyes only."""

import asyncio
import time
from collections.abc import Iterator
from importlib.metadata import version

from innkeep.adapters.answers import Answer, File
from innkeep.adapters.markup import escape
from innkeep.bot.access import OWNERS_SPACE, Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.model import model_name
from innkeep.bot.commands.registry import command
from innkeep.bot.control.wiring import FAULT, RELOAD
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.models import Model
from innkeep.errors import UserError

ANSWER_SECONDS = 2
SHOWN_FAULTS, SHOWN_LINES, LINE_LENGTH = 5, 8, 180


@command("admin status", Level.OWNER)
async def show_status(call: Call) -> Answer:
    await _check_private(call)
    inn, stats = call.inn, call.inn.control.stats
    hours, minutes = divmod(int(time.monotonic() - stats.started) // 60, 60)
    heading = say("admin-status", version=version("innkeep"), hours=hours, minutes=minutes, store=inn.db.writers.name)
    accounts = {name: account for name, account in stats.accounts.items() if inn.is_connected(name)}
    platforms = [say("admin-platform", platform=name.title(), account=each) for name, each in accounts.items()]
    absent = [say("admin-platform-absent", platform=p.title()) for p in inn.config.accounts if p not in accounts]
    connections = await asyncio.gather(*(_describe(call, model) for model in inn.models.values()))
    refusals = say("admin-refusals", count=stats.refusals)
    lines = [heading, *platforms, *absent, say("admin-connections"), *connections, refusals, *_faults(call)]
    return Answer("\n".join(lines), [[button(words("admin-logs-button"), "admin logs")]])


@command("admin logs", Level.OWNER)
async def show_logs(call: Call, code: str = "") -> Answer:
    await _check_private(call)
    control = call.inn.control
    if code := code.lower():
        if not (entry := await control.fault(code) or await call.inn.db.peers.ask(FAULT, code)):
            raise UserError("admin-no-such-fault", code=code)
        return Answer(say("admin-fault-shown", code=code), files=[File(f"{code}.txt", entry.encode())])
    if not (lines := list(control.journal.lines)):
        return Answer(say("admin-log-empty"))
    last = [escape(excerpt(line.partition("\n")[0], LINE_LENGTH)) for line in lines[-SHOWN_LINES:]]
    whole = File("innkeep-log.txt", "\n".join(lines).encode())
    return Answer("\n".join([say("admin-log", count=len(lines)), *last]), files=[whole])


@command("admin reload", Level.OWNER)
async def reload_config(call: Call) -> Answer:
    await _check_private(call)
    try:
        applied, waiting = await call.inn.control.reloader.reload()
    except UserError as error:
        raise UserError("admin-not-reloaded", problem=words(error.key, **error.details)) from None
    await call.inn.db.peers.tell(RELOAD)
    if applied:
        await call.audit("admin reload", ", ".join(applied), OWNERS_SPACE)
    lines = [say("admin-reloaded", count=len(applied), names=", ".join(applied))]
    return Answer("\n".join(lines + [say("admin-needs-restart", names=", ".join(waiting))] * bool(waiting)))


async def _check_private(call: Call) -> None:
    if not await call.responder.is_private():
        raise UserError("admin-not-private")


async def _describe(call: Call, model: Model) -> str:
    record, queue, connection = call.inn.control.stats.connections[model.name], model.queue, model.connection
    where = {"name": model.name, "host": connection.host, "model": model_name(connection.model) or connection.kind}
    load = {"running": queue.running, "most": connection.concurrency, "waiting": queue.waiting}
    counts = {"calls": record.calls.total(), "failures": record.failures.total()}
    trouble = await _trouble(model) or record.failing
    return say("admin-connection", **where, **load, **counts, trouble=trouble or "none")


async def _trouble(model: Model) -> str:
    """The key of what is wrong with it now."""
    try:
        await asyncio.wait_for(model.list_models(), ANSWER_SECONDS)
    except TimeoutError:
        return "model-stalled"
    except ModelError as error:
        return error.key
    return ""


def _faults(call: Call) -> Iterator[str]:
    journal = call.inn.control.journal
    yield say("admin-faults", count=journal.errors)
    for fault in reversed(list(journal.faults)[-SHOWN_FAULTS:]):
        when = time.strftime("%m-%d %H:%M", time.gmtime(fault.at))
        yield say("admin-fault", code=fault.code, when=when, summary=excerpt(fault.summary, LINE_LENGTH))
