"""/steps, and the commands that installed plugins bring."""

import logging
import re
from collections.abc import Sequence

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.registry import COMMANDS, LONGEST_DESCRIPTION, Declaration, command
from innkeep.bot.locales import words
from innkeep.bot.plugins import Plugins
from innkeep.bot.wording import say
from innkeep.core.tasks.steps import ContextStep, Step

NAME = re.compile(r"[a-z][a-z0-9_]{0,31}( [a-z][a-z0-9_-]{0,31})?")
MOST_MEMBERS = 25  # Discord's limit.

log = logging.getLogger(__name__)


@command("steps", Level.GAME_MASTER)
async def show_steps(call: Call) -> Answer:
    plugins = call.inn.plugins
    phases: dict[str, Sequence[Step]] = {
        "filters": plugins.filters,
        "context": plugins.context,
        "displays": plugins.displays,
        "after": plugins.after,
    }
    known, lines = {step.name for step in plugins.context}, []
    for phase, steps in phases.items():
        lines += [say(f"step-{phase}")] if steps else []
        for number, step in enumerate(steps, 1):
            reads = [name for name in step.reads if name in known] if isinstance(step, ContextStep) else []
            line = say("step-reading" if reads else "step-line", number=number, step=step.name, reads=", ".join(reads))
            lines.append(" · ".join([line, *_job(phase, step)]))
    for name in plugins.packages:
        lines.append(say("step-plugin" if name in plugins.running else "step-plugin-failed", name=name))
    return Answer("\n".join([*lines, say("step-order")]))


def _job(phase: str, step: Step) -> list[str]:
    try:
        return [words(f"step-job.{phase}-{step.name}")]
    except LookupError:  # A plugin's step has only its name.
        return []


def withdraw_unfit_commands(plugins: Plugins) -> None:
    """Those of a plugin that did not start, and any for which a platform would refuse the whole menu."""
    owners = {package: name for name, package in plugins.packages.items()}
    for declared in [*COMMANDS.values()]:
        if not (name := owners.get(declared.run.__module__.partition(".")[0])):
            continue
        if name not in plugins.running:
            del COMMANDS[declared.name]
        elif declared.listed and not _fits_the_menu(declared):
            log.error("The command /%s of the plugin %s is skipped: see docs/plugins.md", declared.name, name)
            del COMMANDS[declared.name]


def _fits_the_menu(declared: Declaration) -> bool:
    group, _, member = declared.name.partition(" ")
    try:
        shape = declared.shape()
        texts = [shape.description, *(each.description for each in shape.options), words(f"command-{group}")]
    except LookupError:
        return False
    members = sum(each.listed and each.name.startswith(f"{group} ") for each in COMMANDS.values())
    alone = group not in COMMANDS and members <= MOST_MEMBERS if member else not members
    return bool(NAME.fullmatch(declared.name)) and alone and all(len(text) <= LONGEST_DESCRIPTION for text in texts)
