"""/access and /claim"""

import time
from typing import Literal

from sqlalchemy import func, select

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Mention
from innkeep.bot.access import EVERYWHERE, OWNERS_SPACE, Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.control.audit import audit
from innkeep.bot.wording import say
from innkeep.core.chats.dismissing import dismiss, seats_concerned
from innkeep.core.llm.queue import Ticket
from innkeep.core.store.tables import Grant
from innkeep.core.store.tables.control import AuditEntry, Block, OpenRoom
from innkeep.errors import UserError


@command("access grant", Level.GAME_MASTER)
async def grant(call: Call, who: Mention, level: Literal["player", "game-master"] = "player") -> Answer:
    wanted, scope = Level.PLAYER if level == "player" else Level.GAME_MASTER, _scope(call)
    held = call.inn.access.grants(scope).get(who.id)
    _check_below(call, max(wanted, held.level if held else 0))
    await call.inn.access.add(Grant(space=scope, subject=who.id, level=wanted, name=who.name))
    await call.audit("access grant", f"{_named(who)}: {level}")
    return answer("access-granted", name=who.name, level=wanted.word, scope=_scope_word(scope))


@command("access revoke", Level.GAME_MASTER)
async def revoke(call: Call, who: Mention) -> Answer:
    access, scope = call.inn.access, _scope(call)
    if not (held := access.grants(scope).get(who.id)):
        raise UserError("access-in-config" if who.id in access.configured else "access-no-grant", name=who.name)
    _check_below(call, held.level)
    await access.remove(Grant, scope, subject=who.id)
    await call.audit("access revoke", _named(who))
    elsewhere = who.id in access.configured or who.id in access.grants(EVERYWHERE)
    return answer("access-revoked-partly" if elsewhere else "access-revoked", name=held.name)


@command("access block", Level.GAME_MASTER)
async def block(call: Call, who: Mention) -> Answer:
    access, scope = call.inn.access, _scope(call)
    _check_below(call, (await access.standing_of(Ticket(scope, person=who.id))).level if call.room.space else 0)
    level = max(call.standing.level, held.level if (held := access.blocks(scope).get(who.id)) else 0)
    await access.add(Block(space=scope, subject=who.id, level=level, name=who.name))
    await call.audit("access block", _named(who))

    async def is_out(space: str, person: str) -> bool:
        return access.is_blocked(await access.standing_of(Ticket(space, person=person)))

    await dismiss(call.inn.db, await seats_concerned(call.inn.db, call.room.space, who.id), is_out)
    if chat := await call.current_chat():
        call.inn.director.wake(call.room, chat.id)  # A round may have been waiting for them alone.
    return answer("access-block-made", name=who.name, scope=_scope_word(scope))


@command("access unblock", Level.GAME_MASTER)
async def unblock(call: Call, who: Mention) -> Answer:
    access, scope = call.inn.access, _scope(call)
    if not (held := access.blocks(scope).get(who.id)):
        in_config = who.id in call.inn.config.access.blocked
        raise UserError("access-block-in-config" if in_config else "access-no-block", name=who.name)
    if held.level > call.standing.level:
        raise UserError("access-owners-block", name=held.name)
    await access.remove(Block, scope, subject=who.id)
    await call.audit("access unblock", _named(who))
    return answer("access-block-lifted", name=held.name)


@command("access channel", Level.GAME_MASTER)
async def limit_channels(call: Call, change: Literal["allow", "remove", "any"]) -> Answer:
    access, space = call.inn.access, call.room.space
    if not space:
        raise UserError("access-private-room")
    place = call.room.places[0].removeprefix(space)
    if change == "allow":
        await access.add(OpenRoom(space=space, place=place))
    elif change == "any":
        await access.remove(OpenRoom, space)
    elif place not in access.open_rooms(space):
        raise UserError("access-channel-not-listed")
    elif len(access.open_rooms(space)) == 1:  # An empty list opens every room, which is not what they asked for.
        raise UserError("access-last-channel")
    else:
        await access.remove(OpenRoom, space, place=place)
    await call.audit("access channel", f"{change} {call.room.places[0]}")
    return answer("access-channels-changed", change=change, count=len(access.open_rooms(space)))


@command("access audit", Level.GAME_MASTER)
async def show_audit(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    """This space's entries. An owner in a private room gets those of every space."""
    everywhere = call.standing.space == OWNERS_SPACE
    entries = select(AuditEntry) if everywhere else select(AuditEntry).filter_by(space=call.standing.space)
    async with call.inn.db.read() as session:
        total = await session.scalar(select(func.count()).select_from(entries.subquery())) or 0
        pages = Pages("access audit", total, page, turned)
        shown = await session.scalars(entries.order_by(AuditEntry.id.desc()).offset(pages.offset).limit(PAGE_SIZE))
        lines = [_audit_line(entry, with_space=everywhere) for entry in shown]
    return pages.answer([say("access-audit", count=total), *lines])


@command("access list", Level.GAME_MASTER)
async def list_access(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    """Only an owner, in private, sees who has access everywhere: those people may be strangers to this space."""
    access, owner = call.inn.access, call.standing.level is Level.OWNER and await call.responder.is_private()
    scopes = dict.fromkeys([_scope(call), EVERYWHERE] if owner else [_scope(call)])
    held = [(each.name, Level(each.level).word, _scope_word(s)) for s in scopes for each in access.grants(s).values()]
    held += [(each.name, "blocked", _scope_word(s)) for s in scopes for each in access.blocks(s).values()]
    held += [(subject, level.word, "config") for subject, level in access.configured.items() if owner]
    held += [(subject, "blocked", "config") for subject in call.inn.config.access.blocked if owner]
    pages = Pages("access list", len(held), page, turned)
    shown = held[pages.offset : pages.offset + PAGE_SIZE]
    lines = [say("access-line", name=name, level=level, scope=scope) for name, level, scope in shown]
    lines += [say("access-channels", count=len(rooms))] if (rooms := access.open_rooms(call.standing.space)) else []
    return pages.answer([say("access-list", count=len(held)), *lines])


@command("claim", Level.STRANGER)
async def claim(call: Call, code: str) -> Answer:
    if not await call.inn.access.claim(call.person, code):
        raise UserError("access-wrong-code")
    await audit(call.inn.db, OWNERS_SPACE, call.person, "claim", call.person.id)
    return answer("access-claimed")


def _named(who: Mention) -> str:
    return who.id if who.name == who.id else f"{who.name} ({who.id})"


def _audit_line(entry: AuditEntry, *, with_space: bool) -> str:
    details = {"name": entry.name or entry.person, "action": entry.action, "subject": entry.subject}
    key = "access-audit-line-in" if with_space else "access-audit-line"
    return say(key, when=time.strftime("%Y-%m-%d %H:%M", time.gmtime(entry.at)), space=entry.space, **details)


def _scope(call: Call) -> str:
    """A grant holds in the server or group where it is made. One that an owner makes in private holds everywhere."""
    if not call.room.space and call.standing.level is not Level.OWNER:
        raise UserError("access-private-room")
    return call.room.space or EVERYWHERE


def _scope_word(scope: str) -> str:
    return "everywhere" if scope == EVERYWHERE else "here"


def _check_below(call: Call, level: int) -> None:
    if level >= call.standing.level:
        raise UserError("access-not-below")
