"""What only Discord has."""

from tests.rig import Perm
from tests.samples import GREETING, card, png_card
from tests.scenarios.conftest import on


def deny(table, permissions):
    table.fake.overwrite(table.hall, table.fake.bot, deny=permissions)


@on("discord-channel", "discord-thread")
async def test_a_character_speaks_under_its_own_name_and_avatar(table):
    await table.start(png_card())
    await table.exchange("Hello", "Evening")
    (emoji,) = table.fake.emojis
    for post in table.posts():
        assert post.source.author.name == "Mira" and post.source.avatar_url.endswith(f"/emojis/{emoji}.png")


@on("discord-channel")
async def test_a_name_that_discord_forbids_is_bent_and_delivered(table):
    await table.start(card("Clyde of Discord"), "Clyde of Discord")
    assert table.latest.source.author.name.replace("\u200d", "") == "Clyde of Discord"


@on("discord-channel")
async def test_without_webhooks_the_bot_names_the_speaker(table):
    deny(table, Perm.MANAGE_WEBHOOKS)
    await table.start()
    assert table.room.replies()[-1].text == f"**Mira**\n{GREETING}"


@on("discord-channel")
async def test_without_the_right_to_remove_reactions_every_tap_counts(table):
    deny(table, Perm.MANAGE_MESSAGES)
    await table.start(card(alternate_greetings=["Second", "Third"]))
    await table.press("▶️")
    await table.press("▶️")
    assert table.story == ["Third"]


@on("discord-channel")
async def test_the_bots_own_removal_of_a_reaction_is_no_press(table):
    await table.start(card(alternate_greetings=["Second", "Third"]))
    await table.press("▶️")
    await table.until(lambda: table.player not in table.latest.source.reactions["▶️"])
    assert await table.stored() == ["Second"]


@on("discord-channel")
async def test_an_arrow_on_an_old_reply_does_nothing(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    await table.press("▶️", post=table.posts()[0])
    assert table.story == [GREETING, "Evening"] and len(table.llm.requests) == 1


@on("discord-channel")
async def test_a_deleted_webhook_is_replaced(table):
    await table.start()
    table.fake.delete_webhook(*table.fake.webhooks.values())
    await table.exchange("Hello", "Evening")
    assert table.story == [GREETING, "Evening"]
    assert [violation.rule for violation in table.fake.violations] == ["unknown_webhook"]
    table.fake.violations.clear()


@on("discord-channel")
async def test_the_context_menu_edits_a_message_unless_it_changed_meanwhile(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    async with table.event():
        first = await table.fake.context_menu(table.player, table.posts()[0].source, "Edit in the story")
    async with table.event():
        table.interaction = await table.fake.context_menu(table.friend, table.posts()[0].source, "Edit in the story")
    await table.fill("We are full")

    table.interaction = first
    assert "changed while" in (await table.fill("We are empty")).text
    assert table.story == ["We are full", "Evening"]


@on("discord-channel")
async def test_a_typed_command_is_answered_in_public_without_what_is_private(table):
    await table.say("/access list", by=table.owner)
    assert "Nobody" in table.notices()[-1].text and str(table.role.id) in (await table.command("access list")).text


@on("discord-channel")
async def test_losing_the_role_takes_effect_at_once(table):
    await table.start()
    table.fake.join(table.guild, table.player)
    await table.say("Hello")
    assert table.llm.requests == []


@on("discord-dm")
async def test_arrows_that_come_back_halfway_through_their_removal_keep_their_order(table):
    await table.start()
    greeting = table.latest
    await table.until(lambda: table.has_arrows(greeting))
    await table.exchange("Hello", "Evening")
    await table.until(lambda: not table.has_arrows(greeting))
    await table.command("undo")
    await table.until(lambda: table.has_arrows(greeting))
    assert [*greeting.source.reactions] == ["◀️", "▶️"]
