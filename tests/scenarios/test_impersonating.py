import asyncio

from tests.rig import Reply
from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on


async def test_a_draft_is_private_and_joins_the_story_when_sent(table):
    await table.start()
    table.llm.script("<think>Hm.</think>I ask for a room", "Upstairs")
    draft = await table.command("impersonate", by=table.player, hint="lodging")
    assert draft.private and "I ask for a room" in draft.text and "Hm." not in draft.text
    assert "lodging" in table.prompt

    await table.click(draft, "Send", by=table.player)
    messages = await table.export()
    assert [(each["name"], each["mes"]) for each in messages[1:]] == [("Ann", "I ask for a room"), ("Mira", "Upstairs")]
    assert messages[1]["is_user"] and table.story[-1] == "Upstairs"
    assert any(post.text.removeprefix("Ann\n") == "I ask for a room" for post in table.posts() + table.notices())


async def test_a_draft_can_be_edited_first(table):
    await table.start()
    table.llm.script("I ask for a room", "Here")
    form = await table.click(await table.command("impersonate"), "Edit and send")
    assert "I ask for a room" in form.text
    await table.fill("I ask for ale")
    assert await table.stored() == [GREETING, "I ask for ale", "Here"]


async def test_a_draft_that_is_not_sent_changes_nothing(table):
    await table.start()
    table.llm.script("I ask for a room", Reply(status=401))
    await table.command("impersonate")
    assert "API key" in (await table.command("impersonate")).text
    await table.exchange("Hello", "Evening")
    assert "a room" not in table.prompt and await table.stored() == [GREETING, "Hello", "Evening"]


@on(*SHARED)
async def test_an_old_drafts_button_does_not_send_the_new_one(table):
    await table.start()
    table.llm.script("First thought", "Second thought")
    first = await table.command("impersonate")
    await table.command("impersonate")
    assert "replaced" in (await table.click(first, "Send")).text
    assert await table.stored() == [GREETING]


@on(*SHARED)
async def test_stop_ends_ones_own_draft_and_nobody_elses(table):
    await table.start()
    table.llm.script(Reply("I ask for a room", stall_after=2))
    before = table.keeper.handled
    drafting = asyncio.create_task(table.command("impersonate", by=table.player))
    await table.until(lambda: table.llm.requests)
    assert "No reply" in (await table.command("stop", by=table.friend)).text
    await table.command("stop", by=table.player)
    await table.until(lambda: table.llm.requests[0].disconnected and table.keeper.handled == before + 3)
    await drafting
    assert await table.stored() == [GREETING]
