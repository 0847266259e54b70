"""What players do at the table besides speaking: /join, /leave, /narrate, /roll and /delete."""

import re
from collections.abc import Callable
from random import SystemRandom

from innkeep.adapters.answers import Answer
from innkeep.bot.commands.call import Call, answer, nod
from innkeep.bot.commands.finders import NamedMessage
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.story import lost_summary, take_down, to_edit
from innkeep.bot.locales import ENGLISH, speaking, words
from innkeep.bot.play.screen import LONGEST_MESSAGE
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.inbox import erase
from innkeep.core.chats.players import persona_of, seat
from innkeep.core.chats.shown import SHOWN
from innkeep.core.store.tables import Role
from innkeep.core.text.dice import Roll, roll
from innkeep.errors import UserError

MOST_DICE_SHOWN = 20
RUSSIAN_D = re.compile(r"^([0-9]*)[дк](?=[0-9])", re.IGNORECASE)
BONUS = re.compile(r"\+|- ?[0-9]")


@command("join")
async def join_scene(call: Call) -> Answer:
    return answer("table-joined", name=await _seated(call, away=False))


@command("leave")
async def leave_scene(call: Call) -> Answer:
    name = await _seated(call, away=True)
    call.inn.director.wake(call.room, (await call.chat()).id)  # A round may have been waiting for them alone.
    return answer("table-left", name=name)


@command("narrate")
async def narrate(call: Call, text: str) -> Answer:
    if len(text) > LONGEST_MESSAGE:
        raise UserError("story-too-long", length=len(text), limit=LONGEST_MESSAGE)
    await _announce(call, lambda: (words("table-narrator"), text), "table-narrated-by")
    return nod("table-narrated")


@command("roll")
async def roll_dice(call: Call, dice: str = "d20") -> Answer:
    """Words after the dice say what the roll is for."""
    formula, purpose = _formula_and_purpose(dice)
    if not (rolled := roll(SystemRandom(), formula)):
        raise UserError("table-bad-dice", text=dice)
    key, name = "table-roll-for" if purpose else "table-roll", await _seated(call)

    def told() -> tuple[str, str]:
        text = say(key, name=name, dice=formula, purpose=purpose, total=str(rolled.total))
        return words("table-dice"), text + _workings(rolled)

    await _announce(call, told, "table-rolled-by", roll=formula)
    return nod("table-rolled", total=str(rolled.total))


@command("delete", in_message_menu=True)
async def delete_message(call: Call, message: NamedMessage | None = None) -> Answer:
    """For what its author cannot delete on the platform, or whose deletion the platform does not report."""
    if not (message or call.target):
        raise UserError("table-delete-which")
    async with call.holding() as hold:
        async with call.inn.chats.writing(hold.chat_id) as tree:
            chosen = await to_edit(call, tree, message.id if message else 0)
            if chosen.role is Role.CHARACTER:
                raise UserError("table-delete-reply")
            lost = await lost_summary(tree, chosen)
            await erase(tree.session, chosen)
            if (head := await tree.head()) and head.role is Role.CHARACTER:
                head.unsettled = True  # It gets its arrows back.
        gone = await take_down(call, hold, chosen)
        hold.then_catch_up()
    await call.audit("delete", f"#{chosen.chat_id}: #{chosen.depth + 1}")
    return Answer(" ".join([say("table-deleted", name=chosen.name), *[say("story-still-shown")] * (not gone), *lost]))


async def _seated(call: Call, *, away: bool | None = None) -> str:
    """The name that they play under."""
    async with call.writing() as tree:
        player = await seat(tree.session, tree.chat, call.standing.author)
        if away is not None:
            player.away = away
        return (await persona_of(tree.session, player)).name


async def _announce(call: Call, told: Callable[[], tuple[str, str]], credit: str, **extra: str) -> None:
    """`told` gives a name and a text, which the model reads in English and the room in its own language.

    The small print names whoever gave the command, since the post does not.
    """
    with speaking(ENGLISH):
        name, text = told()
    with call.inn.languages.to_room(call.room):
        shown = zip(SHOWN, (name, text), told(), strict=True)
        note = words(credit, name=excerpt(call.person.name, 64))
    extra |= {key: translated for key, original, translated in shown if translated != original}
    chat = await call.chat()
    await call.inn.inbox.narrate(chat.id, call.standing.author, name, text, {"title": note, **extra})
    call.inn.director.announce(call.room, chat.id)


def _formula_and_purpose(line: str) -> tuple[str, str]:
    """Of "2d6 + 1 to climb", they are "2d6+1" and "to climb"."""
    formula, _, purpose = RUSSIAN_D.sub(r"\1d", " ".join(line.split())).partition(" ")
    while (formula.endswith(("+", "-")) and purpose) or BONUS.match(purpose):
        more, _, purpose = purpose.partition(" ")
        formula += more
    return formula, purpose


def _workings(rolled: Roll) -> str:
    if len(rolled.faces) > MOST_DICE_SHOWN or (len(rolled.faces) == 1 and not rolled.bonus):
        return ""
    return f" ({', '.join(map(str, rolled.faces))}{f', {rolled.bonus:+}' if rolled.bonus else ''})"
