"""Play a short story in the terminal, and keep its database for the migrations of later versions to be tested on.

Run `python -m tests.old_databases.play` when a version's tables are final. It writes VERSION.db beside this file.
"""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.process.conftest import run
from tests.rig import FakeLLM
from tests.samples import GREETING, book, card_json, png

HERE = Path(__file__).parent
LORE = "The cellar floods every spring."
FILES = {
    "mira.png": png(chara=card_json("Mira")),
    "tobin.json": json.dumps(card_json("Tobin")).encode(),
    "Cellar.json": json.dumps(book({"keys": ["cellar"], "content": LORE})).encode(),
}
LINES = [
    "/card import mira.png",
    "/card import tobin.json",
    "/lore import Cellar.json",
    "/persona new Ann",
    "/card rename Tobin Toby",
    "/chat start Mira",
    "/lore bind Cellar",
    "/note edit Rain all night.",
    "Is there a room?",
    "/swipe",
    "/whisper Mira I have the key.",
    "/cast add Toby",
    "/cast mute Toby",
    "/memory on",
    "Где погреб?",
    "/agents on",
    "/agents off",
    "/memory off",
]
REPLIES = ["One is free.", "The attic is yours.", "Keep it hidden.", "Under the stairs."]
STORY = [GREETING, "Is there a room?", REPLIES[1], "I have the key.", REPLIES[2], "Где погреб?", REPLIES[3]]


async def play(folder):
    """The path of the database that results."""
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    async with FakeLLM() as llm:
        llm.script(*REPLIES)
        (folder / "innkeep.toml").write_text(f'[connections.default]\nurl = "{llm.api_url}"\n[terminal]\nname = "Ann"')
        status, output = await run(folder, "chat", typed="\n".join(LINES) + "\n")
    assert status == 0 and STORY[-1] in output, output
    return folder / "data/innkeep.db"


def main():
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(asyncio.run(play(Path(folder))))) as played:
        (version,) = played.execute("SELECT version_num FROM alembic_version").fetchone()
        (target := HERE / f"{version}.db").unlink(missing_ok=True)
        played.execute("PRAGMA journal_mode = DELETE")
        played.execute("PRAGMA page_size = 1024")  # Most tables hold a row or two.
        played.execute("VACUUM INTO ?", [str(target)])
    print(target)


if __name__ == "__main__":
    main()
