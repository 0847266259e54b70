"""/privacy. It is open to everyone, so that those who have lost access can still fetch and erase their data."""

from contextlib import aclosing
from typing import Annotated

from innkeep.adapters.answers import Answer, File
from innkeep.adapters.commands import Mention, pack_action
from innkeep.adapters.events import Person
from innkeep.bot.access import OWNERS_SPACE, Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Question
from innkeep.bot.commands.pages import confirm
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.control.audit import audit
from innkeep.bot.control.settings import PERSON, SPACE
from innkeep.bot.locales import words
from innkeep.bot.privacy.destinations import destinations
from innkeep.bot.wording import say
from innkeep.core.library.settings import space_settings
from innkeep.core.privacy.exporting import export
from innkeep.errors import UserError

SOMEONE = Person("", "?")
MOST_EXPORTS = 3  # In an hour: each reads all of their data, and other people's exports wait for it.


@command("privacy show", Level.STRANGER)
async def show_privacy(call: Call) -> Answer:
    config = call.inn.config
    lines = [say("privacy-stored"), "", *await _sent(call), ""]
    lines += [say("privacy-kept", days=f"{config.privacy.removed_days:g}"), _backups(call)]
    lines += [say("privacy-rights", contact=call.inn.access.contact(call.room))]
    lines += [words("privacy-policy", url=str(config.privacy.policy))] if config.privacy.policy else []
    buttons = [button(words(f"privacy-{name}-button"), f"privacy {name}") for name in ("export", "delete")]
    return Answer("\n".join(lines), [buttons])


@command("privacy export", Level.STRANGER)
async def export_data(call: Call) -> None:
    if not await call.responder.is_private():
        raise UserError("privacy-not-private")
    exports = call.inn.privacy.exports
    if (had := exports.get(call.person.id, 0)) >= MOST_EXPORTS:
        raise UserError("privacy-export-often", count=had)
    exports[call.person.id] = had + 1  # At once, so that those that are waiting count too.
    number, parts = 1, export(call.inn.db, _names(call), words("privacy-read-me"))
    try:
        async with call.inn.privacy.exporting, aclosing(parts):
            async for part, last in parts:
                text = say("privacy-exported", count=number) if last else say("privacy-export-part", number=number)
                await call.responder.answer(Answer(text, files=[File(f"innkeep-data-{number}.zip", part)]))
                number += 1
    except Exception:
        if number == 1:  # Once a part has arrived it counts, or refusing the last would get round the limit.
            exports[call.person.id] = exports.get(call.person.id, 1) - 1
        raise


@command("privacy delete", Level.STRANGER)
async def delete_data(call: Call, of: Annotated[str, HIDDEN] = "") -> Answer:
    """`of` is who was asked. Where others can press their button, it must erase neither of them."""
    if not of:
        owners = [say("privacy-delete-owners")] if OWNERS_SPACE in _names(call) else []
        question = "\n\n".join([say("privacy-delete-ask"), *owners, f"{say('privacy-remains')} {_backups(call)}"])
        return confirm(question, words("privacy-erase-button"), pack_action("privacy delete", of=call.person.id))
    if of != call.person.id:
        raise UserError("privacy-not-yours")
    await call.inn.privacy.erase(_names(call))
    if call.standing.level:  # Or else strangers could fill the log.
        await audit(call.inn.db, OWNERS_SPACE, SOMEONE, "privacy delete", "")
    return Answer(f"{say('privacy-deleted')} {_backups(call)}", replaces=True)


@command("privacy erase", Level.OWNER)
async def erase_for(call: Call, who: Mention) -> Answer:
    """For a request that came some other way, and for erasing again after a restore."""
    if not (PERSON.fullmatch(who.id) or SPACE.fullmatch(who.id)):
        raise UserError("privacy-erase-who")
    if not call.agreed:
        raise Question(say("privacy-erase-ask", name=who.name, id=who.id), words("privacy-erase-button"))
    await (call.inn.privacy.erase([who.id]) if PERSON.fullmatch(who.id) else call.inn.privacy.erase_space(who.id))
    await call.audit("privacy erase", "", OWNERS_SPACE)
    return Answer(f"{say('privacy-erased', id=who.id)} {_backups(call)}", replaces=True)


def _names(call: Call) -> list[str]:
    """In private an owner goes by the name of the owners' space."""
    return [*dict.fromkeys([call.person.id, call.standing.own_space])]


def _backups(call: Call) -> str:
    backups = call.inn.config.backups
    if not backups.every_hours:
        return say("privacy-backups-unknown")
    return say("privacy-backups", days=f"{backups.keep_days + backups.every_hours / 24:.3g}")


async def _sent(call: Call) -> list[str]:
    if call.standing.level is Level.STRANGER:
        return [say("privacy-sent-nothing")]
    chat = await call.current_chat()
    setup = await call.inn.scenes.setup(chat.id) if chat else None
    async with call.inn.db.read() as session:
        settings = await space_settings(session, call.standing.space)
    found = destinations(call.inn, settings.rows, setup)
    return [say("privacy-sent"), *(say(f"privacy-sent-{what}", hosts=", ".join(hosts)) for what, hosts in found)]
