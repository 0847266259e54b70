"""/access and /claim"""

from typing import Literal

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Mention
from innkeep.bot.access import EVERYWHERE, Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import say
from innkeep.errors import UserError


@command("access grant", Level.GAME_MASTER)
async def grant(call: Call, who: Mention, level: Literal["player", "game-master"] = "player") -> Answer:
    wanted, scope = Level.PLAYER if level == "player" else Level.GAME_MASTER, _scope(call)
    held = call.inn.access.grants(scope).get(who.id)
    _check_below(call, max(wanted, held.level if held else 0))
    await call.inn.access.grant(scope, who, wanted)
    return answer("access-granted", name=who.name, level=wanted.word, scope=_scope_word(scope))


@command("access revoke", Level.GAME_MASTER)
async def revoke(call: Call, who: Mention) -> Answer:
    access, scope = call.inn.access, _scope(call)
    if not (held := access.grants(scope).get(who.id)):
        raise UserError("access-in-config" if who.id in access.configured else "access-no-grant", name=who.name)
    _check_below(call, held.level)
    await access.revoke(scope, who.id)
    elsewhere = who.id in access.configured or who.id in access.grants(EVERYWHERE)
    return answer("access-revoked-partly" if elsewhere else "access-revoked", name=held.name)


@command("access list", Level.GAME_MASTER)
async def list_access(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    """Only an owner, in private, sees who has access everywhere: those people may be strangers to this space."""
    access, owner = call.inn.access, call.standing.level is Level.OWNER and await call.responder.is_private()
    scopes = dict.fromkeys([_scope(call), EVERYWHERE] if owner else [_scope(call)])
    held = [(each.name, Level(each.level), _scope_word(s)) for s in scopes for each in access.grants(s).values()]
    held += [(subject, level, "config") for subject, level in access.configured.items() if owner]
    pages = Pages("access list", len(held), page, turned)
    shown = held[pages.offset : pages.offset + PAGE_SIZE]
    lines = [say("access-line", name=name, level=level.word, scope=scope) for name, level, scope in shown]
    return pages.answer([say("access-list", count=len(held)), *lines])


@command("claim", Level.STRANGER)
async def claim(call: Call, code: str) -> Answer:
    if not await call.inn.access.claim(call.person, code):
        raise UserError("access-wrong-code")
    return answer("access-claimed")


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
