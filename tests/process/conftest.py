"""These tests run `innkeep` as a process of its own."""

import asyncio
import sys

import pytest

from tests.databases import SERVER
from tests.rig import FakeLLM
from tests.rig.launcher import INNKEEP

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the launcher reads /proc")


@pytest.fixture(autouse=True)
def database_of_the_process(tmp_path, monkeypatch, databases, no_operator_settings):
    if SERVER:
        monkeypatch.setenv("INNKEEP_DATABASE", databases.url(tmp_path / "data"))


@pytest.fixture
async def llm():
    async with FakeLLM() as fake:
        yield fake


async def run(folder, *arguments, typed="", command=INNKEEP, seconds=120):
    """The exit status, and everything that was printed."""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(*command, *map(str, arguments), cwd=folder, **pipes)
    try:
        output, _ = await asyncio.wait_for(process.communicate(typed.encode()), seconds)
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, output.decode()
