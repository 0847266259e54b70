"""Choosing among a folder's files, and parsing them in other processes."""

import json
import multiprocessing
from contextlib import closing

from innkeep.core.transfer import parsing
from innkeep.core.transfer.layout import safe_stem, sort_out
from innkeep.core.transfer.parsing import Workers
from innkeep.core.transfer.sources import survey
from tests.samples import card_json


def test_of_the_programs_own_folder_only_the_library_is_read():
    wanted = ["st/data/ann/characters/Mira.png", "st/data/ann/chats/user/old.jsonl", "st/data/ann/settings.json"]
    others = ["st/server.js", "st/config.yaml", "st/default/content/settings.json", "st/data/_uploads/a.json"]
    others += ["st/data/ann/secrets.json", "st/data/ann/backups/secrets_migration_1.json", "__MACOSX/st/._a.png"]
    assert [str(path) for path, _ in sort_out(wanted + others).wanted] == wanted


def test_a_name_never_leads_out_of_its_folder_or_to_a_device():
    assert [*map(safe_stem, ["..", "a/../b", "CON", "Dr. Who?"])] == ["Untitled", "a_.._b", "_CON", "Dr. Who_"]
    assert len(safe_stem("酒" * 200).encode()) < 240


async def test_no_file_is_lost_when_a_worker_dies(tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "AHEAD", 1)
    for number in range(4):
        (tmp_path / f"{number}.json").write_text(json.dumps(card_json(f"Guest {number}")))
    items, names = survey([tmp_path]).items, []
    with closing(Workers()) as workers:
        async for _, parsed in workers.parse(items):
            if not names:
                multiprocessing.active_children()[0].kill()
            names.append(parsed.documents[0].name)
    assert names == [f"Guest {number}" for number in range(4)]
