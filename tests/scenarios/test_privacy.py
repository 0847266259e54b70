"""/privacy through the platforms, and removal from a server or group."""

import os
import time

import pytest
from sqlalchemy import update

from innkeep.adapters.room import DeliveryError
from innkeep.bot.inn import open_inn
from innkeep.bot.privacy import destinations
from innkeep.core.privacy import exporting, stories
from innkeep.core.store.tables.control import Spending
from innkeep.core.store.tables.privacy import Erasure
from innkeep.errors import StorageError
from innkeep.periods import DAY
from tests.databases import postgres_only
from tests.documents import unzipped
from tests.rig import Reply
from tests.samples import card
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.senses import set_up

SECRET = "my brother hid the silver under the old mill"


async def erase(table, by):
    question = await table.command("privacy delete", by=by)
    return await table.click(question, "Erase for good", by=by)


@on("discord-dm", "telegram-dm", "terminal")
async def test_someone_fetches_their_data_erases_it_and_can_begin_again(table):
    await table.start()
    await table.exchange(SECRET, "Did he?")
    assert "for each reply: the bot's own machine" in (await table.command("privacy show")).text
    assert SECRET.encode() in unzipped((await table.command("privacy export")).files[0].data)["own/messages-1.jsonl"]

    question = await table.command("privacy delete")
    assert "up to 8 days" in question.text and ("You are an owner" in question.text) == (table.platform == "terminal")
    await table.click(question, "Cancel")
    assert SECRET in await table.stored()

    assert "Your data is erased" in (await erase(table, table.host)).text
    assert not table.on_disk(SECRET) and not table.on_disk("Mira keeps")
    await table.start()
    await table.exchange("Hello again", "Have we met?")
    assert await table.stored() == ["Welcome in", "Hello again", "Have we met?"]


@on(*SHARED)
async def test_a_blocked_player_leaves_a_shared_story_in_the_middle_of_a_reply(table):
    await table.start()
    await table.exchange("Good evening", "Evening.", by=table.friend)
    await table.exchange(SECRET, f'"{SECRET.capitalize()}?" She frowns.')
    table.llm.script(Reply("I will tell the whole town that it is so", stall_after=4))
    await table.say("Keep it quiet", wait=False)
    await table.until(lambda: any("I will" in text for text in table.previews()))
    await table.command(
        "access block", who=table.player if table.platform == "discord" else table.player.id, wait=False
    )

    assert "Your data is erased" in (await erase_without_waiting(table)).text
    assert not table.on_disk("silver") and not table.on_disk("Keep it quiet")
    assert (await table.stored())[:4] == ["Welcome in", "Good evening", "Evening.", '"[…]?" She frowns.']

    question = await table.command("privacy delete", by=table.player)
    assert "ancelled" in (await table.click(question, "Cancel", by=table.player)).text
    await table.say("Am I back?")
    await table.exchange("Where were we?", "At the door.", by=table.friend)
    assert "Good evening" in table.prompt and "Am I back" not in table.prompt and "Ann" not in table.prompt
    assert table.story[-1] == "At the door."


async def erase_without_waiting(table):
    question = await table.command("privacy delete", by=table.player, wait=False)
    return await table.click(question, "Erase for good", by=table.player)


@on("telegram-group")
async def test_where_answers_are_public_nothing_is_exported_and_a_button_is_its_askers_alone(table):
    table.group.members[table.fake.bot], table.fake.privacy_mode = "member", False
    await table.start()
    await table.exchange("Good evening", "Evening.", by=table.friend)
    refusal = await table.command("privacy export", by=table.friend)
    assert "private chat" in refusal.text and not refusal.files
    question = await table.command("privacy delete", by=table.player)
    assert "someone else's" in (await table.click(question, "Erase for good", by=table.friend)).text
    assert "Good evening" in await table.stored()


async def days_pass(table, days):
    async with table.inn.db.write() as session:
        await session.execute(update(Erasure).values(since=Erasure.since - days * DAY))
    await table.inn.privacy.do_round()


async def set_presence(table, present):
    """While the bot is down, so that no event tells it."""
    await table.close()
    if table.platform == "telegram":
        table.group.members[table.fake.bot] = "administrator" if present else "left"
    elif present:
        table.fake.guilds[table.guild.id] = table.guild
    else:
        del table.fake.guilds[table.guild.id]
    await table.open()
    await table.inn.privacy.do_round()


@on(*SHARED)
async def test_a_space_is_erased_a_month_after_the_bot_is_removed_unless_it_returns(table):
    await table.start()
    await table.exchange(SECRET, "Did he?")
    await table.command("persona new", name="Wren the Bold", by=table.player)
    await set_presence(table, False)
    await days_pass(table, 29)
    await set_presence(table, True)
    await set_presence(table, False)
    await days_pass(table, 29)
    assert table.on_disk(SECRET)

    table.fake.fail_next(1, 400, "guilds" if table.platform == "discord" else "getChatMember")
    await days_pass(table, 2)
    assert table.on_disk(SECRET), "The platform gave no plain answer"

    await days_pass(table, 0)
    assert not table.on_disk(SECRET) and not table.on_disk("Mira keeps") and table.on_disk("Wren the Bold")
    await days_pass(table, 0)
    assert [row["errand"] for row in table.databases.rows(table.folder / "data")["erasures"]] == ["spending"]


