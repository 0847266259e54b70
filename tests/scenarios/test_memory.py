import io
import itertools
import json
import random
import re
from types import SimpleNamespace

import pytest
from PIL import Image
from sqlalchemy import Engine, event

from innkeep.core.chats.witnesses import ALOUD
from innkeep.core.llm.queue import Ticket
from tests.rig import File, Reply
from tests.samples import card
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.remembering import FACT, PADDING, Keeper, asked_for, chat_file, excerpt_in, records

CORE, PEOPLE = "[Table: Core event_table]", "[Table: Recall character_table]"


async def test_what_has_left_the_window_is_remembered_shown_and_corrected(table):
    keeper = await Keeper(table).open()
    await keeper.say("Tobin wants fact1. Tobin is called Fox. We seek fact2.")
    await keeper.pass_time()
    await keeper.say("Where is Fox?")
    assert "fact1" in keeper.block(CORE) and "| Quest fact2 |" in keeper.block("[Table: Core thread_table]")
    assert "| Tobin | Fox | fact1 |" in keeper.block(PEOPLE)

    last = (await table.command("memory last")).text
    assert "named as “Fox”" in last and "Core: always sent" in last
    assert "Tobin" in (await table.command("memory search", text="Fox")).text
    picture = (await table.command("memory graph", row="Tobin")).files[0]
    assert min(Image.open(io.BytesIO(picture.data)).size) > 100

    await table.command("memory edit", row="Fox", column="goal", text="Peace | quiet {{user}}")
    await keeper.say("Tobin wants fact3.")
    await keeper.pass_time(3)
    await keeper.say("And Tobin?")
    assert "| Tobin | Fox | Peace \\| quiet {{user}} |" in keeper.block(PEOPLE)

    forgotten = await table.command("memory forget", row="Tobin")
    assert PEOPLE not in await keeper.say("Tobin wants fact4.")
    await table.click(forgotten, "Undo")
    assert PEOPLE in await keeper.say("Tobin?")


@on("terminal")
@pytest.mark.parametrize("mode", ["auto", "off"])
async def test_a_chat_that_fits_or_is_off_costs_no_call_and_no_query(table, mode):
    keeper, statements = await Keeper(table).open(mode), []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        await keeper.pass_time(3 if mode == "auto" else 12)
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert keeper.calls == [] and statements and not [each for each in statements if "memory_" in each]


@on("terminal")
async def test_auto_is_ready_when_the_first_block_leaves_and_stays_cheap(table):
    keeper = await Keeper(table).open("auto", context=4096, replies=5)
    for number in range(100):
        prompt = await keeper.say(f"We seek fact{number}." * (number % 9 == 0) + f" fact{number}" + PADDING, PADDING)
        assert "fact0" in prompt
    assert len(keeper.calls) / len(keeper.replies) <= 0.35
    told = "".join(map(excerpt_in, keeper.calls))
    assert all(told.count(f" fact{number} ") == 1 for number in range(90))
    sizes = [len(each.prompt) for each in keeper.calls if "event" in asked_for(each)]
    assert max(sizes[-4:]) < 1.15 * max(sizes[:4])
    assert any(node.level for node in (await keeper.graph()).nodes.values())

    ends = [(each.prompt, each.prompt.rfind("|", 0, each.prompt.index("The rain")) + 1) for each in keeper.replies]
    cores, starts = [text[:end] for text, end in ends], [text[end : end + 500] for text, end in ends]
    steps = itertools.pairwise(zip(starts, cores, strict=True))
    assert all(core == earlier for (was, earlier), (start, core) in steps if start == was) and len(set(cores)) > 3


@on("terminal")
async def test_swipes_cost_nothing_and_reuse_the_choice_across_a_restart(table):
    keeper = await Keeper(table).open()
    await keeper.say("Tobin wants fact1.")
    await keeper.pass_time(13)
    prompt = await keeper.say("Where is Tobin?")
    calls = len(keeper.calls)
    for command in ("swipe", "previous", "next", "swipe"):
        await table.command(command)
        await keeper.idle()
        assert keeper.prompt == prompt
        await table.restart()
    assert PEOPLE in prompt and len(keeper.calls) == calls

    await table.command("edit", message="#2", text="Nothing much.")
    await table.command("swipe")
    assert "fact1" not in keeper.prompt


