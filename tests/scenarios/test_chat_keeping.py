"""Renaming, branching, rewinding and deleting chats."""

from sqlalchemy import func, select

from innkeep.core.chats.settings import change_metadata
from innkeep.core.store.tables import Derived, Message
from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on

STORY = [GREETING, "Cider", "She pours", "Stew", "She serves"]


async def play(table):
    await table.start()
    await table.exchange("Cider", "She frowns")
    table.llm.script("She pours")
    await table.command("swipe")
    await table.exchange("Stew", "She serves")


async def count(table, rows, **where):
    async with table.inn.db.read() as session:
        return await session.scalar(select(func.count()).select_from(rows).filter_by(**where))


async def test_a_renamed_chat_is_found_by_its_new_name(table):
    await table.start()
    await table.command("chat rename", name="The  long night")
    await table.command("chat end")
    assert "The long night" in (await table.command("chat resume", chat="the long night")).text


@on("discord-dm", "telegram-dm", "terminal")
async def test_where_there_are_no_threads_a_branch_is_played_here(table):
    await play(table)
    async with table.inn.chats.writing(1) as tree:
        change_metadata(tree.chat, {"mood": "rainy"})
        _, _, pours, _, serves = await tree.latest(5)
        tree.session.add_all(Derived(chat_id=1, message_id=m.id, kind="memo", body={}) for m in (pours, serves))

    assert "kept as chat 1" in (await table.command("chat branch", message="#3")).text
    assert (await table.export())[-1]["swipes"] == ["She frowns", "She pours"]
    assert b"rainy" in (await table.command("chat export")).files[0].data
    assert await count(table, Derived, chat_id=2, kind="memo") == 1
    await table.exchange("Bread", "She slices")
    assert "She pours" in table.prompt and "Stew" not in table.prompt

    await table.command("chat resume", chat="#1")
    assert await table.stored() == STORY


@on("discord-channel", "telegram-topic")
async def test_a_branch_gets_a_thread_of_its_own_and_the_original_goes_on(table):
    await play(table)
    assert "new thread" in (await table.command("chat branch", message="#3", name="What if")).text
    assert await table.stored() == STORY

    table.room = [*(table.fake.channels if table.platform == "discord" else table.fake.chats).values()][-1]
    assert table.story == ["She pours"]
    await table.exchange("Bread", "She slices")
    assert "Stew" not in table.prompt


async def test_rewinding_keeps_the_story_as_it_was(table):
    await play(table)
    assert "latest message already" in (await table.command("chat rewind", message="#5")).text
    answer = await table.command("chat rewind", message="#3")
    assert table.story == [GREETING, "She pours"]
    await table.until(lambda: table.has_arrows(table.latest))
    assert answer.buttons and await table.stored() == STORY[:3]
    await table.exchange("Bread", "She slices")
    assert "Stew" not in table.prompt

    await table.command("chat resume", chat="#2")
    assert await table.stored() == STORY


async def test_deleting_asks_first_and_leaves_nothing(table):
    await play(table)
    await table.click(await table.command("chat delete"), "Cancel")
    assert await table.stored() == STORY

    await table.click(await table.command("chat delete"), "Delete")
    assert "No chats" in (await table.command("chat list")).text
    assert await count(table, Message) == 0


@on(*SHARED)
async def test_another_space_cannot_delete_a_chat(table):
    await table.start()
    table.room = table.another_space()
    assert "no chat" in (await table.command("chat delete", chat="#1")).text
    assert await count(table, Message) == 1


@on(*SHARED)
async def test_an_edit_that_changes_no_text_does_not_undo_the_edit_command(table):
    await table.start()
    said = await table.exchange("I order cider", "She pours")
    await table.command("edit", message="#2", text="I order mead")
    async with table.event():
        await table.fake.edit(said, "I order cider")
    assert await table.stored() == [GREETING, "I order mead", "She pours"]
