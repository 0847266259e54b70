"""Every subcommand of `innkeep`, on the three libraries of commands_stock.py. Linux only.

    python -m benchmarks.subcommands [--whole]

Each is a real process, against the fakes. `import` reads what `export` wrote, and `inspect`, `prompt` and `recall` read
its longest chat, of ten messages to a card; those five get the largest library only with --whole. Memory is the peak
sum of the resident sizes of the process and its workers. `to-postgres` runs where TEST_DATABASE_URL names a server.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from benchmarks.commands_stock import LARGE, MEDIUM, SMALL, Size, Stock
from benchmarks.library import resident_megabytes
from innkeep.core.store.database import FILE_NAME
from tests.databases import SERVER, Databases
from tests.documents import PRESET
from tests.rig import FakeDiscord, FakeLLM, FakeTelegram
from tests.rig.launcher import INNKEEP, innkeep
from tests.samples import card

SETTINGS = '[recall]\nembeddings = "off"\n[backups]\nevery_hours = 0'
CASE = {
    "mode": "chat",
    "cards": ["card.json"],
    "chat": "chat.jsonl",
    "preset": "preset.json",
    "persona": {"name": "Ann"},
}


async def measure(home: Path, line: str, typed: str = "", until: Callable[[], object] = bool, **settings: str) -> str:
    """It is ended as soon as `until` holds."""
    (keys := home / "typed").write_text(typed)
    environment, peak, began = os.environ | settings, 0.0, time.monotonic()
    with keys.open() as stdin, (log := home / "log").open("w") as out:
        streams = {"stdin": stdin, "stdout": out, "stderr": out}
        process = subprocess.Popen([*INNKEEP, *line.split()], cwd=home, env=environment, **streams)  # noqa: ASYNC220
    while process.poll() is None and not until():
        peak = max(peak, resident_megabytes(process.pid))
        await asyncio.sleep(0.01)
    seconds = time.monotonic() - began
    if process.returncode:
        sys.exit(f"innkeep {line} failed:\n{log.read_text()[-2000:]}")
    process.terminate()
    await asyncio.to_thread(process.wait)
    return f"{seconds:.2f} s, {peak:.0f} MB"


async def on_library(home: Path, size: Size, whole: bool) -> AsyncIterator[tuple[str, str]]:
    (home / "data").mkdir(mode=0o700)
    shutil.copy(await asyncio.to_thread(Stock(size).database), home / "data" / FILE_NAME)
    async with FakeLLM(tokens_per_second=1e9) as llm, FakeDiscord() as discord, FakeTelegram() as telegram:
        yield "--help", await measure(home, "--help")
        answers = f"{discord.token}\n{llm.api_url}\n\n\n\n"
        yield "init", await measure(home, "init", answers, INNKEEP_DISCORD__API_URL=discord.api_url)
        if size == SMALL:  # It differs from the next only by the SDK that it loads.
            innkeep(home, llm, telegram=telegram, owners=["telegram:1"], extra=SETTINGS)
            yield "run, until Telegram is polled", await measure(home, "run", until=lambda: telegram.polls)
        innkeep(home, llm, discord, owners=["discord:1"], extra=SETTINGS)
        yield "run, until Discord is ready", await measure(home, "run", until=lambda: discord.gateway.ready)
        innkeep(home, llm, extra=SETTINGS)
        yield "doctor", await measure(home, "doctor")
        yield "chat, opened and left", await measure(home, "chat")
    yield "backup", await measure(home, "backup copy.db")
    yield "restore", await measure(home, "restore copy.db")
    if whole:
        async for row in on_files(home):
            yield row
    if whole and SERVER:
        url = (databases := Databases()).url(home)
        yield "to-postgres", await measure(home, "to-postgres", INNKEEP_DATABASE=url)
        databases.close()


async def on_files(home: Path) -> AsyncIterator[tuple[str, str]]:
    yield "export", await measure(home, "export out")
    yield "import", await measure(home, "import out", INNKEEP_DATA_DIR="imported")
    shutil.copy(max((home / "out").rglob("*.jsonl"), key=lambda path: path.stat().st_size), home / "chat.jsonl")
    (home / "card.json").write_bytes(card().data)
    (home / "preset.json").write_text(json.dumps(PRESET | {"openai_max_context": 8192}))
    (home / "case.json").write_text(json.dumps(CASE))
    yield "inspect", await measure(home, "inspect chat.jsonl")
    yield "prompt", await measure(home, "prompt case.json")
    yield "recall", await measure(home, "recall chat.jsonl", "Where is the ferry?\n")


def report(whole: bool) -> None:
    async def fill(size: Size) -> None:
        with tempfile.TemporaryDirectory() as folder:
            async for name, figures in on_library(Path(folder), size, whole or size != LARGE):
                rows[name].append(figures)

    rows: dict[str, list[str]] = defaultdict(list)
    for size in (SMALL, MEDIUM, LARGE):
        asyncio.run(fill(size))
    print("| innkeep | 100 cards, 10,000 messages | 10 times that | 100 times that |\n|---|---|---|---|")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join([*figures, '', ''][:3])} |")


if __name__ == "__main__":
    report("--whole" in sys.argv)
