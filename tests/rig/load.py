"""Load test: N chats at once, one message each per round. Run `python -m tests.rig.load --help`."""

import argparse
import asyncio
import contextlib
import json
import math
import os
import pkgutil
import random
import re
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.rig.base import File, Json, Post, Room, User, now
from tests.rig.fake_discord import FakeDiscord
from tests.rig.fake_telegram import FakeTelegram
from tests.rig.launcher import Process, innkeep
from tests.rig.llm import FakeLLM, Request

WORDS = "the lamp burns low and rain taps on old glass while she pours warm cider for one tired rider"
GREETING = "Welcome to the inn, traveller"


@dataclass
class Stage:
    platform: str
    fake: Any  # FakeDiscord or FakeTelegram
    llm: FakeLLM
    workdir: Path
    owner: User
    lobby: Room
    seats: list[tuple[User, Room]]


class Driver:
    """The bot-specific part, here for Innkeep. Subclass it and pass `--driver module:Class` for another bot."""

    def launch(self, stage: Stage) -> Process:
        owners, players = [f"{stage.platform}:{stage.owner.id}"], [f"{stage.platform}:{u.id}" for u, _ in stage.seats]
        settings: Json = {stage.platform: stage.fake, "extra": "[connections.default]\nconcurrency = 10000"}
        return innkeep(stage.workdir, stage.llm, owners=owners, players=players, **settings)

    async def set_up(self, stage: Stage) -> None:
        card = dict.fromkeys(("personality", "scenario", "mes_example"), "")
        card |= dict(name="Mira", description="Mira keeps an inn.", first_mes=GREETING)
        file = File("mira.json", json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": card}).encode())
        fake, on_discord = stage.fake, stage.platform == "discord"
        if on_discord:  # One library for the server; on Telegram each private chat has its own.
            sent = await fake.slash(stage.owner, stage.lobby, "card import", file=file)
            await fake.wait_for(lambda: sent.text, 30)
        for player, room in stage.seats:
            if not on_discord:
                await fake.slash(player, room, "card import", file=file)
                await fake.wait_reply(room, timeout=30)
            await fake.slash(stage.owner if on_discord else player, room, "chat start", card="Mira")
            await fake.wait_reply(room, GREETING, timeout=60)

    def address(self, stage: Stage, text: str) -> str:
        return text


def reply_text(turn: int, words: int) -> str:
    return " ".join([f"Open{turn}x", *random.Random(turn).choices(WORDS.split(), k=words - 2), f"Close{turn}x"])


def first_shown(room: Room, after: Post, text: str, drafts: bool) -> float | None:
    views = [view for message in room.replies(after) for view in message.history] + (room.drafts if drafts else [])
    return min((at for at, shown in views if text in shown), default=None)


def percentiles(values: list[float]) -> Json | None:
    ranked = sorted(values)
    return {f"p{p}": round(ranked[math.ceil(len(ranked) * p / 100) - 1], 3) for p in (50, 95)} if ranked else None


async def run(
    driver: Driver, chats: int, rounds: int = 3, platform: str = "discord", lift_global: bool = False,
    latency: float = 0, words: int = 300, rate: float = 40, timeout: float = 120, pause: float = 5,
) -> Json:  # fmt: skip
    fake: Any = FakeDiscord() if platform == "discord" else FakeTelegram()
    async with fake, FakeLLM(tokens_per_second=rate) as llm, contextlib.AsyncExitStack() as stack:
        owner, players = fake.user("owner"), [fake.user(f"player{i}") for i in range(chats)]
        if platform == "discord":
            guild = fake.guild("Load", owner)
            rooms = [fake.channel(guild, fake.join(guild, user).name) for user in [owner, *players]]
        else:
            rooms = [fake.dm(user) for user in [owner, *players]]
        workdir = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stage = Stage(platform, fake, llm, workdir, owner, rooms[0], list(zip(players, rooms[1:], strict=True)))
        overall, fake.limits.overall = fake.limits.overall, None  # setting up is not what is measured
        bot = await stack.enter_async_context(driver.launch(stage))
        await fake.wait_ready()
        await driver.set_up(stage)
        fake.latency, fake.limits.overall = latency, None if lift_global else overall
        report = dict(platform=platform, chats=chats, rounds=rounds, global_limit=not lift_global, latency=latency)
        return report | await measure(driver, stage, bot, rounds, words, timeout, pause)


async def measure(
    driver: Driver, stage: Stage, bot: Process, rounds: int, words: int, limit: float, pause: float
) -> Json:
    asked: dict[int, Request] = {}

    def responder(request: Request) -> str:
        turn = max(map(int, re.findall(r"Turn(\d+)x", request.prompt)), default=0)
        asked.setdefault(turn, request)
        return reply_text(turn, words)

    await asyncio.sleep(pause)
    fake, stage.llm.responder, turn = stage.fake, responder, 0
    set_up_violations, fake.violations, fake.calls = Counter(v.rule for v in fake.violations), [], []
    (idle_rss, cpu_before), rig_before, started = bot.usage(), time.process_time(), now()
    peak_rss, outcomes = idle_rss, Counter(ok=0, lost=0, wrong=0)
    spans = ("message_to_llm", "message_to_visible", "first_token_to_visible", "last_token_to_final")
    times: dict[str, list[float]] = {name: [] for name in spans}
    for _ in range(rounds):
        sent = []
        for player, room in stage.seats:
            turn += 1
            sent.append((turn, room, await fake.say(player, room, driver.address(stage, f"Go on. Turn{turn}x"))))
        waiting, deadline, settled = sent, now() + limit, math.inf
        while now() < min(deadline, settled):
            await asyncio.sleep(0.25)
            waiting = [
                (n, room, m) for n, room, m in waiting if not any(f"Close{n}x" in r.text for r in room.replies(m))
            ]
            settled = settled if waiting else min(settled, now() + pause)
            peak_rss = max(peak_rss, bot.usage()[0])
        for n, room, message in sent:
            shown = "".join("".join(reply.text for reply in room.replies(message)).split())
            whole = "".join(reply_text(n, words).split()) in shown and len(re.findall(r"Open\d+x", shown)) == 1
            outcomes["ok" if whole else "wrong" if shown else "lost"] += 1
            if request := asked.get(n):
                said = message.history[0][0]
                first = first_shown(room, message, f"Open{n}x", True)
                last = first_shown(room, message, f"Close{n}x", False)
                pairs = (said, request.arrived), (said, first), (request.first_token, first), (request.last_token, last)
                for values, (begin, end) in zip(times.values(), pairs, strict=True):
                    values += [end - begin] if begin and end else []
    return {name: percentiles(values) for name, values in times.items()} | {
        "replies": dict(outcomes),
        "api_calls": len(fake.calls),
        "http_429": sum(status == 429 for _, _, status in fake.calls),
        "violations": dict(Counter(v.rule for v in fake.violations)),
        "set_up_violations": dict(set_up_violations),
        "api_calls_per_reply": round(len(fake.calls) / turn, 1),
        "rss_mib": {"idle": round(idle_rss), "peak": round(peak_rss)},
        "cpu_seconds_per_reply": round((bot.usage()[1] - cpu_before) / turn, 3),
        "rig_cpu_share": round((time.process_time() - rig_before) / (now() - started), 2),
        "load_average": round(os.getloadavg()[0], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints one JSON line per run; times are in seconds.")
    parser.add_argument("--chats", type=int, nargs="+", default=[1, 50, 200])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--platform", choices=["discord", "telegram"], default="discord")
    parser.add_argument("--global-limit", choices=["on", "off"], nargs="+", default=["on"])
    parser.add_argument("--latency", type=float, default=0, help="added to every platform API call")
    parser.add_argument("--timeout", type=float, default=120, help="per round")
    parser.add_argument("--driver", help="module:Class, a subclass of Driver")
    args = parser.parse_args()
    driver = pkgutil.resolve_name(args.driver) if args.driver else Driver
    for chats, limit in ((chats, limit) for chats in args.chats for limit in args.global_limit):
        job = run(driver(), chats, args.rounds, args.platform, limit == "off", args.latency, timeout=args.timeout)
        print(json.dumps(asyncio.run(job)), flush=True)


if __name__ == "__main__":
    main()
