"""Whose documents are on offer where, and where adult cards play."""

from tests.samples import card
from tests.scenarios.conftest import SHARED, on


@on(*SHARED)
async def test_a_persons_own_card_is_theirs_alone_until_they_bring_it_in(table):
    hall, table.room = table.room, table.fake.dm(table.owner)
    await table.command("card import", file=card("Secretia"))
    await table.command("lore new", name="Coast")
    await table.command("lore bind", book="Coast", card="Secretia")
    table.room = hall
    assert "Secretia (yours)" in (await table.command("card list")).text
    assert "Secretia" not in (await table.command("card list", by=table.player)).text

    question = await table.command("chat start", card="Secretia")
    assert table.story == []
    await table.click(question, "Copy it here")
    assert table.story == ["Welcome in"]
    assert "Coast" in (await table.command("card show", card="Secretia", by=table.player)).text


@on("discord-channel")
async def test_a_player_changes_their_own_documents_and_not_the_spaces(table):
    await table.start()
    for name, options in [("card rename", {"name": "Mine"}), ("card delete", {}), ("card edit", {}), ("card copy", {})]:
        assert "game masters" in (await table.command(name, card="Mira", by=table.player, **options)).text
    await table.command("card new", name="Wren", by=table.player)
    assert "now" in (await table.command("card rename", card="Wren", name="Robin", by=table.player)).text
    assert await table.suggestions("card show", card="ob", by=table.player) == ["Robin (yours)"]
    assert await table.suggestions("card show", card="ob") == []


@on("discord-channel")
async def test_a_shared_card_is_read_only_everywhere_and_its_chats_outlive_it(table):
    await table.start()
    await table.command("card share", card="Mira", by=table.player)
    hall, table.room = table.room, table.another_space()
    assert "Mira" not in (await table.command("card list")).text

    rival, table.room = table.room, hall
    await table.command("lore new", name="Coast")
    await table.command("lore add", book="Coast", content="The tide is out")
    await table.command("lore bind", book="Coast", card="Mira")
    question = await table.command("card share", card="Mira")
    assert "published too: Coast" in question.text
    await table.click(question, "Publish")
    table.room = rival
    await table.command("chat start", card="Mira")
    assert "cannot be changed" in (await table.command("card delete", card="Mira")).text
    for name, options in (("lore unshare", {"book": "Coast"}), ("card unshare", {"card": "Mira"})):
        assert "keeps a copy" in (await table.click(await table.command(name, **options), "Withdraw")).text
    await table.exchange("Still there?", "Yes", by=table.owner)
    assert "The tide is out" in table.prompt and "shared" not in (await table.command("card list")).text


@on("discord-channel")
async def test_an_adult_card_starts_and_resumes_only_in_an_age_restricted_channel(table):
    await table.start(card(tags=["Romance", "NSFW"]))
    assert table.story == []
    assert "keeps an inn" not in (await table.command("card show", card="Mira")).text

    hall, table.room = table.room, table.fake.channel(table.guild, "cellar", nsfw=True)
    await table.command("chat start", card="Mira")
    assert table.story == ["Welcome in"]
    table.room = hall
    assert "age-restricted" in (await table.command("chat resume", chat="#1")).text


@on("discord-dm")
async def test_an_adult_card_plays_in_private_once_the_operator_allows_it(table):
    await table.command("card import", file=card(tags=["18+"]))
    assert "adult_in_private" in (await table.command("chat start", card="Mira")).text
    table.settings["access"]["adult_in_private"] = True
    await table.restart()
    await table.command("chat start", card="Mira")
    assert table.story[-1] == "Welcome in"


@on("telegram-group")
async def test_where_answers_are_public_ones_own_library_is_not_listed(table):
    table.room = table.fake.dm(table.owner)
    await table.command("card import", file=card("Secretia"))
    table.room = table.fake.group("Open", table.owner, bot_admin=False)
    assert "Secretia" not in (await table.command("card list")).text
    assert "Secretia" not in (await table.command("chat start", card="Secret")).text
    assert "Did you mean Odile?" in (await table.command("chat start", card="Odi")).text
    assert (await table.command("chat start")).buttons == ["Odile"]
    assert "privacy" in (await table.command("chat start", card="Odile")).text
