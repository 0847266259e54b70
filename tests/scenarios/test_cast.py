import json

from innkeep.core.chats.settings import change_group
from innkeep.core.diagnosis.prompts import shared_start
from tests.rig import File, Reply
from tests.samples import GREETING, book, card
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.crew import STALL


async def bring(table, name, **fields):
    await table.command("card import", file=card(name, **fields))
    return await table.command("cast add", card=name)


async def chat_id(table):
    async with table.inn.db.read() as session:
        return (await (await session.connection()).exec_driver_sql("SELECT max(id) FROM chats")).scalar()


async def settle_on(table, **settings):
    async with table.inn.chats.writing(await chat_id(table)) as tree:
        change_group(tree.chat, **settings)


async def party(table, *names, **settings):
    await table.start()
    for name in names or ["Tobin"]:
        await bring(table, name)
    await settle_on(table, turn_taking="every", **settings)


async def speakers(table):
    return [line["name"] for line in (await table.export())[1:] if not line["is_user"]]


async def test_a_solo_story_goes_on_with_a_second_character_who_missed_its_beginning(table):
    await table.start()
    await table.exchange("The key is under the mat", "Noted")
    assert "knows nothing" in (await bring(table, "Ольга")).text
    await table.exchange("Спроси Ольгу", "Я тут")
    assert "under the mat" not in table.prompt and "Only Ольга speaks" in table.prompt
    await table.exchange("Mira?", "Here")
    assert "under the mat" in table.prompt and "Ольга: Я тут" in table.prompt
    assert await speakers(table) == ["Mira", "Ольга", "Mira"]
    assert "Ольга" in (await table.command("cast list")).text


@on("terminal")
async def test_one_who_steps_out_misses_the_scene_with_its_lore_and_variables(table):
    lore = book({"keys": ["vault"], "content": "The vault is cursed.", "extensions": {"sticky": 20}})
    await table.start(card(character_book=lore))
    await bring(table, "Tobin", character_book=lore)
    await table.command("note edit", text="code={{getvar::code}} mood={{getvar::mood}}")
    await table.exchange("Tobin, before", "Aye")
    await table.command("cast remove", card="Tobin")
    await table.exchange("The vault {{setvar::code::4711}}", "Hush")
    await table.command("cast add", card="Tobin")
    await table.exchange("Mira, act natural {{setvar::mood::calm}}", "La la")
    assert "code=4711 mood=calm" in table.prompt and "cursed" in table.prompt
    await table.exchange("Tobin, after", "Back")
    assert "Tobin, before" in table.prompt and "La la" in table.prompt and "code= mood=calm" in table.prompt
    assert not any(secret in table.prompt for secret in ("vault", "Hush", "4711", "cursed"))
    await table.exchange("Mira?", "Yes")
    assert "code=4711" in table.prompt

    await settle_on(table, witnesses=False)
    await table.exchange("Tobin?", "Oh")
    assert "Hush" in table.prompt


async def test_everyone_named_answers_in_that_order(table):
    await party(table, "Tobin", "Wren")
    table.llm.script("Chirp", "Evening")
    await table.say("Wren and Mira, hello")
    assert await speakers(table) == ["Wren", "Mira"] and "Wren: Chirp" in table.prompt
    assert table.story == [GREETING, "Chirp", "Evening"]


@on(*SHARED)
async def test_the_one_replied_to_answers(table):
    await party(table, "Tobin", "Wren")
    await table.exchange("Tobin?", "Aye")
    post = table.latest.source
    await table.exchange("Wren?", "Chirp")
    async with table.event():
        await table.fake.say(table.player, table.room, "Why?", reply_to=post)
    assert await speakers(table) == ["Tobin", "Wren", "Tobin"]


@on("terminal")
async def test_talkativeness_decides_when_nobody_is_named(table):
    await table.start(card(extensions={"talkativeness": "0"}))
    await bring(table, "Tobin")
    for _ in range(5):
        await table.say("Hello")
    assert await speakers(table) == ["Tobin"] * 5


@on("terminal")
async def test_list_pooled_manual_and_muted(table):
    await party(table, "Tobin", "Wren", activation_strategy=1)
    await table.command("cast mute", card="Tobin")
    await table.say("Tobin!")
    assert await speakers(table) == ["Mira", "Wren"]
    await table.command("cast unmute", card="Tobin")

    await settle_on(table, activation_strategy=3)
    for _ in range(3):
        await table.say("Anyone?")
    assert sorted((await speakers(table))[2:]) == ["Mira", "Tobin", "Wren"]

    await settle_on(table, activation_strategy=2)
    await table.say("Mira, listen")
    assert len(table.llm.requests) == 5
    await table.command("cast speak", card="Wren")
    assert (await speakers(table))[5:] == ["Wren"] and "Mira, listen" in table.prompt


@on("discord-channel")
async def test_a_restart_between_answers_drops_and_doubles_none(table):
    await party(table, "Tobin", "Wren", activation_strategy=1)
    table.llm.script("Evening", STALL)
    await table.say("Hello", wait=False)
    await table.until(lambda: len(table.llm.requests) == 2)
    await table.restart()
    assert await speakers(table) == ["Mira", "Tobin", "Wren"] and len(table.story) == 4 and not table.notice


