"""Starting, ending and resuming chats, and keeping rooms apart."""

from tests.samples import GREETING, card
from tests.scenarios.conftest import SHARED, on


async def test_an_ended_chat_is_kept_and_can_be_resumed(table):
    await table.start()
    await table.exchange("I order cider", "She pours")
    await table.command("chat end")
    assert "no chat here" in (await table.command("swipe")).text

    await table.start(card("Tobin", first_mes="Ahoy"), "Tobin")
    listed = await table.command("chat list")
    assert "Mira" in listed.text and "Tobin" in listed.text
    await table.click(listed, "Resume #1 Mira")
    assert table.story[-1] == "She pours"

    await table.exchange("Thanks", "She smiles")
    assert "I order cider" in table.prompt and "Ahoy" not in table.prompt


async def test_an_export_has_every_swipe_and_marks_the_one_shown(table):
    await table.start()
    await table.exchange("Привет", "One")
    table.llm.script("Two")
    await table.command("swipe")
    await table.press("◀️")

    greeting, said, reply = await table.export()
    assert (greeting["mes"], said["mes"], said["is_user"]) == (GREETING, "Привет", True)
    assert (reply["mes"], reply["swipes"], reply["swipe_id"]) == ("One", ["One", "Two"], 0)


@on("discord-thread", "telegram-topic")
async def test_each_room_has_its_own_chat(table):
    await table.start()
    await table.exchange("A cellar secret", "Hush")
    table.room = table.another_room()
    await table.say("Is anyone here?")
    assert len(table.llm.requests) == 1

    await table.command("chat start", card="Mira")
    await table.exchange("Hello", "Evening")
    assert "cellar secret" not in table.prompt


@on(*SHARED)
async def test_another_space_sees_nothing_of_this_one(table):
    await table.start(card("Secretia"), "Secretia")
    table.room = table.another_space()

    assert "Secretia" not in (await table.command("card list")).text
    assert "no card" in (await table.command("chat start", card="#3")).text
    assert "no chat" in (await table.command("chat resume", chat="#1")).text
    assert table.story == []


@on("telegram-dm", "terminal")
async def test_a_command_typed_bare_offers_what_it_needs(table):
    group = await table.command("chat")
    cards = await table.click(group, "start")
    await table.click(cards, "Odile")
    assert "Odile" in table.story[0]

    await table.command("persona new")
    assert "Ash" in (await table.fill("Ash", "/skip")).text
    assert "no command /dance" in (await table.command("dance")).text
