"""The progress bar and the receipt of `innkeep import` and `innkeep export`."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from innkeep.bot.locales import words
from innkeep.core.store.tables import Kind
from innkeep.core.transfer.receipt import CHAT, MEMORY, MESSAGE, SETTINGS, Note, Receipt

FILES_NAMED = 5  # Of those that share one remark. Failures are all named.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields what moves the bar by one."""
    console = Console(stderr=True)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        yield functools.partial(bar.advance, bar.add_task(label, total=total))


def counted(counts: Counter[str]) -> str:
    things = [thing for thing in (*Kind, CHAT, MESSAGE, MEMORY, SETTINGS) if counts[thing]]
    return ", ".join(words(f"moving-count.{thing}", count=counts[thing]) for thing in things) or words("moving-nothing")


def print_receipt(receipt: Receipt, headline: str) -> None:
    lines = [
        *_section("moving-repaired", receipt.repairs, FILES_NAMED),
        *_section("moving-unused", receipt.unused, FILES_NAMED),
        *_section("moving-failed", receipt.failures, None),
        headline,
    ]
    if receipt.known:
        lines.append(words("moving-known", things=counted(receipt.known)))
    if receipt.left_out:
        lines.append(words("moving-left-out", names=", ".join(sorted(receipt.left_out))))
    if receipt.whispers:
        lines.append(words("moving-whispers", count=receipt.whispers))
    print("\n".join(CONTROLS.sub(" ", line) for line in lines))  # Names come from files, and must not steer a terminal.


def _section(key: str, notes: Sequence[Note], most: int | None) -> list[str]:
    files = defaultdict(list)
    for file, remark in notes:
        files[words(remark.key, **remark.details)].append(file)
    lines = []
    for text, names in files.items():
        lines += [f"  {text}", *(f"    {name}" for name in names[:most])]
        if most and len(names) > most:
            lines.append("    " + words("moving-more", count=len(names) - most))
    return [words(key, count=len(dict(notes))), *lines, ""] if lines else []