@on("terminal")
async def test_a_run_is_bounded_and_a_player_interrupts_it(table):
    await party(table, run_length=3)
    await table.command("cast talk")
    assert await speakers(table) == ["Tobin", "Mira", "Tobin"]

    table.llm.script(Reply("And another thing", stall_after=0, until=lambda: table.keeper.handled == before + 2))
    before = table.keeper.handled
    await table.command("cast talk", replies=20, wait=False)
    await table.until(lambda: len(table.llm.requests) == 4)
    await table.say("Enough, Mira")
    assert (await speakers(table))[3:] == ["Mira", "Mira"] and (await table.stored())[-2] == "Enough, Mira"


@on("terminal")
async def test_stop_ends_the_answers_that_were_still_due(table):
    await party(table, "Tobin", "Wren", activation_strategy=1)
    table.llm.script(STALL)
    await table.say("Hello", wait=False)
    await table.until(lambda: table.llm.requests)
    await table.command("stop")
    await table.restart()
    assert len(table.llm.requests) == 1


@on("discord-channel")
async def test_a_reply_ends_at_another_speakers_label_and_not_at_a_mention(table):
    await party(table)
    await table.exchange("Mira?", "Ask Tobin: he knows.\n**Tobin:** I do", by=table.friend)
    await table.exchange("Mira?", "Ben: I leave.\nMira: Stay.\nAnn：No")
    assert table.story[1:] == ["Ask Tobin: he knows.", "Stay."]


@on("terminal")
async def test_a_character_has_a_connection_and_preset_of_their_own(table):
    table.settings["connections"]["big"] = {"url": table.llm.api_url, "model": table.llm.model, "extra": {"seed": 7}}
    await table.restart()
    await party(table)
    await table.command("preset import", file=File("Wild.json", json.dumps({"temp": 1.7, "rep_pen": 1}).encode()))
    await table.command("cast connection", card="Tobin", connection="big")
    await table.command("cast preset", card="Tobin", preset="Wild")
    await table.say("Tobin, Mira!")
    tobin, mira = (request.body for request in table.llm.requests)
    assert (tobin["seed"], tobin["temperature"]) == (7, 1.7) and (mira.get("seed"), mira["temperature"]) == (None, 1)


@on("terminal")
async def test_the_last_character_stays_and_none_joins_twice(table):
    await table.start()
    assert "only character" in (await table.command("cast remove", card="Mira")).text
    assert "already" in (await table.command("cast add", card="Mira")).text
    assert "Nobody" in (await table.command("cast speak", card="Zed")).text


@on("terminal")
async def test_a_change_of_speaker_keeps_the_beginning_of_a_full_prompt(table):
    table.settings["connections"]["default"]["context"] = 6144
    await table.restart()
    await table.start()
    await table.command("memory off")  # Its calls would take the replies that are scripted here.
    await table.exchange("Before the others came", "Yes")
    for name in ("Tobin", "Wren"):
        await bring(table, name, description=f"{name} has a past. " * 30, system_prompt=f"Be {name}.")
    shares, last = [], None
    for turn in range(75):
        await table.exchange(f"{('Mira', 'Tobin', 'Wren')[turn % 3]}, tell me {turn}", f"Tale {turn}." + " word" * 80)
        sent = await table.inn.prompts.last(await table.inn.scenes.setup(await chat_id(table)), "")
        if last and last.prompt.left_out.messages:
            shares.append(shared_start(last.prompt.request, sent.prompt.request))
        last = sent
    assert len(shares) > 20 and sum(shares) / len(shares) >= 0.8


@on("terminal")
async def test_user_is_the_persona_that_was_last_voiced(table):
    await table.start(card(post_history_instructions="Answer {{user}}."))
    await table.command("persona new", name="Birch |", description="A tall ranger.")
    await table.command("persona new", name="Ash")
    await table.exchange("Birch: Hello", "Evening\nAsh: Hi")
    assert all(text in table.prompt for text in ("Answer Birch.", "Birch: Hello", "A tall ranger."))
    await table.exchange("And me", "You too\nBirch: Ha")
    assert "Answer Ash." in table.prompt and "Ash: And me" in table.prompt
    assert table.story[1:] == ["Evening", "You too"]


@on("terminal")
async def test_an_imported_group_plays_with_its_settings_and_everyone_knows_everything(table):
    await party(table, "Tobin", "Wren")
    await table.exchange("Mira, the key is under the mat", "Noted")
    await table.exchange("Tobin?", "Aye")
    await table.command("chat import", file=(await table.command("chat export")).files[0])
    await table.command("cast add", card="Wren")
    await table.exchange("Wren?", "Chirp")
    assert "under the mat" in table.prompt and await speakers(table) == ["Mira", "Tobin", "Wren"]


@on("discord-channel")
async def test_a_reply_that_begins_as_a_player_is_dropped_with_the_reason(table):
    await party(table)
    await table.exchange("Mira?", "Ann: I hand over my purse")
    assert "someone else's line" in table.notice.text and table.story == [GREETING]
    table.llm.script("Yes")
    await table.click(table.notice, table.notice.buttons[0], by=table.player)
    assert table.story == [GREETING, "Yes"]
