"""Every chat command on every adapter, and then every subcommand of `innkeep`. Linux only.

    python -m benchmarks.commands [--whole] [--seed N] [--all]

The small library has 100 cards and 10,000 messages. The large one has 10,000 cards, five books of 5,000 entries and a
million messages, and the current chat has 100,000 of those and 13,000 rows of memory. One of a tenth of that, played in
the terminal, shows how cost grows. Two such runs go side by side, each in a process of its own.

commands.txt is played through the real SDKs against the fakes, with rate limits lifted, a model that answers at once,
and no embeddings. Which card, book, word and message it names is drawn anew each time. A command is timed from its
arrival to the first thing that the person sees, and to its full answer. One that answers with an error is not counted.
"""

import argparse
import asyncio
import multiprocessing
import random
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import subcommands
from benchmarks.commands_stock import LARGE, MEDIUM, SMALL, Size, Stock
from benchmarks.commands_table import ROOMS, Timing, seated
from innkeep.bot.commands.registry import COMMANDS

PROMPT_SECONDS = 0.2
WORST = 10
NOISE_SECONDS, NOISE_MEGABYTES = 0.2, 20  # Below these, a ratio says nothing.
UNTIMED = {"claim": "it needs a bot that has no owner yet", "admin reload": "it needs a config file"}

Runs = dict[tuple[Size, str], list[Timing]]


def script(platform: str, whole: bool) -> Iterator[str]:
    wanted = {"shared": platform != "terminal", "long": whole or platform == "terminal", "whole": whole}
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        condition, _, rest = line.partition(": ")
        if line and not line.startswith("#") and wanted.get(condition, True):
            yield rest if condition in wanted else line


def run(size: Size, platform: str, seed: int, whole: bool) -> list[Timing]:
    async def play() -> list[Timing]:
        async with seated(platform, stock, database, seed) as player:
            return [timing for line in script(platform, whole) for timing in await player.play(line)]

    database = (stock := Stock(size)).database()
    return asyncio.run(play())


def counted(timings: list[Timing]) -> list[Timing]:
    return [each for each in timings if not (each.problem or each.model)]


def print_summary(runs: Runs) -> None:
    print("| Cards | Adapter | Timed | Median | Answered after 200 ms | No sign in 200 ms | Latest first sign |")
    print("|---|---|---|---|---|---|---|")
    for (size, platform), timings in runs.items():
        some = counted(timings)
        slow, silent = (sum(getattr(each, name) > PROMPT_SECONDS for each in some) for name in ("answer", "sign"))
        median, latest = statistics.median(each.answer for each in some), max(some, key=lambda each: each.sign)
        figures = f"{len(some)} | {median * 1000:.0f} ms | {slow} | {silent} | {latest.sign * 1000:.0f} ms"
        print(f"| {size.cards:,} | {platform} | {figures}, `{latest.line}` |")


def print_worst(runs: Runs, everything: bool) -> None:
    """On the large library, each on the adapter where it was slowest."""
    large = [each for (size, _), timings in runs.items() if size == LARGE for each in counted(timings)]
    worst: dict[str, Timing] = {}
    for each in sorted(large, key=lambda each: -each.answer):
        worst.setdefault(each.line, each)
    slow = [each for each in worst.values() if each.answer > PROMPT_SECONDS]
    print("\n| Slowest with 10,000 cards | First sign | Answer | CPU | Memory |\n|---|---|---|---|---|")
    for each in slow if everything else slow[:WORST]:
        seconds = f"{each.sign:.2f} s | {each.answer:.2f} s | {each.cpu:.2f} s"
        print(f"| `{each.line}` | {seconds} | +{each.megabytes:.0f} MB |")


def print_growth(runs: Runs) -> None:
    growths = []
    for small, large in ((SMALL, MEDIUM), (MEDIUM, LARGE)):
        before = {each.line: each for each in sorted(runs[small, "terminal"], key=lambda each: each.cpu)}
        for each in counted(runs[large, "terminal"]):
            if each.cpu > NOISE_SECONDS:
                growths.append((each.cpu / before[each.line].cpu, "CPU", each.line))
            if before[each.line].megabytes > NOISE_MEGABYTES:
                growths.append((each.megabytes / before[each.line].megabytes, "memory", each.line))
    steepest = (f"{ratio:.1f} times the {what} for `{line}`" for ratio, what, line in sorted(growths, reverse=True)[:5])
    print(f"\nTen times the library costs most: {'; '.join(steepest)}.")


def print_gaps(runs: Runs) -> bool:
    """Whether any command went untimed that should not have."""
    problems = {(each.line, each.problem) for timings in runs.values() for each in timings if each.problem}
    for line, problem in sorted(problems):
        print(f"- Not counted where it answered with an error: `{line}`: {problem}")
    timed = {each.name for timings in runs.values() for each in timings if not each.problem}
    for name in (missed := sorted(COMMANDS.keys() - timed)):
        print(f"- Not timed: `/{name}`, because {UNTIMED.get(name, 'commands.txt has no line for it that works')}.")
    print(f"- {len(COMMANDS) - len(missed)} of {len(COMMANDS)} commands and buttons did their work.\n")
    return not UNTIMED.keys() >= set(missed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--whole", action="store_true", help="leave nothing out on the large library")
    parser.add_argument("--all", action="store_true", help="list all that take over 200 ms, not only ten")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    for size in (SMALL, MEDIUM, LARGE):
        Stock(size).database()
    plan = [*((LARGE, each) for each in ROOMS), (MEDIUM, "terminal"), *((SMALL, each) for each in ROOMS)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        begun = {key: pool.submit(run, *key, arguments.seed, arguments.whole or key[0] != LARGE) for key in plan}
        runs = {key: each.result() for key, each in begun.items()}
    print(f"Seed {arguments.seed}. Commands that ask a model are left out.\n")
    print_summary(runs)
    print_worst(runs, arguments.all)
    print_growth(runs)
    incomplete = print_gaps(runs)
    subcommands.report(arguments.whole)
    sys.exit(incomplete)


if __name__ == "__main__":
    main()