@on("terminal")
async def test_recall_stays_short_in_a_large_context_unless_the_chat_sets_a_budget(table):
    keeper, names = await Keeper(table).open(context=16384), [f"Guest{letter}" for letter in "abcdefgh"]
    await table.command("chat import", file=chat_file([PADDING * 4] * 60), card="Mira")
    await table.command("memory on")
    sheets = [{"id": name, "title": name, "fields": {"title": name, "goal": "Gold. " * 100}} for name in names]
    nodes = {each["id"]: each | {"type": "character_sheet", "seqTo": 1} for each in sheets}
    await table.command("memory import", file=File("graph.json", json.dumps({"nodes": nodes}).encode()))
    await keeper.say(f"Where are {', '.join(names)}?")
    assert 3 <= keeper.block(PEOPLE).count("| Guest") <= 5
    await table.command("memory budget", tokens=3000)
    await keeper.say(f"Where are {', '.join(names)}?")
    assert keeper.block(PEOPLE).count("| Guest") == len(names)


@on("terminal")
@pytest.mark.parametrize("seed", range(3))
async def test_no_prompt_holds_a_fact_from_off_the_path(table, seed):
    keeper, dice, numbers = await Keeper(table).open(replies=1), random.Random(seed), itertools.count()

    def line():
        start = dice.choice(["Tobin wants", "Wren wants", "We seek", "Tobin sees"])
        return f"{start} fact{next(numbers)}." + PADDING

    async def story():
        return [each["mes"] for each in await table.export() if not each.get("is_system")]

    for _ in range(12):
        await keeper.say(line(), line())
    for _ in range(25):
        keeper.reply, length = line(), len(await table.export())
        chosen, late = f"#{dice.randint(2, length)}", f"#{max(length - dice.randint(0, 5), 2)}"
        name, options = dice.choice(
            [
                *((each, {}) for each in ("swipe", "previous", "undo", "undo", "continue", "unhide")),
                *[("edit", {"message": chosen, "text": line()}), ("hide", {"message": chosen})] * 2,
                *((each, {"message": late}) for each in ("chat branch", "chat rewind")),
            ]
        )
        await table.command(name, **options)
        await keeper.idle()
        true = set(FACT.findall(" ".join(await story())))
        assert set(FACT.findall(await keeper.held())) <= true
        if dice.random() < 0.6:
            said, before = line(), len(table.llm.requests)
            await keeper.say(said, line())
            true |= set(FACT.findall(said + keeper.reply))
            assert set(FACT.findall(" ".join(each.prompt for each in table.llm.requests[before:]))) <= true

    await keeper.pass_time(5)
    assert set(FACT.findall(await keeper.held())) == set(FACT.findall(" ".join(await story())))
    assert CORE in keeper.prompt


@on("terminal")
async def test_an_edit_while_the_model_reads_is_not_lost(table):
    keeper = await Keeper(table).open(replies=1)
    await keeper.say("We find fact1.")
    table.llm.first_token_delay, before = 1, len(keeper.calls)
    await table.say("Next.")
    await table.until(lambda: len(keeper.calls) > before)
    await table.command("edit", message="#2", text="We find fact2.")
    table.llm.first_token_delay = 0
    await keeper.idle()
    assert "fact1" not in await keeper.held() and "fact2" in await keeper.held()


@on("terminal")
async def test_a_failure_skips_no_message_and_holds_up_no_other(table):
    keeper = await Keeper(table).open(replies=1)
    keeper.records = lambda request: "No." if "fact1" in excerpt_in(request) else records(request)
    for number in range(1, 6):
        await keeper.say(f"We find fact{number}.")
    assert set(FACT.findall(await keeper.held())) >= {"fact2", "fact3"} and "fact1" not in await keeper.held()
    assert "last update failed" in (await table.command("memory")).text

    keeper.records = lambda _: Reply(status=401)
    await keeper.pass_time(2)
    keeper.records = records
    await keeper.pass_time(16)
    assert set(FACT.findall(await keeper.held())) == {f"fact{number}" for number in range(1, 6)}
    assert table.notice is None and "failed" not in (await table.command("memory")).text


@on("terminal")
async def test_a_message_too_long_for_one_call_is_read_in_parts(table):
    keeper = await Keeper(table).open(replies=1)
    await keeper.say(f"fact1 {PADDING * 9} fact2")
    await keeper.pass_time(1)
    assert set(FACT.findall(await keeper.held())) == {"fact1", "fact2"}


