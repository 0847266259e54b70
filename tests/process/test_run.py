import asyncio
import re
import signal

import pytest

from tests.process.conftest import linux_only, run
from tests.process.seats import PATIENCE, Seat
from tests.rig import FakeDiscord, FakeTelegram, Reply, innkeep
from tests.samples import GREETING


@linux_only
async def test_one_process_serves_both_platforms_and_a_kill_loses_nothing(llm, tmp_path, databases):
    async with FakeDiscord() as discord, FakeTelegram() as telegram:
        seats = [Seat(fake, user, fake.dm(user)) for fake in (discord, telegram) for user in [fake.user("Ann")]]
        players = [f"discord:{seats[0].user.id}", f"telegram:{seats[1].user.id}"]
        llm.responder = lambda _: Reply("Half of a tale and the rest", stall_after=4)

        async def both_ready():
            await asyncio.gather(discord.wait_ready(PATIENCE), telegram.wait_ready(PATIENCE))

        def saved():
            return [row["text"] for row in databases.rows(tmp_path / "data")["messages"]].count("Half of a tale")

        extra = "connections.default.stall_seconds = 600"
        async with innkeep(tmp_path, llm, discord, telegram, players=players, extra=extra) as bot:
            await both_ready()
            said = {}
            for seat in seats:
                await seat.start()
                said[seat] = await seat.say("A tale, please")
                await seat.glimpses("Half of a tale")
            await llm.wait_for(lambda: saved() == 2, PATIENCE, every=0.2)
            await bot.restart(signal.SIGKILL)
            await both_ready()

            for seat in seats:
                await seat.fake.redeliver(said[seat])
                assert "Half of a tale" in (await seat.sees("cut short")).text
                assert await seat.stored() == [GREETING, "A tale, please", "Half of a tale"]
                seat.fake.assert_clean()
            assert len(llm.requests) == 2 and await bot.stop() == 0

        log = bot.log.read_text()
        assert re.search(r"/claim [A-Z0-9]{12}", log)
        assert not [secret for secret in ("tale", discord.token, telegram.token) if secret in log]


@pytest.mark.parametrize(
    ("make", "fault", "advice"),
    [
        (FakeDiscord, "token", "Reset Token"),
        (FakeDiscord, "intent", "Message Content Intent"),
        (FakeTelegram, "token", "@BotFather"),
    ],
)
async def test_what_the_operator_must_fix_is_one_sentence(llm, tmp_path, make, fault, advice):
    async with make() as fake:
        platform = make.__name__.removeprefix("Fake").lower()
        bot = innkeep(tmp_path, llm, owners=[f"{platform}:1"], **{platform: fake})
        if fault == "token":
            fake.token += "x"
        else:
            fake.gateway.privileged = 0
        status, output = await run(tmp_path, command=bot.argv)
    assert status == 1 and advice in output and len(output.strip().splitlines()) == 1


@linux_only
async def test_a_refused_model_key_is_told_and_the_bot_stays_up(llm, tmp_path):
    llm.key = "right"
    async with FakeDiscord() as fake, innkeep(tmp_path, llm, fake, extra='[connections.default]\nkey = "wrong"') as bot:
        await fake.wait_ready(PATIENCE)
        await fake.wait_for(lambda: "copy it again into connections.default.key" in bot.log.read_text(), PATIENCE)
        assert bot.child.poll() is None
