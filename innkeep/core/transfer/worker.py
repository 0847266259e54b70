"""Heavy parsing, in a process of its own.

A thread is not enough: a JSON parser holds the interpreter's lock from start to end, and every chat would wait for it.
The result comes back as a pickle, which is read from the pipe piece by piece, so the event loop runs in between.
"""

import asyncio
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

from innkeep.core.formats.contents import Contents
from innkeep.core.formats.reading import is_light, read_file
from innkeep.errors import UserError
from innkeep.priority import give_way

SECONDS = 120
AT_ONCE = 2

T = TypeVar("T")

_waiters = ThreadPoolExecutor(AT_ONCE, "worker")


async def read_off_the_loop(data: bytes, file_name: str) -> Contents:
    if await asyncio.to_thread(is_light, data):  # Reading it takes less time than starting a process.
        return await asyncio.to_thread(read_file, data, file_name)
    return await in_worker(read_file, data, file_name)


async def in_worker(function: Callable[..., T], *arguments: Any, seconds: float = SECONDS) -> T:
    """Call a module's function in a new process, which gives all its memory back when it ends."""
    result, error = await asyncio.get_running_loop().run_in_executor(_waiters, _ask, (function, arguments), seconds)
    if error:
        raise error
    return cast(T, result)


def _ask(job: object, seconds: float) -> Any:
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        give_way(process.pid)
        deadline = threading.Timer(seconds, process.kill)
        deadline.start()
        try:
            with process.stdin:
                pickle.dump(job, process.stdin)
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise UserError("file-too-heavy") from None
        finally:
            deadline.cancel()
            process.kill()


def _serve() -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    outcome: tuple[object, Exception | None]
    try:
        outcome = function(*arguments), None
    except MemoryError:
        outcome = None, UserError("file-too-heavy")
    except Exception as error:
        outcome = None, error
    pickle.dump(outcome, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
