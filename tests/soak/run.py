"""Play under faults for a set time, let things calm down, and judge. The seed fixes the dice, but not the timing."""

import asyncio
import signal
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from random import Random
from statistics import median

from innkeep.core.store.database import connect
from tests.process.seats import has_button
from tests.rig.base import now
from tests.soak.house import PATIENCE, House
from tests.soak.oracle import UNAVOIDABLE, judge

SAMPLES = 40
MOST_GROWTH = 1.03
MOST_OVERTIME = 0.4  # Of the planned time, for waiting until a slow machine has started the bot again.


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    chats: int = 100
    seconds: int = 1200
    kills: int = 50
    messages: int = 1200
    upsets: int = 200  # Dropped gateways, redelivered events and deleted webhooks.
    failing_calls: float = 0.03
    failing_replies: float = 0.15
    processes: int = 1  # More need PostgreSQL.


class Soak:
    def __init__(self, plan, house):
        self.plan, self.house = plan, house
        self.done, self.kills, self.memory, self.exits = Counter(), [], [], []
        self._cpu, self._pressed = 0.0, {}
        self._overtime, self._killed_at_byte = 0.0, {}

    async def play(self):
        plan, house = self.plan, self.house
        self._fail(plan.failing_calls, plan.failing_replies)
        self._cpu, began = -self._usage(1), now()
        async with asyncio.TaskGroup() as group:
            for act, count in (
                (self._say, plan.messages),
                (self._upset, plan.upsets),
                (self._kill, plan.kills),
                (self._weigh, SAMPLES),
            ):
                group.create_task(self._repeat(act, count))
        self._cpu = (self._cpu + self._usage(1)) / (now() - began)
        self.done["seconds"] = round(now() - began)
        self._fail(0, 0)
        self.exits += [bot.child.poll() for bot in house.bots if bot.child.poll() is not None]

    async def calm_down(self, db):
        """Nobody writes any more, but whoever is offered Retry presses it. All must be well twice in a row."""
        deadline, was_well = now() + PATIENCE, False
        while now() < deadline:
            verdict = await judge(db, self.house.tables, self.kills)
            if was_well and not verdict.faults:
                break
            was_well = not verdict.faults
            await asyncio.gather(asyncio.sleep(3), *map(self._retry, verdict.unanswered))
        return verdict

    def report(self, verdict):
        house, faults = self.house, verdict.faults
        fakes = {"discord": house.discord, "telegram": house.telegram, "model": house.model}
        faults += [str(each) for fake in fakes.values() for each in fake.violations if each.rule not in UNAVOIDABLE]
        # discord.py logs every lost connection as an error.
        faults += [line for line in house.logs() if " ERROR " in line and "Attempting a reconnect" not in line]
        faults += [f"the bot exited by itself, with status {status}" for status in self.exits]
        quarter = SAMPLES // 4
        memory = [round(median(self.memory[first : first + quarter]), 1) for first in range(0, SAMPLES, quarter)]
        if not self.kills and memory[-1] > memory[1] * MOST_GROWTH:  # The first quarter fills the caches.
            faults.append(f"memory grows: {memory}")
        return {
            "plan": asdict(self.plan),
            "done": dict(self.done),
            "injected": {name: dict(fake.injected) for name, fake in fakes.items()},
            "refused": Counter(each.rule for fake in fakes.values() for each in fake.violations),
            "outcome": dict(verdict.counts),
            "memory_mib_by_quarter": memory,
            "cores": round(self._cpu, 2),
            "faults": faults,
        }

    def _fail(self, calls, replies):
        self.house.discord.share, self.house.telegram.share, self.house.model.share = calls, calls, replies

    def _usage(self, which):
        return sum(bot.usage()[which] for bot in self.house.bots)

    async def _repeat(self, act, count):
        """Once at a random moment in each of `count` equal spells."""
        dice, began = Random(f"{self.plan.seed} {act.__name__}"), now()
        for number in range(count):
            moment = began + (number + dice.random()) * self.plan.seconds / count
            while (wait := moment + self._overtime - now()) > 0:
                await asyncio.sleep(wait)
            await act(dice)

    async def _say(self, dice):
        table = dice.choice(self.house.tables)
        if table.stranger and dice.random() < 0.1:
            self.done["strangers' messages"] += 1
            await table.fake.say(table.stranger, table.room, "Let me in")
        for _ in range(dice.choice([1] * 9 + [3])):
            self.done["messages"] += 1
            self.done["sent while off Discord"] += table.fake is self.house.discord and not table.fake.gateway.ready
            table.said.append(await table.fake.say(table.player, table.room, f"Line {self.done['messages']}"))

    async def _upset(self, dice):
        discord, table = self.house.discord, dice.choice(self.house.tables)
        (kind,) = dice.choices(["redelivered", "webhooks deleted", "gateways dropped", "sessions lost"], [5, 3, 1, 1])
        if kind == "redelivered" and table.said:
            await table.fake.redeliver(dice.choice(table.said[-3:]))
        elif kind == "webhooks deleted" and discord.webhooks:
            discord.delete_webhook(max(discord.webhooks.values(), key=self._last_use))
        elif kind in ("gateways dropped", "sessions lost") and discord.gateway.ready:
            await discord.gateway.drop(dice.choice([4000, None]), resumable=kind == "gateways dropped")
        else:
            return
        self.done[kind] += 1

    def _last_use(self, webhook):
        """The one used last is the likeliest to be in the middle of a reply."""
        rooms = [room for room in self.house.discord.channels.values() if webhook.channel in (room, room.parent)]
        return max((post.id for room in rooms for post in room.replies()), default=0)

    async def _kill(self, dice):
        bot = dice.choice(self.house.bots)
        hasty, lag = dice.random() < 0.1, dice.uniform(0, 4)
        if not (hasty or self._is_up(bot)):
            await self._wait_for(bot)
            await asyncio.sleep(lag)
        self.done["kills while connected"] += self._is_up(bot)
        self._cpu += bot.usage()[1]
        self.kills.append(now())
        if (status := await bot.stop(signal.SIGKILL)) != -signal.SIGKILL:
            self.exits.append(status)
        self.done["kills"] += 1
        self._killed_at_byte[bot] = bot.log.stat().st_size
        bot.start()

    def _is_up(self, bot):
        return bot.log.read_bytes()[self._killed_at_byte.get(bot, 0) :].count(b"Connected to") >= 2

    async def _wait_for(self, bot):
        """The plan's clock stands still meanwhile. Otherwise, most kills would find the bot loading its modules."""
        while not self._is_up(bot) and self._overtime < self.plan.seconds * MOST_OVERTIME:
            self._overtime += 0.25
            await asyncio.sleep(0.25)

    async def _weigh(self, _):
        self.memory.append(self._usage(0))

    async def _retry(self, table):
        offers = (
            [post for post in table.room.replies(table.said[-1]) if has_button(post, "Retry")] if table.said else []
        )
        if offers and now() > self._pressed.get(table, 0) + 15:
            self._pressed[table] = now()
            self.done["retries pressed"] += 1
            with suppress(ValueError):  # The notice has just been taken down.
                await table.fake.click(table.player, offers[-1], "Retry")


async def soak(plan, folder, database=None):
    """The report. It has no `faults` if all is well."""
    async with House(plan.seed, plan.chats, plan.processes).open(folder, database) as house:
        run = Soak(plan, house)
        await run.play()
        async with connect(folder / "0" / "data", database) as db:
            return run.report(await run.calm_down(db))
