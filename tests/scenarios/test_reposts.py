"""Players' messages under their personas' names and avatars."""

from tests.rig import File, Perm
from tests.samples import GREETING, png
from tests.scenarios.conftest import on
from tests.scenarios.test_at_the_table import arrange


async def reposting(table):
    await table.start()
    await arrange(table, repost=True)
    await table.command("persona new", by=table.player, name="Ash")


async def from_menu(table, user, post, label):
    async with table.event():
        table.interaction = await table.fake.context_menu(user, post.source, label)
    return table.interaction.text


@on("discord-channel", "discord-thread")
async def test_the_copy_takes_the_originals_place_and_the_story_keeps_it(table):
    await reposting(table)
    await table.command("persona avatar", by=table.player, file=File("ash.png", png()), persona="Ash")
    said = await table.exchange("I *knock*", "Come in")
    await table.restart()
    copy = table.posts()[1].source
    assert said.deleted and copy.author.name == "Ash" and copy.avatar_url
    assert table.story == await table.stored() == [GREETING, "I *knock*", "Come in"]


@on("discord-channel")
async def test_the_original_stays_if_the_copy_does_not_go_up(table):
    await reposting(table)
    table.fake.fail_next(1, 403, "POST /api/v10/webhooks/")
    said = await table.exchange("I knock", "Come in")
    assert not said.deleted and table.story == [GREETING, "Come in"] and "I knock" in table.prompt


@on("discord-channel")
async def test_an_original_that_could_not_be_deleted_is_deleted_later(table):
    await reposting(table)
    table.llm.script("Come in")
    async with table.event():
        said = await table.fake.say(table.player, table.room, "I knock")
        table.fake.fail_next(2, 403, f"DELETE /api/v10/channels/{table.room.id}/messages/{said.id}")
    await table.until(lambda: said.deleted)
    assert table.story == await table.stored() == [GREETING, "I knock", "Come in"]


@on("discord-channel")
async def test_nothing_is_reposted_that_a_copy_would_spoil(table):
    await reposting(table)
    async with table.event():
        pictured = await table.fake.say(table.player, table.room, "My map", [File("map.png", png())])
    aside = await table.say("I knock ((brb))")
    await table.tidied()
    table.fake.overwrite(table.hall, table.fake.bot, deny=Perm.MANAGE_MESSAGES)
    undeletable = await table.say("I wait")
    assert not any(said.deleted for said in (pictured, aside, undeletable))
    assert {post.source.author.name for post in table.posts()} == {"Mira"}


@on("discord-channel")
async def test_only_its_author_edits_and_deletes_a_copy(table):
    await reposting(table)
    await table.exchange("I knock", "Come in")
    for label in ("Edit in the story", "Delete from the story"):
        assert "Ash" in await from_menu(table, table.friend, table.posts()[1], label)
    await from_menu(table, table.player, table.posts()[1], "Edit in the story")
    await table.fill("I pound")
    assert table.story == await table.stored() == [GREETING, "I pound", "Come in"]
    await from_menu(table, table.player, table.posts()[1], "Delete from the story")
    assert table.story == await table.stored() == [GREETING, "Come in"]


@on("discord-channel")
async def test_a_long_copy_can_be_shortened_and_a_moderator_can_delete_it(table):
    await reposting(table)
    await table.exchange("Knock. " * 280, "Come in")
    assert len(table.story) == 4
    await table.command("edit", by=table.player, message="#2", text="Knock.")
    assert table.story == await table.stored() == [GREETING, "Knock.", "Come in"]
    async with table.event():
        await table.fake.delete(table.posts()[1].source)
    assert await table.stored() == [GREETING, "Come in"]


@on("discord-channel")
async def test_undo_takes_the_copy_down(table):
    await reposting(table)
    await table.exchange("I knock", "Come in")
    await table.command("undo", by=table.player)
    assert table.story == await table.stored() == [GREETING]


@on("telegram-dm", "discord-dm")
async def test_a_room_that_cannot_repost_leaves_messages_alone(table):
    await reposting(table)
    said = await table.exchange("I knock", "Come in")
    assert not said.deleted and table.story == [GREETING, "Come in"]
