"""Time `innkeep import` and `innkeep export` on a generated SillyTavern data folder. Linux only.

    python -m benchmarks.library [--zip] [--chats 2000]

Memory is the peak sum of the resident sizes of the command and its workers. What the import costs a
running bot is measured by `benchmarks.neighbours`.
"""

import argparse
import base64
import io
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

chance = random.Random(1)
WORDS = ["".join(chance.choices("aeioulnrstmdk", k=chance.randint(2, 8))) for _ in range(5000)]


def prose(words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


def portrait(number: int) -> Image.Image:
    """400 by 600, and about 300 kB as a PNG."""
    noise = random.Random(number).randbytes(40 * 60 * 3)
    return Image.frombytes("RGB", (40, 60), noise).resize((400, 600), Image.Resampling.BILINEAR)


def card(number: int) -> bytes:
    data: dict[str, Any] = {
        "name": f"Guest {number}",
        "description": prose(500),
        "first_mes": prose(120),
        "mes_example": prose(200),
    }
    data["extensions"] = {"world": f"Book {number}"} if number < 50 else {}
    info, out = PngImagePlugin.PngInfo(), io.BytesIO()
    body = {"spec": "chara_card_v2", "spec_version": "2.0", "data": data}
    info.add_text("chara", base64.b64encode(json.dumps(body).encode()).decode())
    portrait(number).save(out, "PNG", pnginfo=info, compress_level=1)
    return out.getvalue()


def book(entries: int) -> bytes:
    rows = ({"uid": uid, "key": prose(3).split(), "content": prose(80), "order": 100} for uid in range(entries))
    return json.dumps({"entries": {row["uid"]: row for row in rows}}).encode()


def chat(name: str, messages: int) -> Iterator[dict[str, Any]]:
    """Every fourth reply has three swipes."""
    yield {"user_name": "unused", "character_name": "unused", "chat_metadata": {"note_prompt": prose(10)}}
    for number in range(messages):
        info = {"send_date": f"2026-01-14T16:{number % 60:02}:00.000Z", "extra": {"api": "custom", "model": "some"}}
        if number % 2:
            yield {"name": "Ann", "is_user": True, "mes": prose(25), **info}
        else:
            swipes = [prose(110) for _ in range(1 if number % 8 else 3)]
            line = {"name": name, "is_user": False, "mes": swipes[0], "swipe_id": 0, "swipes": swipes}
            yield line | info | {"swipe_info": [info] * len(swipes)}


def generate(folder: Path, cards: int, books: int, chats: int, messages: int) -> None:
    def write(name: str, data: bytes) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    for number in range(cards):
        write(f"characters/Guest {number}.png", card(number))
    for number in range(books):
        write(f"worlds/Book {number}.json", book(200))
    for number in range(chats):
        name = f"Guest {number % cards}"
        write(f"chats/{name}/{number}.jsonl", "\n".join(map(json.dumps, chat(name, messages // chats))).encode())


def resident_megabytes(pid: int) -> float:
    with suppress(OSError):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 2**20
        return own + sum(map(resident_megabytes, children))
    return 0


def measure(label: str, *arguments: object) -> None:
    started, before, peak = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN), 0.0
    with subprocess.Popen(
        [sys.executable, "-m", "innkeep", *map(str, arguments)], stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{label} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"| {label} | {time.monotonic() - started:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"cards": 1000, "books": 100, "chats": 1000, "messages": 200_000}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--zip", action="store_true", help="import a backup zip instead of the folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        source, config = home / "default-user", ("--config", home / "innkeep.toml")
        config[1].touch()
        generate(source, options.cards, options.books, options.chats, options.messages)
        size = sum(file.stat().st_size for file in source.rglob("*.*")) >> 20
        print(f"| A library of {size} MB | Seconds | CPU seconds | Memory, MB |\n|---|--:|--:|--:|", flush=True)
        source = Path(shutil.make_archive(str(source), "zip", source)) if options.zip else source
        measure("import", "import", source, *config)
        measure("import again", "import", source, *config)
        measure("export", "export", home / "out", *config)


if __name__ == "__main__":
    main()
