"""Typed lines that may not mean what they spell."""

from collections.abc import Sequence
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

# What other bots' commands, or our other groups, have taught people to type.
FOR_EDIT = ("set", "add", "new", "change", "update")
OTHER_VERBS = {"list": "show", "get": "show", "help": "show", "on": "show"}
OTHER_VERBS |= dict.fromkeys(("off", "clear", "delete", "remove"), "reset")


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
    alike = next(iter(get_close_matches(word[:MAX_NAME], names, 1, ALIKE)), None)
    if not word.islower() or not (meant := "edit" if word in FOR_EDIT else OTHER_VERBS.get(word, alike)):
        return None
    edit, all_of_it = f"{command.name} edit", words("form-all-text-button")
    buttons = [button(words("form-leave-out-button", word=word), edit, text=text) for text in rest if meant == "edit"]
    buttons.append(button(all_of_it, edit, text=command.line))
    return Answer(no_such_command(f"{command.name} {word}", f"{command.name} {meant}"), [buttons], tone=Tone.PROBLEM)
