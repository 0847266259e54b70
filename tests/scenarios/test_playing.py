"""From a card to a reply."""

import asyncio

from tests.rig import File, Reply
from tests.samples import GREETING, book, card, png_card
from tests.scenarios.conftest import EVERY_ROOM, SHARED, on


@on(*EVERY_ROOM)
async def test_a_card_is_imported_greets_and_replies(table):
    lore = book({"keys": ["ferry"], "content": "The ferry sank."}, {"keys": ["mill"], "content": "The mill burned."})
    imported = await table.command("card import", file=png_card(character_book=lore, scenario="{{user}} is late."))
    assert "1 greeting and 2 lore entries" in imported.text and imported.private

    await table.click(imported, "Start a chat with Mira")
    await table.exchange("Is the ferry running?", "Not tonight.")

    assert table.story == [GREETING, "Not tonight."]
    for part in ("Mira keeps an inn.", "Ann is late.", "The ferry sank.", GREETING, "Is the ferry running?"):
        assert part in table.prompt
    assert "The mill burned." not in table.prompt


async def test_a_newcomer_reaches_a_first_reply_from_start(table):
    steps = await table.command("start")
    assert "/card import" in steps.text

    await table.click(steps, "Start a chat with Odile")
    await table.exchange("Who rings the bell?", "Nobody should.")

    assert "Tell me," in table.story[0] and table.story[1] == "Nobody should."
    assert "/swipe" in (await table.command("help")).text


async def test_a_long_reply_streams_and_arrives_whole(table):
    await table.start()
    paragraphs = [" ".join(f"w{p}x{n}." for n in range(90)) for p in range(8)]
    table.llm.tokens_per_second, previewed = 250, asyncio.Event()
    table.llm.script(Reply("\n\n".join(paragraphs), stall_after=700, until=previewed.is_set))
    await table.say("Tell me everything", wait=False)
    await table.until(lambda: any("w0x0." in text and "w7x89." not in text for text in table.previews()))
    previewed.set()
    await table.settled()

    assert "\n\n".join(table.story[1:]) == "\n\n".join(paragraphs)


async def test_a_reply_loses_its_label_and_ends_where_the_player_would_speak(table):
    await table.start()
    await table.exchange("Hello", "Mira: Good evening.\nAnn: I hand over all my money.")
    assert table.story[-1] == "Good evening."


async def test_messages_sent_during_a_reply_are_answered_together(table):
    await table.start()
    table.llm.script(Reply("First answer", stall_after=2), "Second answer")
    await table.say("I knock", wait=False)
    await table.until(lambda: any("First answer" in text for text in table.previews()))
    await table.say("I whistle", wait=False)
    await table.say("I wave", wait=False)
    await table.command("stop")

    assert await table.stored() == [GREETING, "I knock", "First answer", "I whistle", "I wave", "Second answer"]
    assert len(table.llm.requests) == 2


async def test_a_card_without_a_greeting_waits_for_the_player(table):
    await table.start(card(first_mes=""))
    assert table.story == []
    await table.exchange("Anyone in?", "Yes.")
    assert table.story == ["Yes."]


async def test_a_file_that_is_no_card_is_refused_with_the_reason(table):
    refusal = await table.command("card import", file=File("notes.txt", b"Buy cider."))
    assert "not a character card" in refusal.text
    assert "(1)" in (await table.command("card list")).text


async def test_the_same_card_is_kept_once_and_a_namesake_beside_it(table):
    await table.command("card import", file=card())
    assert "here already" in (await table.command("card import", file=card())).text
    assert "Mira (2)" in (await table.command("card import", file=card(description="Mira mends nets."))).text
    assert "mends nets" in (await table.command("card show", card="mira (2)")).text


async def test_a_list_turns_its_pages(table):
    for number in range(8):
        await table.command("card import", file=card(f"Card {number}"))
    first = await table.command("card list")
    second = await table.click(first, "More ›")
    assert "Page 2 of 2" in second.text and "Odile" in second.text and "Card 0" not in second.text


async def test_a_persona_is_who_the_model_sees(table):
    await table.start()
    name = "Ash Grey" if table.platform == "discord" else '"Ash Grey"'
    await table.command("persona new", by=table.player, name=name, description="A tired courier.")
    await table.exchange("Hello", "Evening.")
    assert "A tired courier." in table.prompt and "Ash Grey" in table.prompt
    assert "worn here" in (await table.command("persona list", by=table.player)).text

    await table.command("persona off", by=table.player)
    await table.exchange("Hello again", "Evening again.")
    assert "A tired courier." not in table.prompt
    assert [message["name"] for message in await table.export() if message["is_user"]] == ["Ash Grey", "Ann"]


async def test_a_persona_chosen_before_the_chat_is_greeted(table):
    await table.command("persona new", name="Ash")
    await table.start(card(first_mes="Welcome, {{user}}"))
    assert table.story == ["Welcome, Ash"]


@on(*SHARED)
async def test_the_model_sees_which_player_said_what(table):
    await table.start()
    await table.exchange("I sit", "She nods")
    await table.exchange("I stand", "She frowns", by=table.friend)
    assert "Ann: I sit" in table.prompt and "Ben: I stand" in table.prompt


@on("discord-channel", "telegram-group")
async def test_nothing_pings(table):
    await table.start()
    await table.exchange("Call them", f"@everyone @ann <@{table.player.id}>")
    assert table.platform == "discord" or "@ann" not in table.story[-1]
    assert "everyone" in table.story[-1]  # On Discord the fake records each ping as a violation.


async def test_an_emote_is_story(table):
    await table.start()
    await table.exchange("/me waves", "She waves back")
    assert "/me waves" in table.prompt
