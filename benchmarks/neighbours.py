"""How much one heavy job delays other chats' replies, in the real process on the fake Discord. Linux only.

    python -m benchmarks.neighbours [JOB...]

While a job runs in one channel, twenty others take turns to send a message, ten a second in all. The model answers at
once. A reply's delay is the time from its message to its words on screen, less the median of that with no job running.
The fakes share the machine with the bot, so the first row shows how much of a delay is only noise.
"""

import argparse
import asyncio
import gc
import itertools
import json
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.library import book, chat, generate, prose
from tests.rig import FakeDiscord, FakeLLM, File
from tests.rig.launcher import INNKEEP, innkeep
from tests.rig.services import FakeXtts
from tests.scenarios.remembering import asked_for

BYSTANDERS, EVERY, PATIENCE = 20, 0.1, 120
IDLE_SECONDS = 5

Job = Callable[[], Awaitable[object]]


def card(name: str, entries: list[dict]) -> File:
    data = {"name": name, "description": "She keeps an inn.", "first_mes": "Welcome in."}
    body = {"spec": "chara_card_v2", "spec_version": "2.0", "data": data | {"character_book": {"entries": entries}}}
    return File(f"{name}.json", json.dumps(body).encode())


def story(messages: int) -> File:
    return File("old.jsonl", "\n".join(map(json.dumps, chat("Mira", messages))).encode())


def repeated(job: Job) -> Job:
    """For one that is over before many have replied."""

    async def run() -> None:
        for _ in range(5):
            await job()

    return run


def has_button(message, label: str) -> bool:
    return label in str(message.body["components"])


def answer(request) -> str:
    if not (wanted := asked_for(request)):
        return prose(300) + "." if "Tell it all." in request.prompt else "Go on."
    if "summary" in wanted:
        return json.dumps({"title": prose(3), "summary": prose(80)})
    people = [{"title": prose(2).title(), "goal": prose(12)} for _ in range(2)]
    return json.dumps({"event": [{"summary": prose(40), "status": "resolved"}], "character_sheet": people})


class Inn:
    """Each job's method gets it ready, and returns the part that is measured."""

    def __init__(self, fake: FakeDiscord, llm: FakeLLM, home: Path) -> None:
        self.fake, self.llm, self.home = fake, llm, home
        self.owner, self.guest = fake.user("owner"), fake.user("guest")
        guild = fake.guild("Inn", self.owner)
        self.room, *self.others = (fake.channel(guild, f"room{number}") for number in range(BYSTANDERS + 1))
        self._bystanders = itertools.cycle(self.others)
        self._remembered = False

    async def command(self, name: str, guests_room=None, /, **options: object):
        sent = await self.fake.slash(
            self.guest if guests_room else self.owner, guests_room or self.room, name, **options
        )
        await self.fake.wait_for(lambda: sent.text, PATIENCE)
        return sent

    async def offer(self, label: str, name: str, guests_room=None, /, **options: object):
        """A command's answer that has such a button."""
        sent = await self.command(name, guests_room, **options)
        return await self.fake.wait_for(
            lambda: next((each for each in sent.messages if has_button(each, label)), None), PATIENCE
        )

    async def open(self) -> None:
        await self.command("card import", file=card("Mira", []))
        for room in (self.room, *self.others):
            await self.fake.slash(self.owner, room, "chat start", card="Mira")
            await self.fake.wait_reply(room, "Welcome in.", timeout=PATIENCE)

    async def replies_during(self, job: Job) -> list[float]:
        """Seconds until each was on screen."""
        running, replies = asyncio.ensure_future(job()), []
        while not running.done():
            if len(replies) < BYSTANDERS or replies[-BYSTANDERS].done():  # Nobody writes before they are answered.
                replies.append(asyncio.create_task(self._reply()))
            await asyncio.wait([running], timeout=EVERY)
        running.result()
        return await asyncio.gather(*replies)

    async def _reply(self) -> float:
        message = await self.fake.say(self.owner, room := next(self._bystanders), "And then?")
        reply = await self.fake.wait_for(lambda: next(iter(room.replies(message)), None), PATIENCE)
        return reply.history[0][0] - message.history[0][0]

    async def _innkeep(self, *arguments: str | Path) -> None:
        command = *INNKEEP, *arguments, "--config", self.home / "innkeep.toml"
        process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.DEVNULL)
        assert await process.wait() == 0

    async def _attached(self, name: str) -> None:
        sent = await self.fake.slash(self.owner, self.room, name)
        await self.fake.wait_for(lambda: any(each.files for each in sent.messages), PATIENCE)

    async def library(self) -> Job:
        """`innkeep import` of 100 cards, 10 books and 20,000 messages."""
        generate(source := self.home / "default-user", 100, 10, 100, 20_000)
        return lambda: self._innkeep("import", source)

    async def backup(self) -> Job:
        """`innkeep backup` of what the jobs before it have stored."""
        return lambda: self._innkeep("backup")

    async def export(self) -> Job:
        """/chat export of 10,000 messages."""
        await self.command("chat import", file=story(10_000), card="Mira")
        return lambda: self._attached("chat export")

    async def erasure(self) -> Job:
        """/privacy delete by someone with 10,000 messages."""
        room = self.fake.dm(self.guest)
        await self.command("card import", room, file=card("Mira", []))
        await self.command("chat import", room, file=story(10_000), card="Mira")
        offer = await self.offer("Erase for good", "privacy delete", room)

        async def run() -> None:
            pressed = await self.fake.click(self.guest, offer, "Erase for good")
            await self.fake.wait_for(lambda: "is erased." in pressed.text + offer.text, PATIENCE)

        return run

    async def rebuild(self) -> Job:
        """/memory rebuild of 1,000 messages."""
        await self.command("chat import", file=story(1000), card="Mira")
        await self.command("memory on")
        offer = await self.offer("Start", "memory rebuild")
        self._remembered = True

        async def run() -> None:
            await self.fake.click(self.owner, offer, "Start")
            await self.fake.wait_reply(self.room, "Memory is rebuilt.", timeout=PATIENCE)

        return run

    async def graph(self) -> Job:
        """/memory graph of what that rebuild found, five times."""
        if not self._remembered:
            await (await self.rebuild())()
        return repeated(lambda: self._attached("memory graph"))

    async def speech(self) -> Job:
        """A reply of 300 words read aloud, five times."""
        await self.command("chat start", card="Mira")
        await self.command("voice on")

        async def run() -> None:
            message = await self.fake.say(self.owner, self.room, "Tell it all.")
            await self.fake.wait_for(lambda: any(each.files for each in self.room.replies(message)), PATIENCE)

        return repeated(run)

    async def merge(self) -> Job:
        """Approving a card update that changes 1,000 of 2,000 lore entries."""
        old = [{"id": at, "name": f"Place {at}", "keys": [prose(2)], "content": prose(80)} for at in range(2000)]
        new = [entry | {"content": prose(80)} if entry["id"] % 2 else entry for entry in old]
        await self.command("card import", file=card("Tobin", old))
        offer = await self.offer("Approve", "card update", file=card("Tobin", new), card="Tobin", lorebook="merge")

        async def run() -> None:
            pressed = await self.fake.click(self.owner, offer, "Approve")
            await self.fake.wait_for(lambda: "Done" in pressed.text + offer.text, PATIENCE)

        return run

    async def book(self) -> Job:
        """/lore import of 25 MB."""
        file = File("Atlas.json", book(43_000))

        async def run() -> None:
            assert "Atlas" in (await self.command("lore import", file=file)).text

        return run


