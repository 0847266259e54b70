"""/start and /help"""

from dataclasses import replace
from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.registry import COMMANDS, Declaration, Finder, command, listed
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.errors import UserError

# What a newcomer needs first. Everything else follows these.
LEADING = ("swipe", "continue", "undo", "edit", "stop", "chat", "card", "persona", "lore", "preset", "model")


@command("start")
async def start(call: Call) -> Answer:
    steps = await _first_steps(call)
    if await call.room.hears_all():
        return steps
    return replace(steps, text=f"{steps.text}\n{say('platform-telegram-privacy')}")


async def _first_steps(call: Call) -> Answer:
    if chat := await call.current_chat():
        return Answer(say("help-playing", name=chat.title))
    if not call.manages:
        return Answer(say("help-wait", contact=call.inn.access.contact(call.room)))
    card = call.inn.built_in.card
    return Answer(say("help-steps", name=card.name, platform=call.room.platform), [[play_button(card)]])


class Topics(Finder):
    """A group, or a command that stands alone."""

    async def find(self, viewer: Viewer, text: str) -> str | None:
        topic = text.removeprefix("/").lower().partition(" ")[0]
        return topic if topic in _topics(viewer) else None

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        return [Choice(topic, topic) for topic in _topics(viewer) if typed.lower() in topic][:SUGGESTIONS]

    def missing(self, text: str) -> UserError:
        return UserError("error-unknown-command", name=text.removeprefix("/"))


@command("help")
async def show_help(call: Call, topic: Annotated[str, Topics()] = "") -> Answer:
    """One screen: the first steps, the names of the commands that stand alone, and a line for each group."""
    topics = _topics(call)
    if topic:
        return Answer("\n".join(map(_usage, topics[topic])))
    steps = await start(call)
    alone = [f"`/{topic}`" for topic in topics if topic in COMMANDS and topic not in ("start", "help")]
    groups = [say("help-line", name=t, description=words(f"command-{t}")) for t in topics if t not in COMMANDS]
    lines = [steps.text, "", f"{say('help-in-story')} {' '.join(alone)}", *groups, say("help-more")]
    return Answer("\n".join(lines), steps.buttons)


def _topics(viewer: Viewer) -> dict[str, list[Declaration]]:
    topics: dict[str, list[Declaration]] = {topic: [] for topic in LEADING}
    for each in listed():
        if 0 < each.level <= viewer.standing.level:
            topics.setdefault(each.name.split()[0], []).append(each)
    return {topic: members for topic, members in topics.items() if members}


def _usage(declared: Declaration) -> str:
    options = [o.name.upper() if o.required else f"[{o.name.upper()}]" for o in declared.options if not o.hidden]
    return say("help-line", name=" ".join([declared.name, *options]), description=words(declared.key))