@on("terminal")
async def test_a_character_remembers_only_what_it_witnessed(table):
    keeper = await Keeper(table).open()
    await table.command("card import", file=card("Wren"))
    await table.command("cast add", card="Wren")
    await keeper.say("Mira, Tobin wants fact1.")
    await table.command("cast remove", card="Wren")
    await keeper.say("Mira, Tobin wants fact2. We seek fact3.")
    await table.command("cast add", card="Wren")
    await table.command("whisper", card="Mira", text="Tobin wants fact4.")
    for _ in range(14):
        await keeper.say("Mira and Wren, we wait." + PADDING, PADDING)
    await table.command("memory edit", row="Tobin", column="goal", text="fact2, dearly")
    await table.command("memory pin", row="Tobin")
    assert set(FACT.findall(await keeper.say("Wren, what does Tobin want?"))) == {"fact1"}
    assert "| Tobin | fact1 |" in keeper.block(PEOPLE)
    assert {"fact2", "fact3"} <= set(FACT.findall(await keeper.say("Mira, what does Tobin want?")))
    assert "fact4" not in await keeper.held() + (await table.command("memory search", text="Tobin")).text


@on("terminal")
async def test_a_rebuild_is_estimated_resumed_and_the_only_reader_of_imported_messages(table):
    keeper = await Keeper(table).open()
    await table.command("chat import", file=chat_file([f"fact{at}{PADDING}" for at in range(81)]), card="Mira")
    await keeper.pass_time(4)
    assert keeper.calls and not FACT.findall(await keeper.held())

    asked, before = await table.command("memory rebuild"), len(keeper.calls)
    assert "about 25" in asked.text.replace("26", "25")
    table.llm.first_token_delay = 0.05
    await table.click(asked, "Start")
    await table.until(lambda: len(keeper.calls) > before + 3)
    await table.restart()
    table.llm.first_token_delay = 0
    await table.until(lambda: any("fact80" in excerpt_in(each) for each in keeper.calls))
    await keeper.idle()
    assert len(set(FACT.findall(await keeper.held()))) == 81 and len(keeper.calls) - before <= 28

    await table.command("edit", message="#1", text="fact100")
    await keeper.pass_time(1)
    assert "fact100" in await keeper.held() and "fact0 " not in await keeper.held()


@on("terminal")
async def test_deep_recall_is_one_press_away_and_falls_back(table):
    keeper = await Keeper(table).open()
    await keeper.say("Tobin wants fact1.")
    await keeper.pass_time()
    assert "deep" in (await table.click(await table.command("memory"), "Deep recall")).text
    table.llm.script(Reply(status=401))
    await keeper.say("Where is Tobin?")
    assert "| Tobin |" in keeper.block(PEOPLE) and "fast recall was used" in table.notice.text


async def test_a_fact_that_a_player_adds_is_sent_while_the_story_still_fits(table):
    keeper = await Keeper(table).open("auto")
    await table.command("memory add", type="world_rule", name="Iron", text="| Iron burns the fae")
    await table.command("memory position", tables="core", place="before-card")
    prompt = await keeper.say("Hello")
    assert "[Table: Core rule_table]" in prompt and "Iron burns the fae" in prompt and keeper.calls == []
    await table.command("memory off")
    assert "Iron" not in await keeper.say("Hello again")


@on(*SHARED)
async def test_players_correct_and_only_game_masters_switch(table):
    keeper = await Keeper(table).open()
    await table.command("memory off", by=table.player)
    await table.command("memory add", type="character_sheet", name="Tobin", by=table.player)
    await table.command("memory pin", row="Tobin", by=table.friend)
    assert "| Tobin |" in await keeper.say("Hello", by=table.player)


@on("terminal")
async def test_an_export_returns_whole_to_its_chat_and_is_the_past_of_another(table):
    keeper = await Keeper(table).open(replies=1)
    for number in range(12):
        await keeper.say(f"Tobin wants fact{number}.")
    await table.command("memory edit", row="Tobin", column="traits", text="Sly")
    held, file = await keeper.held(), (await table.command("memory export")).files[0]
    assert {"event", "character_sheet"} == {node["type"] for node in json.loads(file.data)["nodes"].values()}

    await table.click(await table.command("memory clear"), "Empty it")
    assert await keeper.held() == ""
    assert "hang on this chat" in (await table.command("memory import", file=file)).text
    assert sorted((await keeper.held()).split()) == sorted(held.split())
    await table.command("hide", message="#4")
    assert "fact1 " not in await keeper.held() + " "

    await table.command("chat start", card="Mira")
    assert "its past" in (await table.command("memory import", file=file)).text
    assert "fact1 " in await keeper.say("Tobin?") and "Sly" in keeper.block(PEOPLE)
    for wrong in (b"[]", b"{", b'{"nodes": 3}', b'{"nodes": {}}', b'{"commits": [{"floor": 0, "patches": [{}]}]}'):
        assert "Rows imported" not in (await table.command("memory import", file=File("x.json", wrong))).text
    assert "older Luker" in (await table.command("memory import", file=File("x.json", b'{"opLog": []}'))).text
    assert "Sly" in await keeper.held()


