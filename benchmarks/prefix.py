"""How much of each prompt llama-server reuses once the context is full, by its own counters.

    llama-server --model MODEL.gguf --ctx-size 4096 --parallel 1 --port 8080 &
    python benchmarks/prefix.py http://127.0.0.1:8080 [--turns 60] [--mode text] [--first "/preset layout exact"]

Plays the built-in card through a real `innkeep chat`. A relay between the two notes the server's `timings`: `cache_n`
tokens were reused, and `prompt_n` had to be read.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import aiohttp
import tomli_w
from aiohttp import web

DEEDS = ("I ask about", "I sit down and think of", "I tell a long story about", "I draw a map of", "I worry about")
THINGS = ("the cellar", "the road north", "the old bridge", "my brother's debts", "the storm", "the other guests")
TIMINGS = re.compile(rb'"cache_n":(\d+),"prompt_n":(\d+)')


class Reading(NamedTuple):
    reused: int
    read: int

    @property
    def size(self) -> int:
        return self.reused + self.read


class Relay:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self.readings: list[Reading] = []
        self._session = session

    async def forward(self, request: web.Request) -> web.Response:
        body = await request.json() if request.can_read_body else None
        async with self._session.request(request.method, request.path_qs, json=body) as answer:
            data = await answer.read()
        if found := TIMINGS.search(data):
            self.readings.append(Reading(*map(int, found.groups())))
            print(json.dumps({"turn": len(self.readings)} | self.readings[-1]._asdict()), file=sys.stderr)
        elif body:
            print(f"The server answered HTTP {answer.status}", file=sys.stderr)
        return web.Response(body=data, status=answer.status, content_type=answer.content_type)


def players_lines(turns: int) -> list[str]:
    chance = random.Random(1)
    return [" ".join(f"{chance.choice(DEEDS)} {chance.choice(THINGS)}." for _ in range(12)) for _ in range(turns)]


async def play(url: str, options: argparse.Namespace, folder: Path) -> None:
    length = {"max_tokens" if options.mode == "chat" else "n_predict": options.reply}
    connection = {"kind": "llamacpp", "url": url, "mode": options.mode, "extra": length}
    (config := folder / "innkeep.toml").write_text(tomli_w.dumps({"connections": {"default": connection}}))
    command = (sys.executable, "-m", "innkeep", "chat", "--config", str(config))
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.DEVNULL}
    process = await asyncio.create_subprocess_exec(*command, **pipes)
    await process.communicate("\n".join([*options.first, *players_lines(options.turns), ""]).encode())


async def measure(options: argparse.Namespace) -> list[Reading]:
    async with aiohttp.ClientSession(options.url, timeout=aiohttp.ClientTimeout()) as session:
        relay, app = Relay(session), web.Application()
        app.router.add_route("*", "/{tail:.*}", relay.forward)
        runner = web.AppRunner(app)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            with tempfile.TemporaryDirectory() as folder:
                await play(f"http://127.0.0.1:{runner.addresses[0][1]}", options, Path(folder))
        finally:
            await runner.cleanup()
    return relay.readings


def report(readings: list[Reading]) -> str:
    """The context counts as full from the first prompt that is shorter than the one before it."""
    shrank = [turn for turn in range(1, len(readings)) if readings[turn].size < readings[turn - 1].size * 0.95]
    if not shrank:
        sys.exit("The context never filled: play more turns, or give the server a smaller one.")
    full = readings[shrank[0] :]
    return (
        f"{len(full)} turns with a full context, prompts of {min(each.size for each in full)} to "
        f"{max(each.size for each in full)} tokens; history left {len(shrank)} times.\n"
        f"Reused: {sum(each.reused for each in full) / sum(each.size for each in full):.1%} of all prompt tokens, "
        f"{statistics.median(each.reused / each.size for each in full):.1%} on the median turn.\n"
        f"Read: {statistics.median(each.read for each in full):.0f} tokens on the median turn, "
        f"{max(each.read for each in full)} at most."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url", help="llama-server's address, without /v1")
    parser.add_argument("--turns", type=int, default=60)
    parser.add_argument("--reply", type=int, default=60, help="tokens in a reply")
    parser.add_argument("--mode", choices=("chat", "text"), default="chat")
    parser.add_argument("--first", action="append", default=[], help="a command to type before playing")
    print(report(asyncio.run(measure(parser.parse_args()))))


if __name__ == "__main__":
    main()
