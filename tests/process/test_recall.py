"""`innkeep recall`, and recall with real models."""

import json
import os
from contextlib import suppress

import pytest

from innkeep.core.library.documents import Library
from innkeep.core.memory.recall.deep import deep_recall
from innkeep.core.memory.recall.found import Recalled
from innkeep.core.tasks.task import TaskFailed
from innkeep.core.tasks.tasks import Tasks
from tests.core.conftest import db  # noqa: F401
from tests.core.test_deep_recall import tree_query
from tests.core.test_recall import CHATTER, TICKET
from tests.process.conftest import run
from tests.process.test_real_backends import connection, model  # noqa: F401
from tests.scenarios.remembering import chat_file


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "chat.jsonl").write_bytes(chat_file([*CHATTER, "My hound is grey.", "Ключ лежит под мостом."]).data)
    return tmp_path


async def test_each_line_gets_its_messages(folder):
    status, said = await run(folder, "recall", "chat.jsonl", "--limit", 1, "--json", typed="A hound?\n\nГде ключи?")
    assert status == 0 and [json.loads(line)["messages"] for line in said.splitlines()] == [[30], [], [31]]
    assert "30  Mira: My hound is grey." in (await run(folder, "recall", "chat.jsonl", typed="hound"))[1]
    assert [each.name for each in folder.iterdir() if each.name != "data"] == ["chat.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["gone.jsonl"], "gone.jsonl"), (["chat.jsonl", "--limit", 0], "1 to")]
)
async def test_a_mistake_is_named(folder, arguments, cause):
    status, said = await run(folder, "recall", *arguments)
    assert status == 1 and cause in said and "Traceback" not in said


@pytest.mark.skipif(not os.environ.get("TEST_DOWNLOADS"), reason="set TEST_DOWNLOADS=1 to download a 0.2 GB model")
async def test_the_local_model_finds_meaning_across_languages(folder, monkeypatch):
    monkeypatch.setenv("INNKEEP_RECALL__EMBEDDINGS", "local")
    typed = "What colour is your dog?\n钥匙在哪里？\n"
    _, said = await run(folder, "recall", "chat.jsonl", "--limit", 1, "--json", typed=typed, seconds=900)
    assert [json.loads(line)["messages"] for line in said.splitlines()] == [[30], [31]]


async def test_a_tiny_model_can_select_only_what_it_may(db, model):  # noqa: F811
    task, query = await Tasks(Library(db), {"default": model}).open(TICKET, reply_tokens=150), tree_query()
    found = Recalled()
    with suppress(TaskFailed):  # A turn then uses fast recall's result.
        found = await deep_recall(task, query, found, nodes=2)
    assert len(found.nodes) <= 2 and all(query.wanted(query.graph.nodes[each.node.id]) for each in found.nodes)
