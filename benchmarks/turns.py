"""From a player's message to the model's request, in the real process on the fake Discord. Linux only.

    python -m benchmarks.turns [S M L XL]

Each story has a process of its own, with the settings as they come. They take turns, so that all meet the same
machine. Figures are medians, after two turns of warming up; bytes are those that the process sent to the disk.
"""

import argparse
import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

from benchmarks.workloads import CONTEXT, SIZES, Workload
from tests.process.seats import Seat
from tests.rig import FakeDiscord, FakeLLM, innkeep

WARM_UP, TURNS = 2, 9
QUIET_SECONDS = 0.7  # For a turn's last writes.


class Story:
    def __init__(self, name: str) -> None:
        self.name, self.workload = name, Workload(SIZES[name])
        self.seconds, self.written = list[float](), list[int]()

    async def open(self, stack: AsyncExitStack) -> None:
        fake, self.llm = await stack.enter_async_context(FakeDiscord()), await stack.enter_async_context(FakeLLM())
        fake.limits.upload_bytes, self.llm.tokens_per_second = 100 << 20, 5000
        owner, home = fake.user("Ann"), Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.seat = Seat(fake, owner, fake.channel(fake.guild("Inn", owner), "hall"))
        self.bot = innkeep(home, self.llm, fake, owners=[f"discord:{owner.id}"], context=CONTEXT)
        await stack.enter_async_context(self.bot)
        await fake.wait_ready(120)
        for name, options in [*self.workload.commands(), ("memory off", {})]:
            await self.seat.command(name, **options)
            await asyncio.sleep(QUIET_SECONDS)

    async def turn(self) -> None:
        before, reply = self._written(), self.workload.line()
        self.llm.script(reply)
        said = await self.seat.say(self.workload.line())
        await self.seat.sees(reply[-40:])
        await asyncio.sleep(QUIET_SECONDS)
        self.seconds.append(self.llm.requests[-1].arrived - said.history[0][0])
        self.written.append(self._written() - before)

    def row(self) -> str:
        size, prompt = SIZES[self.name], len(self.llm.requests[-1].prompt)
        ms, kilobytes = 1000 * median(self.seconds[WARM_UP:]), median(self.written[WARM_UP:]) / 1000
        figures = f"{ms:.0f} ms | {kilobytes:.0f} kB | {self.bot.usage()[0]:.0f} MiB"
        return f"| {self.name} | {size.messages:,} | {size.entries:,} | {prompt:,} | {figures} |"

    def _written(self) -> int:
        return int(Path(f"/proc/{self.bot.child.pid}/io").read_text().partition("\nwrite_bytes:")[2].split()[0])


async def measure(names: list[str]) -> None:
    stories = [*map(Story, names)]
    async with AsyncExitStack() as stack:
        for story in stories:
            await story.open(stack)
        for _ in range(WARM_UP + TURNS):
            for story in stories:
                await story.turn()
        print("| Story | Messages | Lore entries | Prompt, characters | To the request | Written | Resident |")
        print("|---|--:|--:|--:|--:|--:|--:|", *(story.row() for story in stories), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stories", nargs="*", choices=[*SIZES, []], metavar="STORY")
    asyncio.run(measure(parser.parse_args().stories or [*SIZES]))
