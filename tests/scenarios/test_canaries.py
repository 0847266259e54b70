"""Keys and story text, followed through every feature into logs, errors, metrics, exports and tables."""

import asyncio
import gc
import logging
import sys
from collections import deque
from types import FunctionType, ModuleType

import httpx
import pytest

from innkeep.bot.control.monitoring import monitoring
from innkeep.bot.logs import Discreet
from innkeep.core.privacy.holdings import Fate, holdings
from tests.ports import reserved_port
from tests.rig import Reply
from tests.scenarios.conftest import on
from tests.scenarios.living import ANN, BEN, HOME, MASTER, MODEL_KEY, OWNER, Hall, Town, marks, open_town, parrot

pytestmark = on("terminal")

# These need a download, a story past its window, unfinished work, a card's update or Discord itself.
UNFILLED = {"recall_vectors", "memory_cores", "memory_rebuilds", "editions", "bookmarks"}


@pytest.fixture
async def town(table, caplog):
    caplog.set_level(logging.DEBUG, "innkeep")
    async with open_town(table) as town:
        home, own = town.home, town.private(ANN)
        await town.furnish(home, MASTER, "homemark1")
        await town.play(home, ANN, "annmark1")
        await town.play(home, BEN, "benmark1")
        await town.say(home, BEN, "And I was here after her. benmark2")
        await town.confide(home, ANN, "annmark2")
        await town.confide(home, BEN, "benmark3")
        await town.do(home, BEN, "assistant close")
        await town.say(home, BEN, "One more round.")
        await town.keep_house(home, MASTER)
        await town.furnish(own, ANN, "annmark3")
        await town.play(own, ANN, "annmark4")
        await town.keep_house(own, ANN)
        yield town


async def erase(town, room, person):
    question = await town.do(room, person, "privacy delete")
    assert "Your data is erased" in (await town.press(room, person, question.actions[0])).text


def tables_with(rows, text):
    return [name for name, some in rows.items() if text.lower() in repr(some).lower()]


def holders(inn, mark):
    """The chains of objects by which the bot holds on to it."""
    beyond = (type, ModuleType, FunctionType, asyncio.AbstractEventLoop, logging.Logger, Town, Hall)
    modules = [(vars(module), name) for name, module in sys.modules.items() if name.startswith("innkeep.")]
    seen, waiting, found = {}, deque([(inn, ""), *modules]), set()
    while waiting:
        each, path = waiting.popleft()
        if id(each) not in seen and not isinstance(each, beyond):
            seen[id(each)] = each
            if isinstance(each, str) and mark in each.lower():
                found.add(path)
            waiting += ((inner, f"{path}/{type(each).__name__}") for inner in gc.get_referents(each))
    return sorted(found)


