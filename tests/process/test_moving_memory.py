import json

from tests.process.conftest import run
from tests.process.test_chat import configure
from tests.samples import card_json
from tests.scenarios.remembering import chat_file


async def test_lukers_memory_comes_in_with_its_chat_only_once_and_goes_out_with_it(llm, tmp_path, monkeypatch):
    node = {"type": "character_sheet", "title": "Tobin", "fields": {"goal": "Guard the key"}, "seqTo": 2}
    commit = {"floor": 2, "swipeId": 0, "patches": [{"op": "add", "path": "/nodes", "value": {"n_1": node}}]}
    (chats := tmp_path / "luker/chats/Mira").mkdir(parents=True)
    (tmp_path / "luker/Mira.json").write_text(json.dumps(card_json()))
    (chats / "old.jsonl").write_bytes(chat_file(["One", "Two", "Three", "Four", "Five"]).data)
    for chat in ("old", "lost"):
        (chats / f"{chat}.luker-state.memory_graph__floor_log.json").write_text(json.dumps({"commits": [commit]}))
    configure(tmp_path, llm.api_url)

    _, receipt = await run(tmp_path, "import", "luker")
    assert "1 memory graph" in receipt and "not beside it" in receipt
    assert "memory graph" not in (await run(tmp_path, "import", "luker"))[1]
    assert "1 memory graph" in (await run(tmp_path, "export", "out"))[1]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    configure(elsewhere, llm.api_url)
    monkeypatch.delenv("INNKEEP_DATABASE", raising=False)  # Another install has a database of its own.
    assert "1 memory graph" in (await run(elsewhere, "import", "../out"))[1]
    _, output = await run(elsewhere, "chat", typed="/chat resume 1\n/memory list\n/hide #2\n/memory list\n")
    assert output.count("Guard the key") == 1 and "no such rows" in output and not llm.requests
