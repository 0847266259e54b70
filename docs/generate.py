"""Writes the command and config references from the code: `python docs/generate.py`. A test holds them current."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from innkeep.bot.access import Level
from innkeep.bot.commands.registry import Declaration, Option, listed
from innkeep.bot.config import Config
from innkeep.bot.locales import words

COMMANDS_HEAD = """# Commands

Generated from the code by `docs/generate.py`. On Discord these are slash commands with named options. On Telegram and
in the terminal, type the options in order, and quote a name that has spaces. Options in brackets may be left out."""
CONFIG_HEAD = """# Config

Generated from the code by `docs/generate.py`. Settings go in `innkeep.toml`, or in the file that `--config` names. The
environment wins over the file: a variable is `INNKEEP_` and the key with `__` between its parts, such as
`INNKEEP_DISCORD__TOKEN` or `INNKEEP_CONNECTIONS__DEFAULT__KEY`. [Setting up](setup.md#access) shows the forms of
ids, and [Running a community](community.md#quotas) the default quotas."""
WHO = {Level.STRANGER: "Anyone", Level.PLAYER: "Player", Level.GAME_MASTER: "Game master", Level.OWNER: "Owner"}
MOST_CHOICES = 4  # With more than these, an option is only named.


def commands() -> str:
    def group(declared: Declaration) -> str:
        return declared.name.rpartition(" ")[0]

    groups = sorted({group(each) for each in listed()} - {""})
    parts = [COMMANDS_HEAD, " · ".join(f"[/{name}](#{name})" for name in groups)]
    for name, members in itertools.groupby(sorted(listed(), key=group), group):
        parts += [f"## /{name}", _sentence(words(f"command-{name}"))] if name else []
        rows = [(_usage(each), words(each.key), WHO[each.level]) for each in members]
        parts.append(_table(("Command", "Does", "Who"), rows))
    return "\n\n".join(parts) + "\n"


def config() -> str:
    return "\n\n".join([CONFIG_HEAD, *_section(Config, "", "", {})]) + "\n"


def _usage(declared: Declaration) -> str:
    def spelled(option: Option) -> str:
        word = "|".join(option.choices) if 0 < len(option.choices) <= MOST_CHOICES else option.name.upper()
        return word if option.required else f"[{word}]"

    return f"`/{' '.join([declared.name, *(spelled(each) for each in declared.options if not each.hidden)])}`"


def _section(model: type[BaseModel], path: str, about: str, seen: dict[type[BaseModel], str]) -> Iterator[str]:
    inner = {name: _model_in(field.annotation) for name, field in model.model_fields.items()}
    if path and not all(inner.values()):
        yield f"## [{path}]"
    same = f"It takes the keys of `[{seen[model]}]`." if seen.setdefault(model, path) != path else ""
    yield from filter(None, [f"{about and _sentence(about)} {same}".strip()])
    rows = [_setting(name, field) for name, field in model.model_fields.items() if not inner[name]]
    if rows and not same:
        yield _table(("Key", "Default", "Meaning"), rows)
    for name, field in model.model_fields.items():
        if section := inner[name]:
            key = f"{path}.{name}".lstrip(".") + ".NAME" * (get_origin(field.annotation) is dict)
            yield from _section(section, key, field.description or "", seen)


def _setting(name: str, field: FieldInfo) -> tuple[str, str, str]:
    assert field.description, f"The setting {name} has no description"
    unset = field.default in (None, "", (), [], {})
    default = "required" if field.is_required() else "" if unset else f"`{json.dumps(field.default, default=str)}`"
    literals = [each for each in _parts(field.annotation) if get_origin(each) is Literal]
    choices = [f"`{each}`" for literal in literals for each in get_args(literal)]
    label = "Its keys" if get_origin(field.annotation) is dict else "One of" if len(choices) > 1 else "A number, or"
    return f"`{name}`", default, _sentence(field.description) + (f" {label}: {', '.join(choices)}." if choices else "")


def _model_in(annotation: Any) -> type[BaseModel] | None:
    return next((each for each in _parts(annotation) if isinstance(each, type) and issubclass(each, BaseModel)), None)


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for each in get_args(annotation):
        yield from _parts(each)


def _sentence(text: str) -> str:
    return text.removesuffix(".") + "."


def _table(head: tuple[str, ...], rows: list[tuple[str, str, str]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


PAGES = {"commands.md": commands, "config.md": config}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (Path(__file__).parent / page).write_text(write(), "utf-8")
