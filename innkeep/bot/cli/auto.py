"""`innkeep` alone: run the bot if a platform is configured, and otherwise chat in the terminal."""

import importlib
from argparse import Namespace

from innkeep.bot.config import load_config


def main(arguments: Namespace) -> None:
    subcommand = "run" if load_config(arguments.config).accounts else "chat"
    importlib.import_module(f"{__package__}.{subcommand}").main(arguments)
