"""Reloading, the endpoints, structured logs and `innkeep doctor`."""

import json
import signal
import socket

import httpx
from prometheus_client.parser import text_string_to_metric_families

from innkeep.adapters.discord.api import PERMISSIONS
from tests.ports import reserved_port
from tests.process.conftest import linux_only, run
from tests.process.seats import PATIENCE, Seat
from tests.rig import FakeDiscord, FakeLLM, FakeTelegram, Reply, innkeep

TALE = " ".join(f"tale{number}" for number in range(60))


@linux_only
async def test_a_reload_drops_no_stream_and_the_endpoints_and_log_tell_no_secret(llm, tmp_path):
    async with FakeDiscord() as fake, FakeLLM() as second, httpx.AsyncClient(trust_env=False, timeout=PATIENCE) as web:
        ann, ben, port = fake.user("Ann"), fake.user("Ben"), reserved_port()
        watched = f'[monitoring]\nport = {port}\nlog_format = "json"\nlog_level = "debug"\n'
        settings = {"owners": [f"discord:{ann.id}"], "discord": fake}

        async def command(user, name, **options):
            sent = await fake.slash(user, fake.dm(user), name, **options)
            return await fake.wait_for(lambda: sent.text, PATIENCE)

        async with innkeep(tmp_path, llm, extra=watched, **settings) as bot:
            await fake.wait_for(lambda: "Connected to" in bot.log.read_text(), PATIENCE)
            seat = Seat(fake, ann, fake.dm(ann))
            await seat.start()
            assert "no access" in await command(ben, "card list")

            llm.script(Reply(TALE, stall_after=30, until=lambda: "Now in force" in bot.log.read_text()))
            await seat.say("A tale, please")
            await fake.wait_for(lambda: llm.requests, PATIENCE)
            moved = watched + '[connections.default]\nkey = "canary-key"'
            innkeep(tmp_path, second, players=[f"discord:{ben.id}"], extra=moved, **settings)  # Rewrites the file.
            bot.child.send_signal(signal.SIGHUP)
            await fake.wait_for(lambda: "Now in force: connections, access" in bot.log.read_text(), PATIENCE)
            await seat.sees(TALE)
            assert "Odile" in await command(ben, "card list")

            config = tmp_path / "innkeep.toml"
            config.write_text(config.read_text().replace("log_level", "log_levle"))
            assert "did you mean log" in await command(ann, "admin reload")
            config.write_text(config.read_text().replace("log_levle", "log_level").replace(fake.token, "another"))
            assert "after a restart: discord" in await command(ann, "admin reload")
            await seat.say("More")
            await seat.sees("Reply number 1")
            assert second.requests[0].headers["Authorization"] == "Bearer canary-key" and len(llm.requests) == 1

            await command(ann, "usage")
            health = await web.get(f"http://127.0.0.1:{port}/health")
            metrics = (await web.get(f"http://127.0.0.1:{port}/metrics")).text
            assert (health.status_code, health.json()) == (200, {"database": True, "discord": True})

        samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
        figures = {(sample.name, sample.labels.get("kind")): sample.value for sample in samples}
        assert (
            figures["innkeep_tokens_total", "reply"] == 63 and figures["innkeep_first_token_seconds_count", None] == 2
        )
        lines = [json.loads(line) for line in bot.log.read_text().splitlines()]
        assert [line["reply_tokens"] for line in lines if line["message"] == "Model call"] == [60, 3]
        assert not [word for word in ("tale", "canary", fake.token) if word in bot.log.read_text() + metrics]


async def test_a_port_that_is_taken_is_one_sentence(llm, tmp_path):
    async with FakeDiscord() as fake:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            bot = innkeep(
                tmp_path, llm, fake, owners=["discord:1"], extra=f"monitoring.port = {taken.getsockname()[1]}"
            )
            status, output = await run(tmp_path, command=bot.argv)
    assert status == 1 and "change monitoring.port" in output and "Traceback" not in output


async def test_the_doctor_passes_a_sound_install_and_names_each_fault_of_another(llm, tmp_path):
    async with FakeDiscord() as discord, FakeTelegram() as telegram:
        guild = discord.guild("Inn", discord.user("Owner"), PERMISSIONS.value)
        group = telegram.group("Inn", telegram.user("Owner"))
        required = [f"discord:guild:{guild.id}", f"telegram:chat:{group.id}"]
        innkeep(tmp_path, llm, discord, telegram, owners=["discord:1"], extra=f"access.require = {required}")
        status, output = await run(tmp_path, "doctor")
        assert status == 0 and "all its permissions in one server" in output and "with rig-model" in output, output
        assert not (tmp_path / "data" / "innkeep.db").exists()

        discord.guild("Bare", discord.user("Other"), 0)
        group.members[telegram.bot], llm.key = "member", "right"
        required[0] += ":role:5"
        innkeep(tmp_path, llm, discord, telegram, extra=f"access.require = {required}")
        status, output = await run(tmp_path, "doctor")
        assert status == 1 and "Faults to mend: 3" in output, output
        for finding in ("In Bare the bot lacks", "manage webhooks", ":role:5", "is no admin of", "API key", "no owner"):
            assert finding in output
        assert discord.token not in output and telegram.token not in output

        discord.gateway.privileged = 0
        innkeep(tmp_path, llm, discord)
        assert "switch on Message Content Intent" in (await run(tmp_path, "doctor"))[1]
