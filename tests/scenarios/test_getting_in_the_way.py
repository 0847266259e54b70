"""Commands, edits and deliveries that meet one another."""

from innkeep.adapters.room import DeliveryError
from innkeep.bot.play.screen import Screen
from tests.rig import File, Reply
from tests.samples import GREETING, card
from tests.scenarios.conftest import on

STALLED = Reply("Half of a tale", stall_after=2)


def paragraphs(count):
    return "\n\n".join(["Word " * 60 + "end."] * count)


async def begin_a_reply(table):
    table.llm.script(STALLED)
    await table.say("A tale", wait=False)
    await table.until(lambda: any("Half of" in text for text in table.previews()))


async def test_a_reply_that_can_never_be_shown_does_not_hold_up_the_story(table, monkeypatch):
    await table.start()
    show = Screen.show

    async def refusing(screen, view, **options):
        if "Cursed" in view.text:
            raise DeliveryError("platform-post-gone")
        await show(screen, view, **options)

    monkeypatch.setattr(Screen, "show", refusing)
    await table.exchange("Hello", "Cursed")
    await table.exchange("Anyone?", "Yes")
    assert table.story == [GREETING, "Yes"]


async def test_ending_a_chat_does_not_wait_for_a_reply_to_a_queued_message(table):
    await table.start()
    await begin_a_reply(table)
    table.llm.script(STALLED)
    await table.say("Queued", wait=False)
    await table.command("chat end")
    assert len(table.llm.requests) == 1


async def test_an_edit_during_a_reply_is_kept(table):
    await table.start()
    await begin_a_reply(table)
    await table.command("edit", message="#1", text="We are full", wait=False)
    await table.command("stop")
    assert table.story == ["We are full", "Half of"]


@on("discord-channel")
async def test_an_edit_that_comes_too_late_is_handed_back(table):
    await table.start()
    await table.command("edit")
    form = table.interaction
    await table.command("edit", text="Theirs")
    table.interaction = form
    assert (await table.fill("Mine")).files[0].data == b"Mine"
    assert table.story == ["Theirs"]


async def test_an_edit_made_by_mistake_can_be_reverted(table):
    await table.start()
    await table.command("edit")
    await table.click(await table.fill("I walk to the bar."), "Revert")
    assert await table.stored() == [GREETING]


@on("discord-channel", "telegram-dm")
async def test_an_enormous_edit_is_refused(table):
    await table.start()
    answer = await table.command("edit", file=File("new.txt", paragraphs(300).encode()))
    assert "30,000" in answer.text and table.story == [GREETING]


@on("terminal")
async def test_an_enormous_greeting_is_shown_in_part(table):
    await table.start(card(first_mes=paragraphs(300)))
    assert len(table.latest.text) < 31_000 and "too long to show" in table.latest.text
    assert await table.stored() == [paragraphs(300)]


@on("discord-channel")
async def test_only_the_last_part_of_a_longer_swipe_has_arrows(table):
    await table.start()
    await table.exchange("Hello", "Short")
    table.llm.script(paragraphs(8))
    await table.press("▶️")
    await table.until(lambda: [table.has_arrows(post) for post in table.posts()] == [False, False, True])


@on("discord-channel")
async def test_lengthening_an_earlier_message_posts_nothing_below_the_latest(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    await table.command("edit", message="#1", text=paragraphs(8))
    assert table.story[1:] == ["Evening"] and "too long to show" in table.posts()[0].source.text
    assert (await table.stored())[0] == paragraphs(8)