@on("discord-channel")
@pytest.mark.parametrize("outage", [True, False])
async def test_a_servers_outage_is_no_removal(table, outage):
    await table.start()
    await table.tidied()
    del table.fake.guilds[table.guild.id]
    gone = {"id": str(table.guild.id)} | ({"unavailable": True} if outage else {})
    table.fake.gateway.dispatch("GUILD_DELETE", gone, table.guild)
    table.room = table.fake.dm(table.owner)
    await table.command("help")  # The gateway keeps its events in order.
    await table.inn.privacy.do_round()
    rows = table.databases.rows(table.folder / "data")["erasures"]
    assert [time.time() - row["since"] < DAY for row in rows] == ([] if outage else [True])


@on("terminal")
async def test_it_names_every_host_that_the_chats_switches_lead_to_and_no_more_of_it(table, monkeypatch):
    monkeypatch.setattr(destinations, "LOOPBACK", ["127.0.0.1"])  # The same fake, by another name, is then elsewhere.
    local, port = table.settings["connections"]["default"], table.llm.url.rpartition(":")[2]
    elsewhere = {"url": f"http://ann:hunter2@localhost:{port}/hidden-path?token=hidden", "key": "hidden-key"}
    await set_up(
        table,
        connections={"default": local | {"fallback": "spare"}, "spare": elsewhere},
        translation={"service": "libretranslate", **elsewhere},
    )
    await table.start(card(first_mes=""))
    shown = (await table.command("privacy show")).text
    assert "for each reply: the bot's own machine, localhost" in shown
    assert "for memory" in shown and "for translation" not in shown and "for agents" not in shown

    await table.command("memory off")
    await table.command("translate on", language="ru")
    shown = (await table.command("privacy show")).text
    assert "for translation: localhost" in shown and "for memory" not in shown
    assert not any(part in shown for part in ("hidden", "hunter2", port))


@on("discord-dm")
async def test_a_large_export_comes_in_files_that_the_platform_takes(table, monkeypatch):
    monkeypatch.setattr(exporting, "PART_BYTES", 20_000)
    await table.start(card(description=(noise := os.urandom(25_000).hex())))
    await table.command("privacy export")
    files = [file for message in table.interaction.messages for file in message.files]
    pieces = {name: data for file in files for name, data in unzipped(file.data).items()}
    assert len(files) > 2 and max(len(file.data) for file in files) < 21_000
    assert noise.encode() in b"".join(data for name, data in sorted(pieces.items()) if "own/documents" in name)


@on("discord-channel")
async def test_an_interrupted_erasure_is_finished_and_the_days_spending_goes_when_the_day_does(table, monkeypatch):
    async def full(_):
        raise StorageError("storage-full")

    await table.start()
    await table.exchange(SECRET, f"So {SECRET}.")
    with monkeypatch.context() as patch:
        patch.setattr(stories.Withdrawal, "_move_head", full)
        assert "erased" not in (await erase(table, table.player)).text
    await table.restart()
    await table.inn.privacy.do_round()

    def naming_her():
        rows = table.databases.rows(table.folder / "data")
        return {name for name in rows if str(table.player.id) in repr(rows[name])}

    assert not table.on_disk("silver") and naming_her() == {"spending", "erasures"}
    async with table.inn.db.write() as session:
        await session.execute(update(Spending).values(day=Spending.day - 1))
    await days_pass(table, 1)
    assert naming_her() == set()


@postgres_only
@on("discord-channel")
async def test_the_process_that_wrote_the_reply_forgets_its_prompt_when_another_one_erases(table):
    await table.start()
    await table.exchange(SECRET, "Did he?")

    async def shows_it():
        return SECRET.encode() in b"".join(file.data for file in (await table.command("prompt")).files)

    assert await shows_it()
    async with open_inn(table.inn.config) as other:
        await other.privacy.erase([f"discord:{table.player.id}"])
    assert not await shows_it()


@on("terminal")
async def test_an_export_that_breaks_off_counts_once_a_part_has_arrived(table, monkeypatch):
    async def breaking_off(*_):
        yield b"The first part", False
        raise DeliveryError("platform-failed", reason="blocked")

    monkeypatch.setattr("innkeep.bot.commands.privacy.export", breaking_off)
    answers = [await table.command("privacy export") for _ in range(4)]
    assert "in an hour" in answers[-1].text


@on("terminal")
async def test_exports_are_limited_to_a_few_an_hour(table):
    answers = [await table.command("privacy export") for _ in range(4)]
    assert [bool(each.files) for each in answers] == [True, True, True, False] and "in an hour" in answers[-1].text
