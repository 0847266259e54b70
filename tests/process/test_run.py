import asyncio
import json
import re
import signal

import pytest

from tests.process.conftest import linux_only, run
from tests.process.seats import Seat
from tests.rig import FakeDiscord, FakeTelegram, Reply, innkeep
from tests.samples import GREETING

PATIENCE = 90


@linux_only
async def test_one_process_serves_both_platforms_and_a_kill_loses_nothing(llm, tmp_path):
    async with FakeDiscord() as discord, FakeTelegram() as telegram:
        seats = [(fake, user, fake.dm(user)) for fake in (discord, telegram) for user in [fake.user("Ann")]]
        players = [f"discord:{seats[0][1].id}", f"telegram:{seats[1][1].id}"]
        llm.responder = lambda _: Reply("Half of a tale and the rest", stall_after=4)

        async def both_ready():
            await asyncio.gather(discord.wait_ready(PATIENCE), telegram.wait_ready(PATIENCE))

        async with innkeep(tmp_path, llm, discord, telegram, players=players) as bot:
            await both_ready()
            said = {}
            for fake, user, room in seats:
                await Seat(fake, user, room).start()
                said[fake] = await fake.say(user, room, "A tale, please")
                await fake.wait_for(
                    lambda room=room: room.drafts or "Half of a tale" in room.replies()[-1].text, PATIENCE
                )
            await asyncio.sleep(1.5)  # A stream is saved at least once a second.
            await bot.restart(signal.SIGKILL)
            await both_ready()

            for fake, user, room in seats:
                await fake.redeliver(said[fake])
                assert "Half of a tale" in (await fake.wait_reply(room, "cut short", timeout=PATIENCE)).text
                sent = await fake.slash(user, room, "chat export")
                (file,) = await fake.wait_for(
                    lambda room=room, sent=sent: [
                        f for m in getattr(sent, "messages", room.replies()) for f in m.files
                    ],
                    PATIENCE,
                )
                texts = [json.loads(line)["mes"] for line in file.data.splitlines()[1:]]
                assert texts == [GREETING, "A tale, please", "Half of a tale"]
                fake.assert_clean()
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
