"""What trips chat bots up on Discord and on Telegram."""

import pytest

from tests.rig import Reply
from tests.rig.base import User
from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.test_at_the_table import arrange


@on("discord-channel")
async def test_an_action_longer_than_a_post_is_italic_in_every_part(table):
    await table.start()
    await table.exchange("Go on", "*" + "She walks on. " * 200 + "The end.*")
    parts = table.story[1:]
    assert len(parts) == 2 and all(part[0] == part[-1] == "*" and part.count("*") == 2 for part in parts)


@on("discord-channel")
async def test_a_name_refused_without_notice_is_written_in_the_post(table):
    await table.start()
    table.fake.fail_next(1, 400, "POST /api/v10/webhooks/")
    await table.command("narrate", text="Thunder rolls.")
    assert table.latest.source.text.startswith("**Narrator**\nThunder rolls.")


@on("discord-channel")
async def test_a_webhook_that_someone_else_made_is_never_used(table):
    theirs = (await table.fake.relay(User(77, "Innkeep"), table.room, "Ad", "Buy cider")).webhook
    await table.start()
    table.llm.script(Reply("Half of a tale", stall_after=2))
    await table.say("A tale", wait=False)
    await table.until(lambda: "Stop" in table.latest.buttons)
    assert table.latest.source.webhook is not theirs and table.latest.source.webhook.creator == table.fake.bot


async def test_a_status_panel_in_html_is_shown_as_text(table):
    await table.start()
    panel = '<style>.hp { color: red }</style><div class="hp"><b>Health</b> 9 &amp; rising</div><div>Mood: calm</div>'
    await table.exchange("How am I?", f"Fine.\n{panel}")
    assert table.story[1].replace("*", "").split() == ["Fine.", "Health", "9", "&", "rising", "Mood:", "calm"]


@on("telegram-dm")
async def test_stray_marks_do_not_keep_a_reply_from_arriving(table):
    await table.start()
    await table.exchange("Hello", "2 * 3 is snake_case [or] <3 *unclosed")
    assert table.story == [GREETING, "2 * 3 is snake_case [or] <3 unclosed"]


@on("telegram-dm")
async def test_a_stream_rolls_over_and_each_part_keeps_its_style(table):
    await table.start()
    table.llm.tokens_per_second = 400
    await table.exchange("Go on", "*" + "She walks on. " * 400 + "The end.*")
    parts = table.posts()[1:]
    assert len(parts) == 2 and " ".join(part.text for part in parts) == "She walks on. " * 400 + "The end."
    for part in parts:
        assert [each["length"] for each in part.source.body["entities"] if each["type"] == "italic"] == [len(part.text)]


@on("telegram-group")
async def test_privacy_mode_is_explained_on_being_added_until_it_is_off(table):
    table.room = table.fake.group("Plain", table.owner, bot_admin=False)
    async with table.event():
        await table.fake.set_bot_status(table.owner, table.room, "member")
    (notice,) = table.notices()
    assert "/setprivacy" in notice.text and "add me again" in notice.text
    assert "/setprivacy" in (await table.command("start")).text

    table.fake.privacy_mode = False
    await table.fake.set_bot_status(table.owner, table.room, "left")
    async with table.event():
        await table.fake.set_bot_status(table.owner, table.room, "member")
    assert len(table.notices()) == 2 and "/setprivacy" not in (await table.command("start")).text


@on(*SHARED)
@pytest.mark.parametrize("how", ["mention", "reply"])
async def test_a_mention_of_the_bot_or_a_reply_to_a_character_addresses_it(table, how):
    await table.start()
    await arrange(table, turn_taking="addressed")
    await table.exchange("Nice weather, @Somebody", "Yes?")
    assert table.llm.requests == []
    if how == "reply":
        await table.fake.say(table.player, table.room, "Hello", reply_to=table.latest.source)
    else:
        await table.say(f"🙂 <@{table.fake.bot.id}>" if table.platform == "discord" else "🙂 @RigBot")
    await table.until(lambda: table.story == [GREETING, "Yes?"])


@on("telegram-group")
async def test_ephemeral_commands_have_no_id_and_each_still_runs(table):
    await table.start()
    for secret in ("I have the key", "I lost the key"):
        async with table.event():
            await table.fake.say_ephemeral(table.player, table.room, f"/whisper Mira {secret}")
        assert secret in table.prompt
