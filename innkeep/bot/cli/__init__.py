"""The command line. Each subcommand is a module with `main(arguments)`, imported only when it runs."""

import argparse
import gc
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

from innkeep.bot.locales import PROGRAM, environment_locale, speaking, words
from innkeep.errors import StorageError, UserError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=PROGRAM, description=words("cli-about"))
    parser.add_argument(
        "--version", dest="subcommand", action="store_const", const="version", help=words("cli-version")
    )
    parser.set_defaults(subcommand="auto", config=None, model=None)
    subcommands = parser.add_subparsers(metavar="SUBCOMMAND")

    def add(name: str, *, module: str = "", config: bool = True) -> argparse.ArgumentParser:
        subparser = subcommands.add_parser(name, help=words(f"cli-{name}"), description=words(f"cli-{name}"))
        if config:
            subparser.add_argument("--config", type=Path, metavar="FILE", help=words("cli-config"))
        subparser.set_defaults(subcommand=module or name)
        return subparser

    add("chat").add_argument("--model", help=words("cli-chat.model"))
    add("init")
    add("run")
    add("doctor")

    importing = add("import", module="bring_in")
    importing.add_argument("paths", type=Path, nargs="+", metavar="PATH", help=words("cli-import.paths"))
    importing.add_argument("--shared", action="store_true", help=words("cli-import.shared"))
    exporting = add("export")
    exporting.add_argument("folder", type=Path, metavar="DIR", help=words("cli-export.folder"))
    exporting.add_argument("--space", help=words("cli-export.space"))
    add("backup").add_argument("file", type=Path, nargs="?", metavar="FILE", help=words("cli-backup.file"))
    add("restore").add_argument("file", type=Path, metavar="FILE")
    add("to-postgres", module="to_postgres")
    inspecting = add("inspect", config=False)
    inspecting.add_argument("file", type=Path, metavar="FILE")
    inspecting.add_argument("--json", action="store_true", help=words("cli-inspect.json"))
    add("prompt", config=False).add_argument("case", type=Path, metavar="CASE.json", help=words("cli-prompt.case"))
    recalling = add("recall")
    recalling.add_argument("chat", type=Path, metavar="CHAT.jsonl", help=words("cli-recall.chat"))
    recalling.add_argument("--limit", type=int, default=10, metavar="K", help=words("cli-recall.limit"))
    recalling.add_argument("--json", action="store_true", help=words("cli-recall.json"))
    return parser


def main() -> None:
    # Before numpy loads. Its threads gain us nothing, and uvloop can hang waiting for them when it starts a program.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with speaking(environment_locale()):
        _run(_parser().parse_args())


def _load(subcommand: str) -> ModuleType:
    """Loading makes next to no garbage, and looking for some would take a sixth of the time."""
    gc.disable()
    module = importlib.import_module(f"{__name__}.{subcommand}")
    gc.freeze()
    gc.enable()
    return module


def _run(arguments: argparse.Namespace) -> None:
    try:
        _load(arguments.subcommand).main(arguments)
    except UserError as error:
        sys.exit(words(error.key, **error.details))
    except StorageError as error:
        sys.exit(words(f"{error.key}.operator"))
    except KeyboardInterrupt:
        sys.exit(130)
