import pytest
from sqlalchemy import select

from innkeep.core.chats.translated import as_the_model_read
from innkeep.core.store.tables import Derived
from tests.rig import Reply
from tests.rig.services import FakeDeepL
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.senses import replies, set_up, warnings


@pytest.fixture
async def deepl(table):
    """It translates into capitals."""
    async with FakeDeepL() as fake:
        await set_up(table, translation={"service": "deepl", **fake.settings})
        await table.start(card(first_mes="Welcome."))
        yield fake
    fake.assert_clean()


def sent(deepl, target):
    return [text for language, texts in deepl.asked if language == target for text in texts]


async def test_the_room_reads_its_language_and_the_model_its_own(table, deepl):
    assert "DeepL" in (await table.command("translate on", language="Russian")).text
    assert replies(table)[-1].text == "WELCOME."

    await table.exchange("привет, Mira", "Mira nods to Ann.")
    assert replies(table)[-1].text == "Mira NODS TO Ann."
    assert "ПРИВЕТ, Mira" in table.prompt and "привет" not in table.prompt
    assert "Welcome." in table.prompt and "WELCOME" not in table.prompt

    table.llm.script("She waves.")
    await table.press("▶️")
    assert replies(table)[-1].text == "SHE WAVES."
    await table.press("◀️")
    assert replies(table)[-1].text == "Mira NODS TO Ann."
    assert (len(sent(deepl, "RU")), len(sent(deepl, "EN-US"))) == (3, 1)

    earlier = replies(table)[-1]
    assert "Mira nods to Ann." in (await table.click(earlier, "Original", by=table.player)).text
    await table.exchange("ещё", "More.")
    assert "Mira nods to Ann." in table.prompt and len(sent(deepl, "EN-US")) == 2
    if table.platform != "terminal":  # The button outlasts the arrows.
        await table.until(lambda: not table.has_arrows(earlier))
        assert "Mira nods to Ann." in (await table.click(earlier, "Original")).text
    assert await table.stored() == ["Welcome.", "привет, Mira", "Mira nods to Ann.", "ещё", "More."]


async def test_a_failing_service_leaves_the_original_and_a_way_to_try_again(table, deepl):
    await table.command("translate on", language="ru")
    deepl.fail_next(2, status=456)
    await table.exchange("привет", "She nods.")
    assert "привет" in table.prompt
    assert replies(table)[-1].text.startswith("She nods.")
    assert "shown as it was written" in warnings(table)[0] and "allowance at DeepL" in warnings(table)[0]

    await table.click(replies(table)[-1], "Translate", by=table.player)
    assert replies(table)[-1].text == "SHE NODS."
    await table.exchange("ещё", "Yes.")
    assert "ПРИВЕТ" in table.prompt


@on("terminal")
async def test_edits_are_translated_again_and_nothing_else_is(table, deepl):
    await table.command("translate on", language="ru")
    for number in range(7):
        await table.exchange(f"слово {number}", f"Word {number}.")
    await table.command("edit", text="She *frowns*.")
    assert replies(table)[-1].text == "SHE FROWNS."
    await table.command("edit", message="#2", text="давно")
    calls = len(deepl.asked)
    await table.command("prompt")
    assert len(deepl.asked) == calls

    await table.restart()
    await table.command("chat branch")
    await table.exchange("ещё", "Yes.")
    assert "ДАВНО" in table.prompt and "СЛОВО 6" in table.prompt
    assert sorted(text for _, (text,) in deepl.asked[calls:]) == ["Yes.", "давно", "ещё"]


@on("terminal")
async def test_each_direction_has_its_own_switch(table, deepl):
    assert "Name the language" in (await table.command("translate on")).text
    assert "no language called" in (await table.command("translate on", language="Elvish")).text
    await table.command("translate on", language="Simplified Chinese", what="messages")
    await table.exchange("hello", "She nods.")
    assert "HELLO" in table.prompt and table.latest.text == "She nods."

    await table.command("translate on", what="replies")
    await table.command("translate off", what="messages")
    await table.exchange("again", "She smiles.")
    assert "hello" in table.prompt and sent(deepl, "ZH-HANS") == ["She nods.", "She smiles."]
    assert "Nothing is translated" in (await table.command("translate off")).text
    assert table.latest.text == "She smiles."


@on("terminal")
async def test_whispers_and_drafts_are_translated_too(table, deepl):
    await table.command("translate on", language="ru")
    table.llm.script("I know.", "I sit down.")
    assert "I KNOW." in (await table.command("whisper", card="Mira", text="тайна")).text
    assert "ТАЙНА" in table.prompt
    assert "I SIT DOWN." in (await table.command("impersonate")).text


@on("discord-channel")
async def test_a_deleted_message_takes_its_translation_along(table, deepl):
    await table.command("translate on", language="ru")
    said = await table.exchange("a secret word", "She nods.")
    async with table.inn.chats.reading(1) as tree:
        texts = {message.id: message.text for message in await tree.latest(2)}
        assert [*(await as_the_model_read(tree.session, texts)).values()] == ["A SECRET WORD", "She nods."]
    async with table.event():
        await table.fake.delete(said)
    assert "game master" in (await table.command("translate off", by=table.player)).text
    async with table.inn.db.read() as session:
        assert "SECRET" not in str([*await session.scalars(select(Derived.body).filter_by(kind="translation"))])


@on("terminal")
async def test_a_model_translates_unless_a_service_is_set_up(table):
    await table.start(card(first_mes="Welcome."))
    table.llm.script("Добро пожаловать.")
    await table.command("translate on", language="ru")
    assert "into Russian" in table.prompt and table.prompt.endswith("Welcome.")

    table.llm.script("Hello", "*She nods.*", "*Она кивает.*")
    await table.say("Привет")
    asked, story, _ = (request.prompt for request in table.llm.requests[-3:])
    assert "into English" in asked and "Hello" in story and "Привет" not in story
    assert [post.text for post in replies(table)] == ["Добро пожаловать.", "Она кивает."]

    table.llm.script("She waves.", Reply(status=401))
    await table.command("swipe")
    assert replies(table)[-1].text == "She waves.\n(not translated)"


async def test_the_model_can_simply_be_told_its_language(table):
    await table.start()
    assert "write in 日本語 · Japanese" in (await table.command("language story", language="ja")).text
    await table.exchange("Hello", "こんにちは")
    assert "Write everything in Japanese" in table.llm.requests[-1].body["messages"][-1]["content"]
    await table.command("language story", language="{{char}} Sindarin")
    await table.exchange("Hello", "Mae govannen")
    assert "Write everything in {{char}} Sindarin" in table.prompt
    await table.command("language story", language="off")
    await table.exchange("Hello", "Hello")
    assert "Write everything in" not in table.prompt
