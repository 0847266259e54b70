"""/start and /help"""

import itertools

from innkeep.adapters.answers import Answer
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.registry import COMMANDS, command
from innkeep.bot.locales import words
from innkeep.bot.wording import say


@command("start")
async def start(call: Call) -> Answer:
    if chat := await call.current_chat():
        return Answer(say("help-playing", name=chat.title))
    if not call.manages:
        return Answer(say("help-wait", contact=call.inn.access.contact(call.room)))
    card = call.inn.built_in.card
    return Answer(say("help-steps", name=card.name, platform=call.room.platform), [[play_button(card)]])


@command("help")
async def show_help(call: Call) -> Answer:
    """The first steps, the commands that stand alone, and a line for each group."""
    steps = await start(call)
    theirs = [each for each in COMMANDS.values() if each.listed and 0 < each.level <= call.standing.level]
    lines = [say("help-line", name=each.name, description=words(each.key)) for each in theirs if " " not in each.name]
    grouped = sorted((each.name.split() for each in theirs if " " in each.name), key=lambda name: name[0])
    for group, members in itertools.groupby(grouped, key=lambda name: name[0]):
        lines.append(say("help-line", name=group, description=", ".join(word for _, word in members)))
    return Answer("\n".join([steps.text, "", *lines]), steps.buttons)
