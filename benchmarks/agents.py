"""What the built-in workflow costs before a reply, with memory on and a model that approves everything.

    python -m benchmarks.agents [--turns 20] [--delay 0.3] [--context 8192] [--embeddings off]

Plays a long chat through a real `innkeep chat`, against the tests' fake model, which answers after a fixed delay.
A round is a set of calls that overlap. The bot's own time is the rest of the wait, in which no call was under way,
from the moment the player's line is written to the moment the writer's request arrives. On Linux it also gives the
processor time of that whole wait, work done during the calls included, which a busy machine disturbs less.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from tests.rig import FakeLLM
from tests.rig.base import now
from tests.rig.llm import Request

PLACES = ("cellar", "bridge", "tower", "stable", "market", "chapel", "mill", "harbour")
PEOPLE = ("Tobin", "Wren", "Halvard", "Isolde", "Pell", "Corin")
MESSAGES, WARM_UP = 400, 3
SETTINGS = {"No agents": "/memory recall fast", "Fast recall": "/agents on", "Deep recall": "/memory recall deep"}
STORY = "The story goes on."


class Wait(NamedTuple):
    calls: int
    rounds: int
    own: float
    processor: float
    recalled: bool


def sentence(chance: random.Random) -> str:
    return f"{chance.choice(PEOPLE)} was seen at the {chance.choice(PLACES)}, asking after {chance.choice(PEOPLE)}."


def write_files(folder: Path, chance: random.Random) -> None:
    entries = [{"keys": [place], "content": f"The {place} is old.", "enabled": True} for place in PLACES]
    card = {"name": "Mira", "description": "She keeps an inn. " * 80, "character_book": {"entries": entries}}
    lines = [
        {
            "name": "Ann" if n % 2 else "Mira",
            "is_user": bool(n % 2),
            "mes": " ".join(sentence(chance) for _ in range(6)),
        }
        for n in range(MESSAGES + 1)
    ]
    sheet = {"type": "character_sheet", "seqTo": 1}
    nodes = {
        f"n_{n}": sheet | {"id": f"n_{n}", "title": name, "fields": {"title": name, "goal": sentence(chance)}}
        for n, name in enumerate(PEOPLE, 1)
    }
    (folder / "card.json").write_text(json.dumps({"spec": "chara_card_v2", "data": card}))
    (folder / "chat.jsonl").write_text("\n".join(map(json.dumps, [{"user_name": "Ann"}, *lines])))
    (folder / "graph.json").write_text(json.dumps({"nodes": nodes, "edges": []}))


def plainest(schema: dict[str, Any], root: dict[str, Any], text: str = "Keep it calm.") -> object:
    """The first or least value that fits, which for a reviewer is to approve."""
    if "$ref" in schema:
        return plainest(root["$defs"][schema["$ref"].rpartition("/")[2]], root, text)
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: plainest(part, root, text) for name, part in schema["properties"].items()}
    return {"array": [], "string": text, "integer": 1, "boolean": True}.get(schema.get("type", ""))


def answer(request: Request) -> str:
    if not (schema := schema_in(request)):
        return STORY
    recalling = "select" in schema["properties"]
    return json.dumps({"open": [], "select": [1, 2]} if recalling else plainest(schema, schema))


def schema_in(request: Request) -> dict[str, Any]:
    return request.body.get("response_format", {}).get("json_schema", {}).get("schema", {})


def is_writers(request: Request) -> bool:
    return not schema_in(request)


class Game:
    def __init__(self, llm: FakeLLM, process: asyncio.subprocess.Process, delay: float) -> None:
        self._llm, self._process, self._delay = llm, process, delay
        self._at_writer = 0.0
        llm.responder = self._answer

    def _answer(self, request: Request) -> str:
        if is_writers(request):
            self._at_writer = self._processor_time()
        return answer(request)

    def _processor_time(self) -> float:
        threads = Path(f"/proc/{self._process.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

    def type(self, line: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(f"{line}\n".encode())

    async def wait_after(self, line: str) -> Wait:
        first, used, started = len(self._llm.requests), self._processor_time(), now()
        self.type(line)
        writer = await self._llm.wait_for(lambda: next(filter(is_writers, self._llm.requests[first:]), None), 120)
        calls = [each for each in self._llm.requests[first:] if each.arrived < writer.arrived]
        await self._quiet()
        rounds, busy, until = 0, 0.0, started
        for call in calls:
            end = call.last_token or writer.arrived
            rounds, busy = rounds + (call.arrived >= until), busy + max(end - max(call.arrived, until), 0)
            until = max(until, end)
        own = writer.arrived - started - busy
        return Wait(len(calls), rounds, own, self._at_writer - used, "Table: Recall" in writer.prompt)

    async def _quiet(self) -> None:
        """Until memory has done its reading, which follows a reply and is no part of the next one's wait."""
        while now() - self._llm.requests[-1].arrived < 2 * self._delay + 0.3:  # noqa: ASYNC110
            await asyncio.sleep(0.1)


def report(title: str, waits: list[Wait]) -> str:
    own = sorted(1000 * each.own for each in waits)
    return (
        f"{title}: at most {max(each.rounds for each in waits)} rounds and {max(each.calls for each in waits)} calls "
        f"before the writer's; memory recalled rows on {sum(each.recalled for each in waits)} of {len(waits)} turns; "
        f"the bot's own time is {statistics.median(own):.0f} ms on the median turn ({own[0]:.0f} to {own[-1]:.0f}), "
        f"and its processor time {1000 * statistics.median(each.processor for each in waits):.0f} ms."
    )


async def play(game: Game, folder: Path, options: argparse.Namespace, chance: random.Random) -> None:
    game.type(f"/card import {folder / 'card.json'}")
    game.type(f"/chat import {folder / 'chat.jsonl'} Mira")
    game.type("/memory on")
    game.type(f"/memory import {folder / 'graph.json'} this-chat")
    await game.wait_after(sentence(chance))
    await asyncio.sleep(options.settle)
    for title, command in SETTINGS.items():
        game.type(command)
        waits = [await game.wait_after(sentence(chance)) for _ in range(WARM_UP + options.turns)]
        print(report(title, waits[WARM_UP:]), flush=True)
    print(report("Swipe", [await game.wait_after("/swipe") for _ in range(5)]))


async def measure(options: argparse.Namespace, folder: Path) -> None:
    write_files(folder, chance := random.Random(1))
    async with FakeLLM(options.delay, 100_000) as llm:
        connection = {"url": llm.api_url, "model": llm.model, "context": options.context}
        settings = {"connections": {"default": connection}, "recall": {"embeddings": options.embeddings}}
        (config := folder / "innkeep.toml").write_text(tomli_w.dumps(settings))
        command = (sys.executable, "-m", "innkeep", "chat", "--config", str(config))
        output = None if options.show else asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(*command, stdin=asyncio.subprocess.PIPE, stdout=output)
        try:
            await play(Game(llm, process, options.delay), folder, options, chance)
        finally:
            await process.communicate(b"")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--delay", type=float, default=0.3, help="seconds before the model answers")
    parser.add_argument("--context", type=int, default=8192)
    parser.add_argument("--embeddings", choices=("local", "off"), default="local")
    parser.add_argument("--settle", type=float, default=60, help="seconds for memory to index the imported chat")
    parser.add_argument("--show", action="store_true", help="show the chat")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(parser.parse_args(), Path(folder)))


if __name__ == "__main__":
    main()
