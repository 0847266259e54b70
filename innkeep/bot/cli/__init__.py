"""The command line. Each subcommand is a module with `main(arguments)`, imported only when it runs."""

import argparse
import importlib
import sys
from pathlib import Path

from innkeep.bot.locales import words
from innkeep.errors import UserError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="innkeep", description=words("cli-about"))
    parser.set_defaults(subcommand="auto", config=None, model=None)
    subcommands = parser.add_subparsers()

    def add(name: str) -> argparse.ArgumentParser:
        subparser = subcommands.add_parser(name, help=words(f"cli-{name}"), description=words(f"cli-{name}"))
        subparser.add_argument("--config", type=Path, metavar="FILE", help=words("cli-config"))
        subparser.set_defaults(subcommand=name)
        return subparser

    add("chat").add_argument("--model", help=words("cli-chat.model"))
    add("init")
    add("run")
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    try:
        importlib.import_module(f"{__name__}.{arguments.subcommand}").main(arguments)
    except UserError as error:
        sys.exit(words(error.key, **error.details))
    except KeyboardInterrupt:
        sys.exit(130)