async def test_an_export_is_all_theirs_and_erasure_leaves_nothing_of_it(table, town):
    before = await town.rows()
    filled = {each.name for each, holding in holdings() if holding.fate is Fate.NOBODYS or before.get(each.name, True)}
    assert before.keys() - filled <= UNFILLED, "Have tests/scenarios/living.py use the feature that fills it"
    derived = {"derived", "memory_entries", "messages", "proposals", "search_notes", "squashes", "whispers"}
    assert derived <= set(tables_with(before, "annmark"))

    hers = await town.do(town.home, ANN, "privacy export")
    assert marks(hers.text) >= {"annmark1", "annmark2", "annmark3", "annmark4"}
    assert BEN.id not in hers.text and MASTER.id not in hers.text and "benmark3" not in hers.text
    assert not [key for key in town.keys if key in hers.text]
    assert not marks((await town.do(town.home, MASTER, "privacy export")).text) & {"annmark1", "annmark2", "benmark1"}

    assert holders(table.inn, "annmark")
    await erase(town, town.home, ANN)
    assert not (held := holders(table.inn, "annmark")), "\n".join(held)
    after = await town.rows()
    assert tables_with(after, "annmark") == tables_with(after, ANN.name) == []
    assert not any(table.on_disk(text) for text in ("annmark", "ANNMARK", ANN.name))
    assert set(tables_with(after, ANN.id)) == {"erasures", "grants", "spending"}
    used = {each[name] for each in after["documents"] for name in ("image", "avatar", "assets")} - {None}
    assert {blob["digest"] for blob in after["blobs"]} == used

    def bens(rows):
        kept = [row["text"] for row in rows["messages"] if row["person"] == BEN.id and row["role"] != "character"]
        return kept, [row["text"] for row in rows["whispers"] if row["person"] == BEN.id]

    def shape(rows):
        return [(row["id"], row["parent_id"], row["depth"]) for row in rows["messages"] if row["chat_id"] <= 2]

    assert bens(after) == bens(before) and shape(after) == shape(before)
    assert "Odo benmark1" in repr(after["memory_entries"]), "What he wrote into memory by hand is his"

    asked = len(table.llm.requests)
    shown = [await town.do(town.home, MASTER, name) for name in ("prompt", "memory list", "chat export", "search show")]
    shown += [await town.do(town.home, MASTER, "memory search", text="ferry")]
    await town.say(town.home, BEN, "Where were we?")
    read = marks(" ".join([*(each.text for each in shown), *(each.prompt for each in table.llm.requests[asked:])]))
    assert "benmark1" in read and not [mark for mark in read if mark.startswith("ann")]

    await town.do(town.home, OWNER, "privacy erase", who=HOME, ok=1)
    assert {name for name, some in (await town.rows(HOME)).items() if some} == {"spending"}
    assert not table.on_disk("homemark")


async def test_no_key_or_story_text_reaches_a_log_an_error_a_metric_or_a_file(table, town, caplog, monkeypatch):
    home, notices = town.home, len(town.home.shown)
    for server in (*town.services, table.llm):
        server.fail_next(1, 401)
    await town.say(home, BEN, "Everything fails. benmark4")
    table.llm.responder = lambda _: Reply(status=400)
    await town.say(home, BEN, "The model refuses. benmark4")
    table.llm.responder = parrot

    quoting = ValueError(f"benmark4 {MODEL_KEY}")

    async def broken(*_):
        raise quoting

    with monkeypatch.context() as patch:
        patch.setattr(table.inn.chats, "current", broken)
        fault = await town.run(home, MASTER, "chat export")
    errors = [fault.text, *(line for line in home.shown[notices:] if "⚠" in line)]
    assert len(errors) > 2

    port = reserved_port()
    async with monitoring(table.inn, "127.0.0.1", port), httpx.AsyncClient(trust_env=False) as client:
        pages = [(await client.get(f"http://127.0.0.1:{port}/{page}")).text for page in ("metrics", "health")]
    assert "innkeep_model_calls" in pages[0]
    told = [(await town.do(home, OWNER, name)).text for name in ("admin status", "admin logs", "usage", "privacy show")]
    assert all(what in told[-1] for what in ("for memory", "for agents", "for translation", "read aloud", "Voice"))

    records = caplog.get_records("setup") + caplog.get_records("call")
    log = [Discreet(()).format(record) for record in records if not record.name.startswith("aiohttp")]
    assert any("ValueError" in line for line in log)
    for text in (*errors, *pages, *told, *log):
        assert not marks(text) and not [key for key in town.keys if key in text], text
    caplog.clear()  # The fault was meant.

    exports = ("chat export", "memory export", "search export", "agents export", "prompt", "doctor")
    files = " ".join([(await town.do(home, MASTER, name)).text for name in exports])
    assert not marks(files) & {"annmark3", "annmark4"}
    assert not [key for key in town.keys if key in files or table.on_disk(key)]
    data = table.folder / "data"
    assert [path.name for path in (data, *data.rglob("*")) if path.stat().st_mode & 0o077] == []
