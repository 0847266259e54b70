"""How much of each prompt a model must read again once the context is full, in characters.

    python -m benchmarks.rereading [--turns 80]

Plays workload M through a real `innkeep chat`, against the tests' fake model, which counts a word as a token. What is
read again is whatever follows the beginning that a request of the writer's shares with the one before. With memory,
play first goes on until memory's own records have left the window. Then every message names two lore keys, and after
that none does. Only whole blocks are counted, from one turn on which history leaves to another. Tasks get answers of a
usual length. Recall goes by words alone, so that nothing is downloaded. Nothing is timed, so the machine may be busy.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import tomli_w

from benchmarks.agents import is_writers, plainest, schema_in
from benchmarks.workloads import CONTEXT, SIZES, Workload
from tests.rig import FakeLLM, File, Reply
from tests.rig.llm import Request

WARM_UP = 110  # Turns. A full window holds about a hundred.
KINDS = {"fires": 2, "is quiet": 0}  # Lore keys in a message.
SETTINGS = {
    "`exact`": ["/memory off"],
    "`stable`": ["/memory off", "/preset layout stable"],
    "`stable`, memory and agents": ["/memory on", "/agents on", "/preset layout stable"],
}
WORDS = {"guidance": 120, "event": 45, "summary": 60, "cell": 10}  # In the answers to tasks.


class AtOnce(Reply):
    def deltas(self) -> Iterator[dict]:
        yield {"content": self.text}


class Reading(NamedTuple):
    length: int
    again: int


def answer_task(request: Request) -> str:
    """Records and notes, in words taken from what the task was shown."""
    schema, chance = schema_in(request), random.Random(request.prompt)
    shown = request.prompt.rpartition("<excerpt>")[2]
    words, names = re.findall(r"\w+", shown), re.findall(r"\b[A-Z]\w{6,}", shown) or ["Mira"]

    def text(kind: str) -> str:
        return " ".join(chance.choices(words, k=WORDS[kind]))

    if "event" in schema["properties"]:
        rows = {
            "event": {"summary": text("event"), "status": "resolved"},
            "thread": {"title": chance.choice(names), "note": text("cell"), "status": "resolved"},
            "character_sheet": {"title": chance.choice(names), "state": text("cell"), "goal": text("cell")},
            "location_state": {"title": chance.choice(names), "state": text("cell")},
        }
        return json.dumps({kind: [row] for kind, row in rows.items()})
    if "summary" in schema["properties"]:
        return json.dumps({"title": chance.choice(names), "summary": text("summary")})
    return json.dumps(plainest(schema, schema, text("guidance")))


def typed(command: str, options: dict, folder: Path) -> str:
    """As it is typed in the terminal, where a file goes by its path."""
    values = []
    for value in options.values():
        if isinstance(value, File):
            (path := folder / value.name).write_bytes(value.data)
        values.append(str(path) if isinstance(value, File) else value)
    return " ".join([f"/{command}", *values])


async def chat(settings: dict, lines: list[str], folder: Path) -> None:
    (config := folder / "innkeep.toml").write_text(tomli_w.dumps(settings))
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.DEVNULL}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "innkeep", "chat", "--config", config, **pipes)
    await process.communicate("\n".join([*lines, ""]).encode())


async def play(commands: list[str], turns: int, folder: Path) -> list[Request]:
    workload = Workload(SIZES["M"])
    setup = [typed(command, options, folder) for command, options in workload.commands()]
    warm_up = WARM_UP if "/memory on" in commands else 1
    keys = [KINDS["fires"]] * warm_up + [count for count in KINDS.values() for _ in range(turns)]
    lines, replies = [*map(workload.line, keys)], iter([*map(workload.line, keys)])
    async with FakeLLM(tokens_per_second=1_000_000) as llm:
        llm.responder = lambda request: AtOnce(next(replies) if is_writers(request) else answer_task(request))
        connection = {"url": llm.api_url, "model": llm.model, "context": CONTEXT}
        settings = {"connections": {"default": connection}, "recall": {"embeddings": "off"}}
        await chat(settings, [*setup, *commands, *lines], folder)
    if len(written := [*filter(is_writers, llm.requests)]) != len(lines):
        sys.exit(f"{len(written)} replies were asked for in {len(lines)} turns.")
    return written[warm_up - 1 :]


def reading(before: Request, request: Request) -> Reading:
    return Reading(
        len(request.prompt), len(request.prompt) - len(os.path.commonprefix([before.prompt, request.prompt]))
    )


def whole_blocks(readings: list[Reading]) -> list[Reading]:
    """History has left where a prompt is much shorter than the one before."""
    moves = [turn for turn in range(1, len(readings)) if readings[turn].length < readings[turn - 1].length * 0.87]
    if len(moves) < 2:
        sys.exit("History did not leave twice: play more turns.")
    return readings[moves[0] : moves[-1]]


def summary(counted: list[Reading]) -> str:
    """The last cells of a row."""
    length, again = fmean(each.length for each in counted), fmean(each.again for each in counted)
    return f"{len(counted)} | {length:,.0f} | {again:,.0f} | {again / length:.1%}"


async def rows(title: str, turns: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        requests = await play(SETTINGS[title], turns, Path(folder))
    readings = [*itertools.starmap(reading, itertools.pairwise(requests))]
    halves = zip(KINDS, (readings[:turns], readings[turns:]), strict=True)
    return "\n".join(f"| {title} | {kind} | {summary(whole_blocks(half))} |" for kind, half in halves)


async def measure(turns: int) -> None:
    print("| Layout | Lore | Turns | Prompt | Read again | Share |\n|---|---|---|---|---|---|")
    print(*await asyncio.gather(*(rows(title, turns) for title in SETTINGS)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=80, help="with lore, and again without")
    asyncio.run(measure(parser.parse_args().turns))


if __name__ == "__main__":
    main()
