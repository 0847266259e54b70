#!/usr/bin/env python3
"""Install Innkeep into .venv beside this file, and run it. Needs nothing but Python 3.11 or later.

python start.py              play in the terminal or, once a platform is configured, run the bot
python start.py init         any subcommand of innkeep
python start.py add PACKAGE  install a plugin or a voice beside it
python start.py test         run the tests; further arguments go to pytest
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WORKERS = "6"  # The tests mostly wait on the fake platforms' rate limits.


def program(environment: str, name: str) -> str:
    return str(ROOT / environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}"))


def step(*command: str) -> None:
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL).returncode:
        sys.exit("Innkeep could not be installed. Fix the error above, and run this again.")


def find_uv() -> str:
    if found := shutil.which("uv") or shutil.which(program(".uv", "uv")):
        return found
    print("Setting up uv, the installer. This happens once.", file=sys.stderr)
    step(sys.executable, "-m", "venv", ".uv")
    step(program(".uv", "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv>=0.7,<1")
    return program(".uv", "uv")


def install(*what: str) -> str:
    """Bring .venv up to date, which takes a moment if it is already. Returns its Python."""
    uv, python = find_uv(), program(".venv", "python")
    if not Path(python).exists():
        print("Installing Innkeep into .venv. This happens once.", file=sys.stderr)
        step(uv, "venv", "--quiet", "--python", sys.executable, ".venv")
    step(uv, "pip", "install", "--quiet", "--python", python, "--constraint", "constraints.txt", "--editable", *what)
    return python


def add(packages: list[str]) -> None:
    if not packages:
        sys.exit("Name a package, or its folder, after add.")
    install(".", *(str(Path(each).resolve()) if Path(each).exists() else each for each in packages))
    print("Installed. If Innkeep is running, restart it.")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Innkeep needs Python 3.11 or later. Get it from https://www.python.org/downloads/")
    if arguments[:1] == ["add"]:
        add(arguments[1:])
        return
    if arguments[:1] == ["test"]:
        command = [install(".", "--group", "dev"), "-m", "pytest", "-n", WORKERS, *arguments[1:]]
        os.chdir(ROOT)
    else:
        command = [install(".[embedded,recall]"), "-P", "-m", "innkeep", *arguments]
        # No `innkeep` is on the PATH, so its advice has to name this script.
        os.environ["INNKEEP_PROGRAM"] = r".\start.bat" if os.name == "nt" else "python3 start.py"
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for Innkeep.
    sys.exit(subprocess.run(command).returncode)


if __name__ == "__main__":
    main(sys.argv[1:])
