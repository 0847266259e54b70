import pytest

from tests.databases import postgres_only
from tests.process.conftest import linux_only
from tests.soak.run import Plan, soak


@linux_only
@pytest.mark.parametrize("processes", [1, pytest.param(2, marks=postgres_only)])
async def test_a_short_soak_loses_nothing_and_leaves_nothing_stuck(processes, tmp_path, databases):
    plan = Plan(chats=12, seconds=40, kills=2, messages=50, upsets=16, failing_calls=0.05, processes=processes)
    report = await soak(plan, tmp_path, databases.url(tmp_path / "0" / "data"))
    assert report["faults"] == []
    assert report["outcome"]["stored"] >= plan.messages and report["done"]["kills"] == plan.kills
