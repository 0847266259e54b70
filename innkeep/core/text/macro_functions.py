"""The macros that know nothing of the story: whitespace, chance, time and variables."""

import functools
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from innkeep.core.text.clock import format_time, in_zone, time_between
from innkeep.core.text.dice import roll
from innkeep.core.text.variables import Variables

TRIM = "{{trim}}"
ANY_NUMBER = 10_000
TIME_FORMATS = {"date": "LL", "weekday": "dddd", "isotime": "HH:mm", "isodate": "YYYY-MM-DD"}


class Function(NamedTuple):
    """With too few or too many arguments, a macro stays as text."""

    call: Callable[..., str]
    least: int = 0
    most: int = 0


def choose(chance: Random, options: Sequence[str]) -> str:
    if len(options) == 1:
        items = options[0].split("::") if "::" in options[0] else re.split(r"(?<!\\),", options[0])
        options = [item.strip().replace("\\,", ",") for item in items]
    return chance.choice(options) if options else ""


def _roll(chance: Random, formula: str) -> str:
    return str(rolled.total) if (rolled := roll(chance, formula)) else ""


def _repeat(text: str, times: str = "1") -> str:
    return text * (int(times) if re.fullmatch("[0-9]{1,4}", times) else 1)


def _variable_functions(scope: str, variables: Variables) -> dict[str, Function]:
    return {
        f"get{scope}var": Function(variables.get, 1, 1),
        f"set{scope}var": Function(variables.set, 2, 2),
        f"add{scope}var": Function(variables.add, 2, 2),
        f"inc{scope}var": Function(lambda name: variables.step(name, 1), 1, 1),
        f"dec{scope}var": Function(lambda name: variables.step(name, -1), 1, 1),
        **dict.fromkeys((f"get{scope}varkey", f"get{scope}varindex"), Function(variables.get_item, 2, 2)),
        **dict.fromkeys((f"set{scope}varkey", f"set{scope}varindex"), Function(variables.set_item, 3, 3)),
        **dict.fromkeys((f"has{scope}var", f"{scope}varexists"), Function(variables.has, 1, 1)),
        **dict.fromkeys((f"delete{scope}var", f"flush{scope}var"), Function(variables.delete, 1, 1)),
    }


def standard_functions(chance: Random, now: datetime, local: Variables, shared: Variables) -> dict[str, Function]:
    return {
        "trim": Function(lambda text=TRIM: text, 0, 1),
        "newline": Function(functools.partial(_repeat, "\n"), 0, 1),
        "space": Function(functools.partial(_repeat, " "), 0, 1),
        "reverse": Function(lambda text: text[::-1], 1, 1),
        **dict.fromkeys(("noop", "else", "input"), Function(str)),
        **dict.fromkeys(("comment", "banned"), Function(lambda *_: "", 0, ANY_NUMBER)),
        **dict.fromkeys(("ismobile", "hasextension"), Function(lambda *_: "false", 0, 1)),
        "random": Function(lambda *options: choose(chance, options), 0, ANY_NUMBER),
        "roll": Function(functools.partial(_roll, chance), 1, 1),
        "time": Function(lambda zone="": format_time(in_zone(now, zone), "LT"), 0, 1),
        "datetimeformat": Function(functools.partial(format_time, now), 1, 1),
        "timediff": Function(time_between, 2, 2),
        **{name: Function(functools.partial(format_time, now, form)) for name, form in TIME_FORMATS.items()},
        **_variable_functions("", local),
        **_variable_functions("global", shared),
    }
