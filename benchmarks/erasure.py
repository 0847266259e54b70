"""How long a large export and erasure take, and how long another writer waits meanwhile.

python -m benchmarks.erasure [MESSAGES]
"""

import asyncio
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from sqlalchemy import insert

from innkeep.background import Background
from innkeep.core.chats.planting import SLICE, planting
from innkeep.core.privacy.erasing import Eraser, Gone
from innkeep.core.privacy.exporting import export
from innkeep.core.privacy.scrubbing import scrub
from innkeep.core.store.database import Database, open_database
from innkeep.core.store.seen import first_sight
from innkeep.core.store.tables import Chat, Json, Message, Role, Status

ANN, BEN = "discord:1", "discord:2"


def row(depth: int) -> Json:
    role, person = (Role.CHARACTER if depth % 2 else Role.PLAYER), (ANN if depth % 4 < 2 else BEN)
    text = " ".join(f"w{'abcdefghijklmnopqrstuvw'[depth * n % 23] * (2 + n * depth % 5)}" for n in range(50))
    return {
        "depth": depth,
        "on_path": True,
        "status": Status.DONE,
        "role": role,
        "person": person,
        "name": "N",
        "text": text,
    }


async def forget(_: Gone) -> None:
    pass


async def write_meanwhile(db: Database, waits: list[float]) -> None:
    while True:
        began = time.monotonic()
        await first_sight(db, str(began))
        waits.append(time.monotonic() - began)
        await asyncio.sleep(0.02)


async def main(count: int, folder: Path) -> None:
    async with open_database(folder) as db, Background() as meanwhile:
        slices = ([*map(row, range(start, start + SLICE))] for start in range(0, count, SLICE))
        async with planting(db, Chat(space="discord:guild:1", title="Long"), insert(Message), slices):
            pass
        waits: list[float] = []
        meanwhile.spawn(write_meanwhile(db, waits))
        began = time.process_time()
        size = sum([len(part) async for part, _ in export(db, [ANN], "")])
        print(f"export: {time.process_time() - began:.1f} s of CPU, {size / 2**20:.1f} MB")
        began = time.process_time()
        await Eraser(db, lambda _: nullcontext(), forget).person(ANN)
        await scrub(db)
        print(f"erasure: {time.process_time() - began:.1f} s of CPU")
        print(f"another writer: median {sorted(waits)[len(waits) // 2] * 1000:.0f} ms, most {max(waits) * 1000:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch)))
