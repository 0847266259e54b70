from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on


async def test_a_hidden_message_stays_in_the_chat_and_out_of_the_prompt(table):
    await table.start()
    await table.exchange("A secret", "Evening")
    answer = await table.command("hide", message="#2")
    await table.exchange("Hello", "Again")
    assert "A secret" not in table.prompt and "Evening" in table.prompt
    assert await table.stored() == [GREETING, "A secret", "Evening", "Hello", "Again"]

    await table.click(answer, "Unhide")
    await table.exchange("More", "Yes")
    assert "A secret" in table.prompt


async def test_every_swipe_of_a_hidden_reply_is_hidden(table):
    await table.start()
    await table.exchange("Hello", "Evening")
    table.llm.script("Morning")
    await table.command("swipe")
    await table.command("hide")
    await table.command("previous")
    await table.exchange("Well?", "Yes")
    assert "Evening" not in table.prompt and "Morning" not in table.prompt

    assert "#3" in (await table.command("unhide")).text.replace("\\", "")
    assert "No message" in (await table.command("unhide")).text


@on(*SHARED)
async def test_a_player_cannot_hide_what_another_wrote(table):
    await table.start()
    await table.exchange("Mine", "Evening", by=table.player)
    assert "Only Ann" in (await table.command("hide", message="#2", by=table.friend)).text
