import asyncio

from tests.scenarios.conftest import SHARED, on

DISCORD = on("discord-channel")


async def begin(table, **settings):
    await table.start()
    for setting, value in settings.items():
        assert "Saved" in (await table.command("chat settings", setting=setting, value=value)).text


def timers(table):
    return table.inn.director._timers._scheduler.get_jobs()


@on(*SHARED)
async def test_one_player_is_answered_at_once_and_two_after_a_quiet_spell(table):
    await begin(table, quiet="300")
    await table.exchange("I knock", "Come in")
    await table.say("I whistle", by=table.friend, wait=False)
    await table.say("I wave", wait=False)
    await table.until(lambda: timers(table))
    assert len(table.llm.requests) == 1

    table.llm.script("Hello, both")
    await table.command("chat settings", setting="quiet", value="1")
    assert (await table.stored())[1:] == ["I knock", "Come in", "I whistle", "I wave", "Hello, both"]


@DISCORD
async def test_a_quiet_spell_waits_for_a_player_who_is_typing_but_not_for_a_stranger(table):
    await begin(table, turns="quiet", quiet="1")
    for typist in (table.friend, table.stranger):
        async with table.event():
            await table.fake.type(typist, table.room)
    await table.say("I knock", wait=False)
    await asyncio.sleep(2)
    assert not table.llm.requests

    table.llm.script("Come in")
    await table.say("Me too", by=table.friend, wait=False)
    await table.until(lambda: table.llm.requests)
    await table.settled()
    assert (await table.stored())[1:] == ["I knock", "Me too", "Come in"]
    assert not any(table.inn.director._pace._typing.values())


async def test_only_an_addressed_message_is_answered_and_the_others_join_the_story(table):
    await begin(table, turns="addressed")
    await table.say("Nice weather")
    await table.say("Quite admirable")
    assert not table.llm.requests and (await table.stored())[1:] == ["Nice weather", "Quite admirable"]

    await table.exchange("Mira, an ale", "Coming")
    assert (await table.stored())[1:] == ["Nice weather", "Quite admirable", "Mira, an ale", "Coming"]
    assert "Nice weather" in table.prompt


@DISCORD
async def test_a_chat_may_be_deleted_while_its_timer_runs(table):
    await begin(table, turns="quiet", quiet="5")
    await table.say("I knock", wait=False)
    await table.click(question := await table.command("chat delete", wait=False), question.buttons[0])
    assert not table.notice and "no chat" in (await table.command("chat settings")).text.lower()


async def test_settings_are_changed_with_buttons_and_forms(table):
    await table.start()
    shown = await table.command("chat settings")
    assert "Turn-taking: auto" in shown.text.replace("\\", "") and "Who answers" not in shown.buttons
    saved = await table.click(await table.click(shown, "Steering"), "masters")
    assert "Steering: masters" in saved.text

    await table.click(saved, "Round time")
    assert "Round time: 45" in (await table.fill("45")).text


@on("terminal")
async def test_settings_refuse_what_makes_no_sense_and_keep_what_was(table):
    async def change(setting, value):
        return (await table.command("chat settings", setting=setting, value=value)).text

    await table.start()
    assert "character: OOC:, [[ ]]." in await change("ooc", "OOC:,  [[   ]]")
    assert "ordinary message" in await change("ooc", "I")
    assert "commas" in await change("ooc", "// (( ))")
    assert "1 to 300" in await change("quiet", "0")
    assert "rounds" in await change("turns", "sometimes")
    assert "/cast add" in await change("replies", "list")
    assert "no setting" in await change("volume", "11")
    assert "character: OOC:, [[ ]]." in (await table.command("chat settings")).text
    assert "character: none." in await change("ooc", "none")
    assert "character: //, (( ))." in await change("ooc", "default")


@DISCORD
async def test_players_see_the_settings_but_cannot_change_them(table):
    await table.start()
    shown = await table.command("chat settings", by=table.player)
    assert "Steering: answered" in shown.text and not shown.buttons
    refused = await table.command("chat settings", by=table.player, setting="steering", value="anyone")
    assert "Only game masters" in refused.text