@on("terminal")
async def test_a_schema_comes_from_a_card_or_a_file_and_can_be_edited(table):
    keeper = await Keeper(table).open(replies=1)
    debt = {"id": "debt", "tableName": "debt_table", "tableColumns": ["title", "amount"], "alwaysInject": True}
    await table.start(card("Wren", extensions={"memory_graph": {"schemaOverride": [debt]}}), "Wren")
    await table.command("memory on")
    keeper.records = lambda _: {"debt": [{"title": "Tobin", "amount": 12}]}
    await keeper.pass_time(12)
    assert "| Tobin | 12 |" in keeper.block("[Table: Core debt_table]")
    assert asked_for(keeper.calls[-1]) == {"debt", "links"}

    await table.command("schema import", file=File("Debts.json", json.dumps([debt | {"tableName": "owed"}]).encode()))
    await table.command("schema bind", schema="Debts")
    assert "[Table: Core owed]" in await keeper.say("Well?")
    assert "tableColumns" in (await table.command("schema edit", schema="Debts", type="debt", text="| {}")).text
    await table.command("schema edit", schema="Debts", type="debt", text="| " + json.dumps(debt | {"tableName": "due"}))
    assert "[Table: Core due]" in await keeper.say("Well?")
    await table.command("schema rollback", schema="Debts")
    assert json.loads((await table.command("schema export")).files[0].data)["schema"][0]["tableName"] == "owed"


@on("terminal")
async def test_the_recall_model_is_asked_once_for_a_message_however_often_it_is_swiped(table):
    keeper = await Keeper(table).open()
    await keeper.say("Tobin wants fact1.")
    await keeper.pass_time()
    await table.command("model task", kind="recall", connection="default")

    def choose(request):
        if "select" not in asked_for(request):
            return records(request)
        return {
            "open": [],
            "select": [int(re.search(r"^\W*(\d+)\W.*character.*Tobin", request.prompt, re.MULTILINE)[1])],
        }

    keeper.records = choose
    await keeper.say("What a night.")
    await table.restart()
    await table.command("swipe")
    assert "| Tobin | fact1 |" in keeper.block(PEOPLE)
    assert sum("select" in asked_for(each) for each in keeper.calls) == 1
    assert "chosen by the recall model" in (await table.command("memory last")).text


@on("terminal")
async def test_an_agents_tools_read_only_what_the_speaker_knows(table):
    keeper = await Keeper(table).open(replies=1)
    for text in ("Tobin wants fact1.", "Tobin wants fact2.", "Well."):
        await keeper.say(text)
    setup = await table.inn.scenes.setup((await table.inn.chats.current("owners", table.room.key)).id)
    ticket = Ticket("owners", setup.chat.id)
    moment = SimpleNamespace(setup=setup, ticket=ticket, viewpoint=ALOUD, cue=SimpleNamespace(below=3))
    moment.scene = setup.scene(None, None)
    search, open_row = table.inn.plugins.tools["memory"](moment)
    found = await search.run(search.arguments(query="Tobin"))
    opened = await open_row.run(open_row.arguments(id=re.search(r"\[(\w+)\] character_sheet", found)[1]))
    assert set(FACT.findall(found)) == set(FACT.findall(opened)) == {"fact1"} and "involved_in" in opened


@on("terminal")
async def test_what_built_on_a_lost_fact_falls_with_it_and_a_mended_typo_costs_one_call(table):
    keeper = await Keeper(table).open(replies=1)
    for text in ("We seek fact1.", "We find fact2.", "We find fact3.", "Well."):
        await keeper.say(text)
    await table.command("edit", message="#2", text="Now we seek fact1.")
    assert set(FACT.findall(await keeper.held())) == {"fact2", "fact3"}
    before = len(keeper.calls)
    await keeper.say("Well.")
    assert "Quest fact1. active. It goes on" in await keeper.held()
    assert len(keeper.calls) == before + 2  # One for the edit, and one for the new exchange.

    await table.command("edit", message="#2", text="We rest.")
    await keeper.say("Well.")
    assert set(FACT.findall(await keeper.held())) == {"fact2", "fact3"}
    assert sum("fact3" in excerpt_in(each) for each in keeper.calls) == 2
