"""/start and /help"""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Choice, OptionKind
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.registry import Declaration, Finder, command, listed
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.errors import UserError

# What a newcomer needs first: commands that are named, and groups that get a line each.
IN_STORY = ("swipe", "continue", "undo", "edit", "stop", "impersonate", "narrate", "roll", "whisper")
LEADING = ("chat", "card", "persona", "cast", "lore", "preset", "model", "memory", "agents", "assistant")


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
    """One screen: the first steps, a line for each leading group, and the names of all else."""
    topics = _topics(call)
    if topic:
        return Answer("\n".join(map(_usage, topics[topic])))
    steps = await start(call)
    groups = [say("help-line", name=t, description=words(f"command-{t}")) for t in LEADING if t in topics]
    others = sorted(topics.keys() - {*IN_STORY, *LEADING, "start", "help"})
    named = [_named("help-in-story", [t for t in IN_STORY if t in topics]), *groups, _named("help-others", others)]
    return Answer("\n".join([steps.text, "", *named, say("help-more")]), steps.buttons)


def _named(heading: str, topics: list[str]) -> str:
    return " ".join([say(heading), *(f"`/{topic}`" for topic in topics)])


def _topics(viewer: Viewer) -> dict[str, list[Declaration]]:
    topics: dict[str, list[Declaration]] = {}
    for each in listed():
        if each.level <= viewer.standing.level and each.name != "claim":  # Whoever can read this is in already.
            topics.setdefault(each.name.split()[0], []).append(each)
    return topics


def _usage(declared: Declaration) -> str:
    """A bar shows where one text must be ended before the next can be typed."""
    shown = [option for option in declared.options if not option.hidden]
    typed = [option for option in shown if option.kind is not OptionKind.FILE]
    apart = [option for before, option in pairwise(typed) if before.is_free_text and not option.choices]
    names = ["| " * (option in apart) + option.name.upper() for option in shown]
    options = [name if option.required else f"[{name}]" for name, option in zip(names, shown, strict=True)]
    return words("help-line", name=" ".join([declared.name, *options]), description=words(declared.key))
