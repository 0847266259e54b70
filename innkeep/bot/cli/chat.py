"""`innkeep chat`"""

import functools
import getpass
import io
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from innkeep.adapters.terminal.adapter import PERSON_ID, TerminalAdapter
from innkeep.bot.cli.models import any_model, at_the_keyboard, embedded, model_problem, with_model_file
from innkeep.bot.cli.process import run_until_stopped, settle_in
from innkeep.bot.config import Config, load_config
from innkeep.bot.control.reloading import Reread
from innkeep.bot.host import Innkeeper
from innkeep.bot.inn import open_inn
from innkeep.bot.locales import environment_locale, words
from innkeep.bot.logs import set_up_logging
from innkeep.core.llm.models import DEFAULT
from innkeep.core.store.sqlite import private_file

LOG_FILE = "terminal.log"


def main(arguments: Namespace) -> None:
    reread = functools.partial(_read, arguments.config)
    config = reread()
    if arguments.model or DEFAULT not in config.connections:
        config.connections[DEFAULT] = embedded(arguments.model) if arguments.model else any_model()
    config.connections = {name: with_model_file(each) for name, each in config.connections.items()}
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    set_up_logging(config.secrets, config.monitoring, private_file(config.data_dir / LOG_FILE))
    run_until_stopped(_chat(config, reread))


def _read(path: Path | None) -> Config:
    config = load_config(path)
    access = config.access
    owners = [*access.owners, PERSON_ID]  # Whoever has the keyboard has the database.
    adult = access.adult_in_private or "adult_in_private" not in access.model_fields_set
    config.access = access.model_copy(update={"owners": owners, "adult_in_private": adult})
    return config


async def _chat(config: Config, reread: Reread) -> None:
    async with open_inn(config, reread) as inn:
        if problem := await model_problem(inn.models[DEFAULT]):
            print(problem, file=sys.stderr)
        host, name = Innkeeper(inn), config.terminal.name or _login_name()
        settle_in()
        await host.serve(
            TerminalAdapter(host, name, "chat open", interactive=at_the_keyboard(), locale=environment_locale())
        )


def _login_name() -> str:
    with suppress(OSError, KeyError):
        if (name := getpass.getuser()) != "root":
            return name.title()
    return words("terminal-default-name")
