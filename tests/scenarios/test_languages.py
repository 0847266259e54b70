"""The interface in each person's language, and in one language for a whole room."""

import logging
from dataclasses import replace

import pytest

from innkeep.bot import locales
from tests.scenarios.conftest import EVERY_ADAPTER, SHARED, on
from tests.scenarios.test_plugins import site  # noqa: F401

CODES = {
    "discord": {"ru": "ru", "zh": "zh-CN", "de": "de"},
    "telegram": {"ru": "ru", "zh": "zh-hans", "de": "de"},
}


async def switch(table, language, *who):
    """Set the clients of the host and the player, or of those named, to a language."""
    if not table.fake:
        table.locale = language
        return await table.restart()
    for name in who or ("host", "player"):
        setattr(table, name, replace(getattr(table, name), locale=CODES[table.platform][language]))
    return None


def screen(table):
    if not table.fake:
        return "\n".join(block.plain for block in table.room.blocks.values() if block)
    return "\n".join(f"{post.author.name}: {post.text}" for post in table.room.replies())


def worded(language, key, **details):
    with locales.speaking(language):
        text = locales.words(key, **details)
    assert text != locales.english(key, **details)
    return text.replace("**", "")


@pytest.mark.parametrize("language", ["ru", "zh"])
@on(*EVERY_ADAPTER, "discord-dm")
async def test_the_interface_follows_the_client_and_the_model_and_the_log_do_not(table, language, caplog):
    caplog.set_level(logging.INFO, "innkeep")
    await switch(table, language)
    await table.start()
    assert worded(language, "story-nothing-to-stop") in (await table.command("stop")).text

    await table.command("narrate", text="Rain falls.")
    await table.command("roll")
    assert worded(language, "table-narrator") in screen(table) and "rolls d20" not in screen(table)
    await table.exchange("Hello", "Come in.")
    assert "rolls d20" in table.prompt and worded(language, "table-dice") not in table.prompt

    await table.restart()  # On Discord, a message does not say what its client speaks.
    assert "rolls d20" not in screen(table)
    table.llm.fail_next(status=401, match="completions")
    await table.say("Anyone?")
    assert worded(language, "model-bad-key") in table.notice.text
    assert table.notice.buttons == [worded(language, "story-retry-button")]
    assert all(record.getMessage().isascii() for record in caplog.records if record.name.startswith("innkeep"))


@on(*SHARED)
async def test_each_person_is_answered_in_theirs_and_the_room_keeps_one(table):
    await switch(table, "zh", "host")
    await switch(table, "ru", "player")
    await switch(table, "de", "friend")
    await table.start()
    assert worded("ru", "story-nothing-to-stop") in (await table.command("stop", by=table.player)).text
    assert "No reply is being written" in (await table.command("stop", by=table.friend)).text

    await table.exchange("Hello", "Come in.")
    await table.command("hide", by=table.player)
    assert worded("zh", "story-hidden-note") in table.latest.source.text

    await table.command("language interface", language="ru")
    await table.restart()
    assert worded("ru", "story-nothing-to-stop") in (await table.command("stop", by=table.friend)).text
    refusal = await table.command("language interface", language="en", by=table.friend)
    assert worded("ru", "access-too-low", contact=worded("ru", "access-the-owner")) in refusal.text
    table.room = table.another_space()
    assert worded("zh", "chat-none").partition("`")[0] in (await table.command("undo")).text


async def test_a_space_chooses_its_language_and_goes_back(table):
    assert "do not speak" in (await table.command("language interface", language="Klingon")).text
    answer = await table.click(await table.command("language interface"), "简体中文")
    assert "我在这里都使用" in answer.text
    assert "这里还没有聊天" in (await table.command("undo")).text
    if table.platform != "discord":  # A form's later questions are asked by the adapter.
        await table.command("card new")
        assert "已创建" in (await table.fill("米拉", "旅店老板", "欢迎。")).text
        assert "角色的开场白：请在下一条消息中发送" in screen(table)
    await table.command("language interface", language="auto")
    assert "no chat here" in (await table.command("undo")).text


@on("discord-channel")
async def test_discord_gets_translated_descriptions_and_english_names(table):
    commands = {each["name"]: each for each in table.fake.commands[None]}
    start = next(each for each in commands["chat"]["options"] if each["name"] == "start")
    assert start["description_localizations"]["zh-CN"] == "在这里开始新聊天" and "name_localizations" not in start
    assert start["options"][0]["description_localizations"]["ru"] == worded("ru", "command-chat-start.card")
    assert commands["Read aloud"]["name_localizations"]["zh-TW"] == "朗读"
    await switch(table, "zh")
    assert "跟随各自的客户端" in await table.suggestions("language interface", language="")


@on("telegram-dm")
async def test_telegram_gets_a_menu_for_each_language(table):
    menus = {
        code: {each["command"]: each["description"] for each in menu} for code, menu in table.fake.commands.items()
    }
    assert menus.keys() == {"", "ru", "zh"} and menus[""].keys() == menus["ru"].keys() == menus["zh"].keys()
    assert (menus[""]["lore"], menus["zh"]["lore"]) == ("Lorebooks", "世界书")
    assert menus["ru"]["lore"] == worded("ru", "command-lore")


@on("telegram-dm")
async def test_erasure_takes_the_choice_too(table):
    await table.command("language interface", language="zh")
    await table.click(await table.command("privacy delete"), "永久清除")
    assert "no chat here" in (await table.command("undo")).text


def test_a_plugin_falls_back_to_english_for_what_it_has_not_translated(site):  # noqa: F811
    for locale, text in {"en": "owl-hoot = Hoot\n  .loud = HOOT\nowl-blink = Blink", "ru": "owl-hoot = Угу"}.items():
        (folder := site / "innkeep_owl/locales" / locale).mkdir(parents=True)
        (folder / "owl.ftl").write_text(text, "utf-8")
    (site / "innkeep_owl/__init__.py").touch()
    locales.add_package("innkeep_owl")
    with locales.speaking("ru"):
        assert [*map(locales.words, ["owl-hoot", "owl-hoot.loud", "owl-blink"])] == ["Угу", "HOOT", "Blink"]
    with locales.speaking("zh"):
        assert locales.words("owl-hoot") == "Hoot"
