"""Typed lines that may not mean what they spell."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from innkeep.adapters.answers import Answer, Tone
from innkeep.adapters.events import Command
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.guessing import ALIKE
from innkeep.bot.commands.registry import Declaration, listed
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library.documents import MAX_NAME
from innkeep.errors import UserError

FAMILIAR = {  # What other bots have taught people to type, and what it may be called here.
    word: meanings.split(", ")
    for known, meanings in {
        "regenerate regen reroll retry": "swipe",
        "new restart": "chat start, start, add, edit",
        "reset clear": "chat start, reset, clear",
        "import": "card import",
        "forget": "memory forget",
        "char character characters": "card",
        "lorebook world": "lore",
        "add create": "card new, new, add, start, edit",
        "set change switch update": "chat settings, use, resume, edit",
        "delete remove": "delete, remove, forget, clear, reset",
        "off": "unbind, clear, reset",
        "get list": "list, show",
    }.items()
    for word in known.split()
}


def likely_command(typed: str, names: Collection[str]) -> str | None:
    """The one that it stands for, or else the only one that begins so."""
    begun = [name for name in names if name.startswith(typed)]
    return _stands_for(typed, names) or (begun[0] if len(begun) == 1 else None)


def _stands_for(typed: str, names: Collection[str]) -> str | None:
    known = [name for name in FAMILIAR.get(typed, ()) if name in names]
    return next(iter(known or get_close_matches(typed[:MAX_NAME], names, 1, ALIKE)), None)


def no_such_command(typed: str, meant: str | None) -> str:
    return say("error-near-command", name=typed, meant=meant) if meant else say("error-unknown-command", name=typed)


def check_line_is_taken(declared: Declaration, command: Command) -> None:
    """In "/note clear skies ahead", a member's name only happens to begin a text."""
    if command.line and not declared.options:
        group = declared.name.partition(" ")[0]
        if other := next((each for each in listed() if each.takes_line and each.name.startswith(f"{group} ")), None):
            raise UserError("form-takes-nothing", name=declared.name, other=other.name)


def text_or_command(command: Command, members: Sequence[Declaration]) -> Answer | None:
    """A question, for "/note set …" or "/note dpeth 2". What follows a group's name would replace a stored text."""
    word, *rest = command.line.split(maxsplit=1)
    names = [each.name.removeprefix(f"{command.name} ") for each in members]
    if not word.islower() or not (meant := _stands_for(word, names)):
        return None
    edit, all_of_it = f"{command.name} edit", words("form-all-text-button")
    buttons = [button(words("form-leave-out-button", word=word), edit, text=text) for text in rest if meant == "edit"]
    buttons.append(button(all_of_it, edit, text=command.line))
    return Answer(no_such_command(f"{command.name} {word}", f"{command.name} {meant}"), [buttons], tone=Tone.PROBLEM)
