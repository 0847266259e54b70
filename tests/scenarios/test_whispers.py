from innkeep.bot.cli.receipts import print_receipt
from tests.samples import book, card
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.shelf import export_all
from tests.scenarios.test_cast import bring, party, settle_on

SECRET, ANSWER = "swordfish", "Sealed lips"


def whole(answer):
    return answer.text + "".join(file.data.decode(errors="ignore") for file in answer.files) if answer else ""


async def whisper(table, by=None):
    table.llm.script(ANSWER)
    return await table.command("whisper", by=by or table.player, card="Mira", text=f"The word is {SECRET}")


async def test_a_whisper_reaches_one_character_even_with_witnesses_off(table):
    await party(table, witnesses=False)
    answer = await whisper(table)
    assert ANSWER in answer.text and answer.private and SECRET in table.prompt
    await table.exchange("Tobin?", "Aye")
    assert SECRET not in table.prompt and ANSWER not in table.prompt
    await table.exchange("Mira?", "Yes")
    assert table.prompt.index(SECRET) < table.prompt.index(ANSWER) < table.prompt.index("Aye")
    assert SECRET in whole(await table.command("chat export", by=table.player))


@on("discord-channel")
async def test_nobody_else_can_get_at_a_whisper(table):
    lore = book(
        {
            "keys": [SECRET],
            "content": "Pirates! {{setvar::pirates::known}}",
            "extensions": {"sticky": 30, "scan_depth": 5},
        }
    )
    await table.start(card(character_book=lore))
    await bring(table, "Tobin", character_book=lore)
    await settle_on(table, turn_taking="every")
    await table.exchange("Mira, hello", "Evening")
    await whisper(table)
    await table.exchange("Mira?", f"<think>I must not say {SECRET}</think>Nothing")
    assert "Pirates" in table.prompt
    asked = len(table.llm.requests)

    looks = [("prompt", {}), ("prompt", {"which": "next"}), ("lore trace", {}), ("reasoning", {}), ("impersonate", {})]
    looks += [("chat export", {}), ("chat export", {"format": "html"}), ("edit", {}), ("edit", {"message": "#4"})]
    seen = [whole(await table.command(name, **options)) for name, options in looks]
    seen += await table.suggestions("edit", message="")
    await table.exchange("Tobin?", "Aye")
    await table.exchange("Mira?", "Still nothing")
    del table.llm.requests[-1]
    await table.restart()
    for name in ("prompt", "undo", "undo", "undo", "undo", "chat branch", "chat export"):
        seen.append(whole(await table.command(name)))
    seen += [request.prompt for request in table.llm.requests[asked:]] + table.story
    assert [text for text in seen if any(mark in text.lower() for mark in (SECRET, ANSWER.lower(), "pirates"))] == []


@on("terminal")
async def test_a_whisper_outlives_an_undo_and_can_be_answered_again_or_taken_back(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    answer = await whisper(table)
    table.llm.script("Never")
    answer = await table.click(answer, "Answer again")
    assert "Never" in answer.text and ANSWER not in table.prompt
    await table.click(answer, "Take back")
    await table.exchange("Well?", "What?")
    assert SECRET not in table.prompt

    await whisper(table)
    await table.command("undo")
    await table.command("continue")
    await table.exchange("And?", "Yes")
    assert table.prompt.index(SECRET) < table.prompt.index("And?")


@on("discord-channel")
async def test_a_whisper_is_refused_where_the_answer_would_be_public(table):
    await party(table)
    await table.say(f"/whisper Mira {SECRET}")
    await table.until(table.notices)
    assert "not passed on" in table.notices()[-1].text and not table.llm.requests


@on(*SHARED)
async def test_a_whisper_leaves_nothing_in_the_room(table):
    await party(table)
    answer = await whisper(table)
    assert answer.private and ANSWER not in table.story


@on("telegram-group")
async def test_a_whisper_that_was_typed_in_the_open_is_deleted(table):
    await table.start()
    typed = await table.exchange(f"/whisper Mira {SECRET}", ANSWER)
    assert typed.deleted and SECRET in table.prompt
    assert [post.private for post in table.notices() if ANSWER in post.text] == [True]


@on(*SHARED)
async def test_a_typed_whisper_to_a_misspelled_name_is_deleted_too(table):
    await table.start()
    typed = await table.say(f"/whisper Mria {SECRET}")
    await table.until(table.notices)
    assert typed.deleted and not table.llm.requests
    assert SECRET not in table.notices()[-1].text


@on("discord-channel")
async def test_a_status_panel_does_not_show_the_table_what_a_whisper_set(table):
    content = "Hush{{setvar::side::pirates}}{{setglobalvar::flag::pirates}}"
    lore = book({"keys": [SECRET], "content": content, "extensions": {"scan_depth": 5}})
    shown = "{{getvar::side}} {{getvar::gold}}{{getglobalvar::flag}}"
    panel = {"findRegex": "/PANEL/", "replaceString": shown, "placement": [2]}
    scripts = [panel | {"scriptName": "Panel", "markdownOnly": True}]
    await table.start(card(character_book=lore, extensions={"regex_scripts": scripts}))
    await settle_on(table, turn_taking="every")
    await table.exchange("Hello", "{{setvar::side::crown}}{{setvar::gold::1}}PANEL", by=table.friend)
    await whisper(table)
    await table.exchange("Well?", "{{setvar::gold::2}}PANEL")
    await table.exchange("And?", "{{setvar::gold::3}}PANEL")
    assert "Hush" in table.prompt and table.story[1:] == ["crown 1", "crown 2", "crown 3"]
    assert not any("pirates" in text for text in table.previews())


@on("terminal")
async def test_a_whole_export_says_that_it_leaves_whispers_out(table, capsys):
    await table.start()
    await whisper(table)
    print_receipt(await export_all(table, table.folder / "out"), "")
    assert "One whisper was left out" in capsys.readouterr().out
    assert not any(SECRET.encode() in path.read_bytes() for path in (table.folder / "out").rglob("*.json*"))


@on("discord-channel")
async def test_nobody_is_asked_to_type_a_whisper_that_would_be_refused(table):
    await table.start()
    await table.say("/whisper Mira")
    await table.until(table.notices)
    assert "not passed on" in table.notices()[-1].text


@on("terminal")
async def test_a_whisper_with_no_chat_says_how_to_begin_one(table):
    assert "/chat start" in (await whisper(table)).text


@on("discord-channel")
async def test_user_is_whoever_said_it_in_a_whisper_and_under_a_prefix(table):
    await party(table)
    await table.command("whisper", by=table.player, card="Mira", text="Call me {{user}}")
    for name in ("Wren", "Birch"):
        await table.command("persona new", by=table.friend, name=name)
    await table.exchange("Wren: Mira, I am {{user}}", "Welcome", by=table.friend)
    assert "Call me Ann" in table.prompt and "I am Wren" in table.prompt