# The rebuild comes late, because its chat goes on being indexed for recall long afterwards.
JOBS = ["speech", "merge", "export", "erasure", "book", "library", "backup", "rebuild", "graph"]


async def measure(names: list[str], home: Path) -> None:
    async with AsyncExitStack() as stack:
        fake, llm, xtts = [await stack.enter_async_context(each) for each in (FakeDiscord(), FakeLLM(), FakeXtts())]
        llm.responder, llm.tokens_per_second, inn = answer, 1_000_000, Inn(fake, llm, home)
        fake.limits.overall = None  # Waiting for the platform is not what is measured.
        fake.limits.upload_bytes = 50 << 20
        extra = f'[speech]\nengine = "xtts"\nurl = "{xtts.settings["url"]}"'
        people = {"owners": [f"discord:{inn.owner.id}"], "players": [f"discord:{inn.guest.id}"]}
        await stack.enter_async_context(innkeep(home, llm, fake, extra=extra, **people))
        await fake.wait_ready()
        await inn.open()
        await inn.replies_during(lambda: asyncio.sleep(1))
        idle = await inn.replies_during(lambda: asyncio.sleep(IDLE_SECONDS))
        usual = statistics.median(idle)
        print("| Job | Seconds | Replies | Median delay, ms | 95% | Worst |\n|---|--:|--:|--:|--:|--:|")
        report(f"None: a reply takes {usual * 1000:.0f} ms", IDLE_SECONDS, idle, usual)
        for prepare in (getattr(inn, name) for name in names):
            job, began = await prepare(), time.monotonic()
            replies = await inn.replies_during(job)
            report(prepare.__doc__.removesuffix("."), time.monotonic() - began, replies, usual)


def report(job: str, seconds: float, replies: list[float], usual: float) -> None:
    delays = sorted(1000 * (each - usual) for each in replies)
    figures = len(delays), statistics.median(delays), delays[len(delays) * 95 // 100], delays[-1]
    print(f"| {job} | {seconds:.1f} |", *(f"{round(each)} |" for each in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", help="\n".join(f"{name}: {getattr(Inn, name).__doc__}" for name in JOBS))
    names = parser.parse_args().jobs or JOBS
    if unknown := set(names).difference(JOBS):
        parser.error(f"no such job: {', '.join(unknown)}")
    gc.disable()  # Here, for the fakes, whose pauses of 80 ms would be put down to the bot.
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(measure(names, Path(home)))


if __name__ == "__main__":
    main()
