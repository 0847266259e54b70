"""Memory when the model balks, and when players go back over what it has done."""

import itertools

from sqlalchemy import select

from innkeep.core.store.tables import Chat, Message, Role, Status
from tests.rig import Reply
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.crew import Crew, whole
from tests.scenarios.remembering import FACT, PADDING, Keeper, excerpt_in, on_record, records

PEOPLE = "[Table: Recall character_table]"


@on("terminal")
async def test_a_passage_that_the_provider_refuses_does_not_slow_the_rest(table):
    keeper = await Keeper(table).open(replies=1, context=8000)
    stopped = Reply("", finish_reason="content_filter")
    keeper.records = lambda request: stopped if "grim" in excerpt_in(request) else records(request)
    await keeper.say("A grim fact0.")
    for number in range(1, 14):
        await keeper.say(f"We find fact{number}.")
        assert number < 3 or f"fact{number - 1}" in FACT.findall(await keeper.held())
    assert sum("grim" in excerpt_in(each) for each in keeper.calls) <= 5
    assert "last update failed" in (await table.command("memory")).text

    keeper.records = records
    await table.command("memory on")
    await keeper.say("Well.")
    assert "fact0" in await keeper.held() and "failed" not in (await table.command("memory")).text


@on("terminal")
async def test_an_early_edit_does_not_have_the_whole_story_read_again(table):
    keeper, numbers = await Keeper(table).open(replies=1, context=8000), itertools.count()

    def never_the_same_title(request):
        ended = [{"title": title, "status": "resolved"} for title in on_record(request)[:1]]
        begun = [{"title": f"Errand{next(numbers)}", "status": "active"}] * (len(on_record(request)) < 2)
        return {"event": [{"summary": "It happened"}], "thread": ended + begun}

    keeper.records = never_the_same_title
    for number in range(8):
        await keeper.say(f"We find fact{number}.")
    before = len(keeper.calls)
    await table.command("edit", message="#2", text="We find nothing.")
    await keeper.say("Well.")
    assert FACT.findall(" ".join(map(excerpt_in, keeper.calls[before:]))) == ["fact7", "fact1"]
    assert "Errand1." not in await keeper.held() and "Errand2." in await keeper.held()


@on("terminal")
async def test_corrections_of_events_outlive_a_mended_typo_but_not_a_deletion(table):
    keeper = await Keeper(table).open(replies=1)
    for text in ("We find fact1.", "We find fact2.", "Well."):
        await keeper.say(text)
    events = {FACT.search(each.text)[0]: each.id for each in (await keeper.graph()).tops() if FACT.search(each.text)}
    await table.command("memory edit", row=f"#{events['fact1']}", column="summary", text="It was a fake")
    await table.command("memory forget", row=f"#{events['fact2']}")

    await table.command("edit", message="#2", text="We find fact1 and fact3.")
    await table.command("edit", message="#4", text="We find fact2 and fact4.")
    await keeper.say("Well.")
    assert "It was a fake" in await keeper.held() and not FACT.findall(await keeper.held())

    await table.command("hide", message="#2")
    await keeper.say("Well.")
    assert "It was a fake" not in await keeper.held()


@on("terminal")
async def test_a_swipe_recalls_a_row_that_was_just_added_and_keeps_its_quotes_in_a_branch(table):
    keeper = await Keeper(table).open()
    await keeper.say("The brass key lies under the anvil.")
    await keeper.pass_time(13)
    assert "under the anvil" in await keeper.say("Where would Tobin put a brass key?")

    await table.command("chat branch")
    await table.command("swipe")
    assert "under the anvil" in keeper.prompt
    await table.command("memory add", type="character_sheet", name="Tobin", text="| The smith")
    await table.command("swipe")
    assert "| Tobin | The smith |" in keeper.block(PEOPLE)


@on("terminal")
async def test_memory_from_a_chat_with_a_deleted_message_fits_its_exported_copy(table):
    keeper = await Keeper(table).open(replies=1)
    for number in range(1, 5):
        await keeper.say(f"We find fact{number}.")
    async with table.inn.chats.writing((await table.inn.chats.current("owners", table.room.key)).id) as tree:
        await tree.remove((await tree.latest(20))[1])
    await keeper.say("Well.")
    story, memory = [(await table.command(f"{what} export")).files[0] for what in ("chat", "memory")]
    await table.command("chat import", file=story, card="Mira")
    await table.command("memory import", file=memory)
    assert set(FACT.findall(await keeper.held())) == {"fact2", "fact3", "fact4"}
    await table.command("hide", message="#5")
    assert set(FACT.findall(await keeper.held())) == {"fact2", "fact4"}


@on("terminal")
async def test_what_scripts_keep_from_the_model_does_not_come_back_through_memory(table):
    keeper = await Keeper(table).open()
    script = {"findRegex": "/<ooc>.*?<.ooc>/gs", "replaceString": "", "placement": [1, 2], "promptOnly": True}
    old = script | {"findRegex": "/.+/gs", "minDepth": 24}  # It empties old messages, which memory is there to keep.
    await table.start(card("Wren", extensions={"regex_scripts": [script, old]}), "Wren")
    await table.command("memory on")
    await keeper.say("The brass key lies under the anvil. <ooc>fact1</ooc>")
    await keeper.say(f"<ooc>{PADDING} The brass key is fact2. {PADDING}</ooc> Well.")
    await keeper.pass_time(16)
    assert "under the anvil" in await keeper.say("Where is the brass key?")
    await table.command("squash new", first="#1", last="#5")
    assert "under the anvil" in table.prompt
    assert not any(FACT.findall(each.prompt) for each in table.llm.requests)


@on("discord-channel")
async def test_a_whisper_that_only_recall_brings_back_is_still_a_secret(table):
    crew = Crew(table)
    await table.start()
    await table.command("whisper", by=table.player, card="Mira", text="The brass key lies under the anvil.")
    async with table.inn.db.read() as session:
        chat_id = await session.scalar(select(Chat.id))
    async with table.inn.chats.writing(chat_id) as tree:
        for _ in range(300):
            await tree.append(Message(role=Role.NARRATOR, status=Status.DONE, name="", text=PADDING))
    await table.command("memory search", text="rain")  # It waits for the index.
    await table.command("agents use", workflow="Stepped thinking")
    await table.command("agents on")
    crew.will("thoughts", {"text": "It is under the anvil"})
    await table.say("Mira, where is the brass key?", by=table.friend)
    assert "lies under the anvil" in crew.prompt("thoughts")
    assert "anvil" in whole(await table.command("agents thoughts", by=table.player))
    for name in ("agents thoughts", "agents trace", "prompt", "memory last"):
        assert "anvil" not in whole(await table.command(name))
