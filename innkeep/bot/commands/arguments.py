"""From what was typed, picked or pressed to a command's checked arguments."""

import re
from collections.abc import Sequence
from typing import Any

from innkeep.adapters.commands import Attachment, Mention, OptionKind, Value
from innkeep.adapters.events import Command
from innkeep.bot.commands.call import Viewer
from innkeep.bot.commands.guessing import misspelled_name
from innkeep.bot.commands.registry import Declaration, Finder, Option
from innkeep.bot.control.settings import SUBJECT
from innkeep.bot.locales import words
from innkeep.errors import UserError

QUOTED = re.compile(r"""["“„«]([^"“”»\n]+)["“”»](?:\s+|$)""")
SEPARATOR = re.compile(r"\s*(?:\n|\s\|\s)\s*")
NUMBER = re.compile(r"-?\d{1,18}", re.ASCII)
MOST_WORDS_IN_A_NAME = 20
EVERYONE = "everyone"


class UnknownName(Exception):
    def __init__(self, option: str, finder: Finder, text: str) -> None:
        self.option, self.finder, self.text = option, finder, text


async def spelled(viewer: Viewer, declared: Declaration, command: Command) -> dict[str, Value]:
    """The options that were given, as they were given. Required ones may be absent."""
    given = await _from_line(viewer, declared, command) | dict(command.values)
    return {o.name: given[o.name] for o in declared.options if given.get(o.name, "") != ""}


async def arguments(viewer: Viewer, declared: Declaration, given: dict[str, Value]) -> dict[str, Any]:
    return {o.name: await _checked(viewer, o, given[o.name]) for o in declared.options if o.name in given}


async def _from_line(viewer: Viewer, declared: Declaration, command: Command) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for option in declared.options:
        if option.kind is OptionKind.FILE and command.attachment:
            values[option.name] = command.attachment
        elif option.kind is OptionKind.MENTION and command.target_author:
            values[option.name] = command.target_author
    line = command.line
    typed = [o for o in declared.options if o.kind is not OptionKind.FILE and not o.hidden and o.name not in values]
    for index, option in enumerate(typed, 1):
        if line:
            values[option.name], line = await _take(viewer, option, line, typed[index:])
    return values


async def _take(viewer: Viewer, option: Option, line: str, later: Sequence[Option]) -> tuple[str, str]:
    """An option's text from the front of the line, and what is left."""
    if option.finder:
        if name := await _longest_name(viewer, option.finder, line, last=not later):
            return name
        for_later = any(each.kind is not OptionKind.NUMBER or NUMBER.fullmatch(line) for each in later)
        if for_later and not option.required:
            return "", line
        return await misspelled_name(viewer, option.finder, line) if for_later else (line, "")
    if not later:
        return line, ""
    if option.choices or option.kind is not OptionKind.TEXT:
        word, *rest = line.split(maxsplit=1)
    elif quoted := QUOTED.match(line):
        return quoted[1], line[quoted.end() :].removeprefix("| ")
    else:
        word, *rest = _end_of_text(later[0]).split(line, maxsplit=1)
    return word, "".join(rest)


def _end_of_text(following: Option) -> re.Pattern[str]:
    """A separator, or the word that the next option is sure to begin with."""
    choices = "|".join(map(re.escape, following.choices))
    return re.compile(rf"{SEPARATOR.pattern}|\s+(?=(?:{choices})(?:\s|$))") if choices else SEPARATOR


async def _longest_name(viewer: Viewer, finder: Finder, line: str, *, last: bool) -> tuple[str, str] | None:
    splits = [(quoted[1], line[quoted.end() :])] if (quoted := QUOTED.match(line)) else []
    ends = [len(line)] if last else [word.end() for word in re.finditer(r"\S+", line[:500])][:MOST_WORDS_IN_A_NAME]
    for name, rest in splits + [(line[:end], line[end:].lstrip()) for end in reversed(ends)]:
        if await finder.find(viewer, name) is not None:
            return name, rest.removeprefix("| ")
    return None


async def _checked(viewer: Viewer, option: Option, value: Value) -> object:
    if isinstance(value, Attachment | Mention):
        return value
    text = str(value).strip()
    if option.finder:
        if (found := await option.finder.meant(viewer, text)) is None:
            raise UnknownName(option.name, option.finder, text)
        return found
    if option.kind is OptionKind.MENTION:
        return _mention(viewer, text)
    if option.kind is OptionKind.FILE:
        raise UserError("file-needed")
    if option.kind is OptionKind.NUMBER:
        if not NUMBER.fullmatch(text):
            raise UserError("error-not-a-number", text=text)
        return int(text)
    if option.choices:
        return _choice(option.choices, text)
    return text


def _choice(choices: tuple[str, ...], text: str) -> str:
    if (choice := re.sub(r"[\s_]+", "-", text.lower())) not in choices:
        raise UserError("error-not-a-choice", text=text, choices=", ".join(choices))
    return choice


def _mention(viewer: Viewer, text: str) -> Mention:
    if text.lower() == EVERYONE and viewer.room.space:
        return Mention(viewer.room.space, words("access-everyone"))
    subject = f"{viewer.room.platform}:{text}" if text.isdecimal() else text
    if not SUBJECT.fullmatch(subject):
        raise UserError("access-who")
    return Mention(subject, subject)
