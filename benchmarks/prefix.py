"""How much of each prompt llama-server reads again once the context is full, in tokens, by its own counters.

    llama-server --model MODEL.gguf --ctx-size 4096 --parallel 1 --port 8080 &
    python -m benchmarks.prefix http://127.0.0.1:8080 [--turns 20] [--mode text]

Plays an imported story under the built-in preset through a real `innkeep chat`, once in each layout. Every line of the
player's fires a lore entry. A relay between the two notes the server's `timings`: `cache_n` tokens were reused, and
`prompt_n` had to be read. Under `stable` only whole blocks are counted, from one turn on which history leaves to
another. Under `exact` every turn is alike, and slow, so a few are played.
"""

import argparse
import asyncio
import json
import random
import re
import secrets
import tempfile
from pathlib import Path

import aiohttp
from aiohttp import web

from benchmarks.rereading import Reading, chat, summary, typed, whole_blocks
from tests.rig import File
from tests.samples import card

DEEDS = ("I ask about", "I sit down and think of", "I tell a long story about", "I draw a map of", "I worry about")
THINGS = ("the cellar", "the road north", "the old bridge", "my brother's debts", "the storm", "the other guests")
TIMINGS = re.compile(rb'"cache_n":(\d+),"prompt_n":(\d+)')
PLACES, MESSAGES, EXACT_TURNS = 40, 100, 4


class Relay:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self.readings: list[Reading] = []
        self._session = session

    async def forward(self, request: web.Request) -> web.Response:
        body = await request.json() if request.can_read_body else None
        async with self._session.request(request.method, request.path_qs, json=body) as answer:
            data = await answer.read()
        if found := TIMINGS.search(data):
            reused, read = map(int, found.groups())
            self.readings.append(Reading(reused + read, read))
        return web.Response(body=data, status=answer.status, content_type=answer.content_type)


def script(layout: str, turns: int, folder: Path) -> list[str]:
    chance = random.Random(1)

    def prose(sentences: int) -> str:
        return " ".join(f"{chance.choice(DEEDS)} {chance.choice(THINGS)}." for _ in range(sentences))

    description = f"Room {secrets.randbelow(10**6)}. {prose(20)}"  # The server remembers earlier runs' prompts.
    entries = [{"keys": [f"Place{n}"], "content": prose(8), "enabled": True} for n in range(PLACES)]
    told = [{"name": "Ann" if n % 2 else "Mira", "is_user": bool(n % 2), "mes": prose(8)} for n in range(MESSAGES + 1)]
    story = File("story.jsonl", "\n".join(map(json.dumps, [{"user_name": "Ann"}, *told])).encode())
    return [
        typed(
            "card import", {"file": card("Mira", description=description, character_book={"entries": entries})}, folder
        ),
        typed("chat import", {"file": story, "card": "Mira"}, folder),
        "/memory off",
        f"/preset layout {layout}",
        *(f"I walk to Place{turn % PLACES}. {prose(10)}" for turn in range(turns)),
    ]


async def play(layout: str, turns: int, options: argparse.Namespace) -> list[Reading]:
    async with aiohttp.ClientSession(options.url, timeout=aiohttp.ClientTimeout()) as session:
        relay, app = Relay(session), web.Application()
        app.router.add_route("*", "/{tail:.*}", relay.forward)
        runner = web.AppRunner(app)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            length = {"max_tokens" if options.mode == "chat" else "n_predict": options.reply, "ignore_eos": True}
            connection = {"kind": "llamacpp", "url": url, "mode": options.mode, "extra": length}
            with tempfile.TemporaryDirectory() as name:
                await chat({"connections": {"default": connection}}, script(layout, turns, Path(name)), Path(name))
        finally:
            await runner.cleanup()
    return relay.readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url", help="llama-server's address, without /v1")
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--reply", type=int, default=30, help="tokens in a reply")
    parser.add_argument("--mode", choices=("chat", "text"), default="chat")
    options = parser.parse_args()
    print("| Layout | Turns | Prompt | Read again | Share |\n|---|---|---|---|---|")
    stable = whole_blocks(asyncio.run(play("stable", options.turns, options)))
    print(f"| `stable` | {summary(stable)} |", flush=True)
    exact = asyncio.run(play("exact", 1 + EXACT_TURNS, options))[1:]
    print(f"| `exact` | {summary(exact)} |")


if __name__ == "__main__":
    main()
