"""Backups, outages and stopping, with the real process."""

import asyncio
import re
import socket
from contextlib import asynccontextmanager

import pytest

from tests.databases import SERVER, cut_off, postgres_only
from tests.process.conftest import linux_only, run
from tests.process.seats import PATIENCE, Seat
from tests.process.test_chat import configure
from tests.rig import FakeDiscord, FakeTelegram, Reply, innkeep
from tests.samples import GREETING

LONG = " ".join(f"word{number}" for number in range(40))


@asynccontextmanager
async def playing(llm, folder, *makes, extra=""):
    async with FakeDiscord() as discord, FakeTelegram() as telegram:
        fakes = {name: fake for name, fake in (("discord", discord), ("telegram", telegram)) if type(fake) in makes}
        seats = {name: Seat(fake, user, fake.dm(user)) for name, fake in fakes.items() for user in [fake.user("Ann")]}
        players = [f"{name}:{seat.user.id}" for name, seat in seats.items()]
        async with innkeep(folder, llm, **fakes, players=players, extra=extra) as bot:
            await asyncio.gather(*(fake.wait_ready(PATIENCE) for fake in fakes.values()))
            await asyncio.gather(*(seat.start() for seat in seats.values()))
            yield bot, *seats.values()
        for fake in fakes.values():
            fake.assert_clean()


@asynccontextmanager
async def full_disk(bot):
    """The system refuses to let the process write to any file."""
    import resource

    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@linux_only
async def test_a_full_disk_or_an_absent_database_gives_a_notice_and_loses_nothing(llm, tmp_path, databases):
    async with playing(llm, tmp_path, FakeDiscord, FakeTelegram) as (bot, *seats):
        notice = "cannot reach its database" if SERVER else "disk is full"

        def outage():
            return cut_off(databases.url(tmp_path / "data")) if SERVER else full_disk(bot)

        llm.responder = lambda _: Reply("Heard you")
        async with outage():
            await seats[0].command("chat list", notice)
            for seat in seats:
                await seat.say("One")
                await seat.sees("⚠️ The bot")
        for seat in seats:
            await seat.sees("Heard you")
            assert await seat.stored() == [GREETING, "One", "Heard you"]
            await seat.fake.wait_for(lambda seat=seat: "⚠️ The bot" not in str(seat.shown()[2:]), PATIENCE)

        # It fails in the middle of a reply, too.
        seat, llm.tokens_per_second, out = seats[0], 10, asyncio.Event()
        llm.responder = lambda _: Reply(LONG, stall_after=39, until=out.is_set)
        await seat.say("Two")
        await seat.glimpses("word0")
        async with outage():
            out.set()
            await seat.sees("⚠️ The bot")
            await seat.fake.wait_reply(seat.room, "⚠️ The bot", after=await seat.say("Three"), timeout=PATIENCE)
            await seat.say("Four")  # Behind one that is waiting, whether or not the outage has ended when it is heard.
            llm.responder = lambda _: Reply("Both of those")
        await llm.wait_for(lambda: "Four" in llm.requests[-1].prompt, PATIENCE)
        await seat.sees("Both of those")
        story = await seat.stored()
        assert story[3:5] == ["Two", LONG] and [each for each in story[5:] if each != "Both of those"] == [
            "Three",
            "Four",
        ]
        assert sum("word0" in text for text in seat.shown()) == 1


@linux_only
async def test_sigterm_lets_a_reply_finish_but_not_for_ever(llm, tmp_path):
    async with playing(llm, tmp_path, FakeDiscord, extra="grace_seconds = 60") as (bot, seat):
        llm.tokens_per_second = 10
        llm.script(LONG, "Morning", Reply("Never to end", stall_after=2))
        await seat.say("A tale, please")
        await seat.glimpses("word0")
        stopping = asyncio.create_task(bot.stop(timeout=PATIENCE))
        await seat.glimpses("word15")
        await seat.say("Still there?")
        assert await stopping == 0 and LONG in seat.shown()[-1] and len(llm.requests) == 1

        bot.env["INNKEEP_GRACE_SECONDS"] = "0.5"
        bot.start()
        await seat.sees("Morning")
        await seat.say("Another")
        await seat.glimpses("Never to")
        assert await bot.stop(timeout=PATIENCE) == 0


@linux_only
async def test_beside_a_running_bot_a_backup_and_a_chat_work_and_a_restore_does_not(llm, tmp_path):
    async with playing(llm, tmp_path, FakeDiscord) as (bot, seat):
        llm.script("Before", "In the terminal", "After", "Restored")
        await seat.say("One")
        await seat.sees("Before")
        status, output = await run(tmp_path, "backup")
        backup = re.fullmatch(r"Backed up to (.*)\.\n", output)[1]
        assert "exists already" in (await run(tmp_path, "backup", backup))[1]
        assert "In the terminal" in (await run(tmp_path, "chat", typed="Hello\n"))[1]
        await seat.say("Two")
        await seat.sees("After")

        status, output = await run(tmp_path, "restore", backup)
        assert status == 1 and "still running" in output
        if not SERVER:
            status, output = await run(tmp_path, "run")
            assert status == 1 and output.startswith("Another `innkeep run`")

        await bot.stop()
        status, output = await run(tmp_path, "restore", backup)
        assert status == 0 and "before-restore" in output
        await seat.say("Three")  # This is caught up on, and what was said before the restore is not.
        bot.start()
        await seat.sees("Restored")
        assert await seat.stored() == [GREETING, "One", "Before", "Three", "Restored"]


@postgres_only
async def test_an_install_moves_to_postgresql(llm, tmp_path, databases, monkeypatch):
    configure(tmp_path, llm.api_url)
    llm.script("On SQLite", "On PostgreSQL")
    monkeypatch.delenv("INNKEEP_DATABASE")
    await run(tmp_path, "chat", typed="Hello\n")

    monkeypatch.setenv("INNKEEP_DATABASE", databases.url(tmp_path / "new", empty=True))
    assert "innkeep to-postgres" in (await run(tmp_path, "chat"))[1]
    assert (await run(tmp_path, "to-postgres"))[0] == 0
    assert (
        "On PostgreSQL" in (await run(tmp_path, "chat", typed="Again\n"))[1] and "On SQLite" in llm.requests[-1].prompt
    )


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql://ann:hush@127.0.0.1/inn", "must look like"),
        ("postgresql://ann:hush@127.0.0.1:{}/inn", "cannot be reached"),
    ],
)
async def test_a_wrong_database_setting_gets_one_sentence(tmp_path, monkeypatch, url, advice):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("INNKEEP_DATABASE", url.format(deaf.getsockname()[1]))
        status, output = await run(tmp_path, "backup")
    assert status == 1 and advice in output and "hush" not in output and len(output.splitlines()) == 1
