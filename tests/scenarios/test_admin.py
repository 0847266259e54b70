"""/admin"""

import re

from innkeep.core.turn import Turns
from tests.rig import Reply
from tests.scenarios.conftest import SHARED, on

STORY = "canary story"


async def test_an_owner_follows_a_faults_code_to_the_log_which_holds_no_key_or_story(table, monkeypatch, caplog):
    async def fail(*_):
        raise KeyError(STORY)

    table.settings["connections"]["default"]["key"] = "canary-key"
    await table.restart()
    if table.platform == "telegram":
        table.room, table.host, table.player = table.fake.dm(table.owner), table.owner, table.owner
    await table.start()
    await table.exchange(STORY, "Welcome")
    await table.exchange("Again", Reply(status=401))
    monkeypatch.setattr(Turns, "write", fail)
    await table.say("And again")
    code = re.search(r"under\s+(\w{6})", table.notice.text)[1]

    status = await table.command("admin status")
    assert status.private and "running 0 of 4 · waiting 0 · calls 1 · failed 1" in status.text
    assert "model-bad-key" in status.text and re.search(rf"{code}.*KeyError", status.text)
    entry = (await table.command("admin logs", code=code.upper())).files[0].data.decode()
    tail = (await table.command("admin logs")).files[0].data.decode()
    assert "test_admin.py" in entry and entry in tail and "A reply failed" in tail
    assert "canary" not in tail + status.text
    assert "None of the latest" in (await table.command("admin logs", code="zzzzzz")).text
    (fault,) = [record for record in caplog.records if record.levelname == "ERROR"]
    caplog.get_records("call").remove(fault)  # It was meant.


@on(*SHARED)
async def test_admin_is_for_owners_and_never_in_public(table):
    await table.command(
        "access grant", who=table.player if table.platform == "discord" else table.player.id, level="game-master"
    )
    for name in ("admin status", "admin logs", "admin reload")[: 1 if table.platform == "telegram" else None]:
        assert "person who runs this bot" in (await table.command(name, by=table.player)).text
    if table.platform == "telegram":
        table.room = table.fake.group("Open", table.owner, bot_admin=False)
        assert "Others would see" in (await table.command("admin status")).text
