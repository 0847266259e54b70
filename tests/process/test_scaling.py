"""Two processes on one PostgreSQL: a Discord shard each, and Telegram behind a load balancer."""

import asyncio
import itertools
import signal
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from innkeep.adapters.telegram.webhook import SECRET_HEADER
from tests.databases import postgres_only, sql
from tests.ports import reserved_port
from tests.process.conftest import linux_only
from tests.process.seats import PATIENCE, Seat
from tests.rig import FakeDiscord, FakeTelegram, File, Reply, innkeep
from tests.samples import GREETING, card, png

pytestmark = [postgres_only, linux_only]


@asynccontextmanager
async def balancer(ports):
    """Each update goes to the next process, or to the other if that one is down."""
    turns = itertools.cycle(ports)

    async def forward(request):
        headers, body = {SECRET_HEADER: request.headers[SECRET_HEADER]}, await request.read()
        for _ in ports:
            with suppress(aiohttp.ClientError):
                async with aiohttp.request(
                    "POST", f"http://127.0.0.1:{next(turns)}/", data=body, headers=headers
                ) as done:
                    return web.Response(status=done.status)
        return web.Response(status=502)

    async with RawTestServer(forward) as server:
        yield str(server.make_url("/telegram"))


@pytest.fixture
async def pair(llm, tmp_path, databases):
    async with AsyncExitStack() as stack:
        discord, telegram = [await stack.enter_async_context(each) for each in (FakeDiscord(shards=2), FakeTelegram())]
        owner, people = discord.user("Owner"), [telegram.user(f"Guest{number}") for number in range(6)]
        halls = [discord.channel(discord.guild("Inn", owner, shard=shard), "hall") for shard in (0, 1)]
        ports, bots = [reserved_port(), reserved_port()], []
        url = await stack.enter_async_context(balancer(ports))
        for shard, port in enumerate(ports):
            (folder := tmp_path / str(shard)).mkdir()
            extra = f"discord = {{shard_count = 2, shards = [{shard}]}}\n"
            extra += f'telegram = {{webhook_url = "{url}", listen_port = {port}}}'
            extra += "\nconnections.default = {concurrency = 16, stall_seconds = 600}"
            players = [f"telegram:{each.id}" for each in people]
            bot = innkeep(folder, llm, discord, telegram, [f"discord:{owner.id}"], players, extra)
            bots.append(await stack.enter_async_context(bot))
        await discord.wait_ready(PATIENCE)
        for port in ports:
            await asyncio.wait_for(refuses_strangers(port), PATIENCE)
        yield SimpleNamespace(
            bots=bots,
            url=databases.url(tmp_path / "data"),
            halls=[Seat(discord, owner, hall) for hall in halls],
            guests=[Seat(telegram, each, telegram.dm(each)) for each in people],
        )
        discord.assert_clean()
        # Telegram's limit for one chat is kept by each process apart, and a 429 only makes it wait.
        assert {each.rule for each in telegram.violations} <= {"rate_limit"}
    assert not [line for bot in bots for line in bot.log.read_text().splitlines() if " ERROR " in line]


async def refuses_strangers(port):
    while True:
        with suppress(aiohttp.ClientError):
            async with aiohttp.request(
                "POST", f"http://127.0.0.1:{port}/", json={}, headers={SECRET_HEADER: "guess"}
            ) as answer:
                assert answer.status == 403
                return
        await asyncio.sleep(0.1)


async def test_whichever_process_hears_it_a_chat_is_played_as_by_one(pair, llm):
    seat = pair.guests[0]
    await seat.start()

    for text in ("First", "Second"):  # So that each process is once the one without the lease.
        llm.script(Reply(f"{text} tale, never to end", stall_after=2))
        await seat.say(text)
        await seat.glimpses(f"{text} tale")
        await seat.command("undo", "being written")
        await seat.command("undo", "being written")
        await seat.fake.slash(seat.user, seat.room, "stop")
        await seat.sees(f"{text} tale")
        await seat.command("persona list")

    llm.script("A swipe", "Another swipe")
    for reply in ("A swipe", "Another swipe"):
        await seat.fake.slash(seat.user, seat.room, "swipe")
        await seat.sees(reply)
    assert await seat.stored() == [GREETING, "First", "First tale,", "Second", "Another swipe"]

    # A form's answers, and a button whose file waits in the other's memory.
    await seat.command("persona new")
    for text, expected in (("Wanda", "/skip"), ("A tall smith", "Wanda")):
        await seat.fake.wait_reply(seat.room, expected, after=await seat.say(text), timeout=PATIENCE)
    asked = await seat.command("card avatar", file=File("face.png", png()))
    await seat.fake.click(seat.user, asked, "Mira")
    await seat.fake.wait_for(lambda: any("Mira" in each.text for each in [asked, *seat.room.replies(asked)]), PATIENCE)
    assert await sql(pair.url, "SELECT 1 FROM documents WHERE name = 'Mira' AND avatar IS NOT NULL")

    llm.script(Reply("Cut off by the end", stall_after=2))
    await seat.say("Third")
    await seat.glimpses("Cut off")
    assert "A tall smith" in llm.requests[-1].prompt
    await seat.command("chat end", "ended")


async def test_killing_one_loses_nothing_and_answers_nothing_twice(pair, llm):
    seats, url = [*pair.guests, *pair.halls], pair.url
    await asyncio.gather(*(seat.command("card import", "Mira", file=card()) for seat in seats))
    for seat in seats:  # One by one, so that the processes get Telegram's chats in turn.
        await seat.command("chat start", card="Mira")
        await seat.sees(GREETING)

    # Every chat is in the middle of a reply, with another message waiting, when one process dies.
    llm.responder = lambda _: Reply("Half of a tale and the rest", stall_after=4)
    for seat in seats:
        await seat.say("A tale, please")
    await asyncio.gather(*(seat.glimpses("Half") for seat in seats))
    llm.responder = lambda _: Reply("Still here")
    for seat in seats:
        await seat.say("Are you there?")
    while len(await sql(url, "SELECT 1 FROM messages WHERE text IN ('Half of a tale', 'Are you there?')")) < 2 * len(
        seats
    ):
        await asyncio.sleep(0.1)
    holders = dict(await sql(url, "SELECT room, holder FROM leases JOIN chats ON id = chat_id"))
    doomed = holders[f"discord:{pair.halls[1].room.guild.id}:{pair.halls[1].room.id}"]
    orphans = [seat for seat in pair.guests if holders[f"telegram:{seat.room.id}:0"] == doomed]
    assert len(orphans) == len(pair.guests) / 2
    await pair.bots[1].stop(signal.SIGKILL)

    # The other takes over the dead one's Telegram chats, and leaves its own replies alone.
    await asyncio.gather(*(seat.sees("Still here") for seat in orphans))
    assert len(llm.requests) == len(seats) + len(orphans)
    pair.bots[1].start()
    await pair.halls[1].sees("Still here")
    for seat in set(seats) - {*orphans, pair.halls[1]}:
        await seat.fake.slash(seat.user, seat.room, "stop")

    for seat in seats:
        await seat.sees("Still here")
        assert await seat.stored() == [GREETING, "A tale, please", "Half of a tale", "Are you there?", "Still here"]
        assert sum("Still here" in text for text in seat.shown()) == 1
    assert len(llm.requests) == 2 * len(seats)
