"""Real models. `.ci/run` provides them; elsewhere these tests are skipped."""

import os
import re
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from innkeep.core.llm.discovery import USUAL_PORTS
from tests.process.conftest import run
from tests.process.test_chat import configure
from tests.rig import FakeDiscord

REPLY = re.compile(r"Who are you\?\s+Odile\n\S")


async def test_an_exchange_with_llama_server(tmp_path, real_server):
    configure(tmp_path, real_server("llamacpp"))
    status, output = await run(tmp_path, "chat", typed="Who are you?\n", seconds=900)
    assert status == 0 and REPLY.search(output) and "⚠" not in output


@pytest.mark.skipif(not os.environ.get("TEST_DOWNLOADS"), reason="set TEST_DOWNLOADS=1 to download a 0.7 GB model")
async def test_the_start_script_plays_with_nothing_set_up(tmp_path):
    async with AsyncExitStack() as stack:
        for port in USUAL_PORTS.values():  # Taken by servers of ours that are no models.
            squatter = FakeDiscord()
            squatter.port = port
            await stack.enter_async_context(squatter)
        start = [sys.executable, Path(__file__).parents[2] / "start.py"]
        status, output = await run(tmp_path, command=start, typed="Who are you?\n", seconds=1800)
    assert status == 0 and REPLY.search(output) and "⚠" not in output
    assert (tmp_path / "data/innkeep.db").exists()
