"""What one edit and one autocomplete cost as a library grows. Usage: python benchmarks/editing.py"""

import asyncio
import json
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.players import Author
from innkeep.core.formats.lorebook_files import BLANK_ENTRY
from innkeep.core.library.documents import READ_ONLY, Library, NewDocument
from innkeep.core.library.revisions import edit, history
from innkeep.core.library.tags import cards_matching
from innkeep.core.store.database import open_database
from innkeep.core.store.tables import Chat, Kind

SPACE, CARDS, CHATS, RUNS = "owners", 10_000, 10_000, 100
MOST_PATCH_BYTES, MOST_SLOWDOWN, MOST_AUTOCOMPLETE_MS = 200, 1.5, 50

rng = random.Random(1)


def word() -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=7))


async def timed(label: str, work: Callable[[int], Awaitable[object]], runs: int = RUNS) -> tuple[float, float]:
    """The median and the 95th percentile, in milliseconds."""
    times, cpu = [], time.process_time()
    for run in range(runs):
        start = time.perf_counter()
        await work(run)
        times.append((time.perf_counter() - start) * 1000)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    cpu = (time.process_time() - cpu) * 1000 / runs
    print(f"{label}: median {median:.1f} ms, p95 {slow:.1f} ms, CPU {cpu:.1f} ms")
    return median, slow


async def edit_one_entry(library: Library, size: int) -> tuple[float, int]:
    entries = {str(n): BLANK_ENTRY | {"uid": n, "key": [word()], "content": word() * 70} for n in range(size)}
    book, _ = await library.add(SPACE, NewDocument(Kind.LOREBOOK, f"Book of {size}", {"entries": entries}))

    async def change(run: int) -> None:
        at = ("entries", str(rng.randrange(size)))
        await edit(library, book, Author("a", "Ann"), lambda e: e.update(order=1000 + run), at=at, seen=book.revision)

    median, _ = await timed(f"One field in a book of {size:,} entries", change)
    stored = max(len(json.dumps([each.patch, each.inverse])) for each in await history(library, book, RUNS))
    print(f"  the patch and its inverse: {stored} bytes")
    return median, stored


async def autocomplete_cards(library: Library) -> float:
    for _ in range(CARDS // 100):
        bodies = [{"name": f"{word()} {word()}", "description": word() * 500, "tags": [word()]} for _ in range(100)]
        await library.add_many(SPACE, [NewDocument(Kind.CARD, body["name"], {"data": body}) for body in bodies])
    spaces = [SPACE, *READ_ONLY]
    _, slow = await timed(
        f"Autocomplete over {CARDS:,} cards", lambda n: library.search(spaces, Kind.CARD, word()[: n % 4])
    )
    await timed("Search of their names and tags", lambda _: cards_matching(library, spaces, word()[:3]), runs=10)
    return slow


async def autocomplete_chats(library: Library) -> None:
    async with library.db.write() as session:
        session.add_all(Chat(space=SPACE, title=f"{word()} {word()}") for _ in range(CHATS))
    chats = Chats(library.db)
    await timed(f"Autocomplete over {CHATS:,} chats", lambda n: chats.search(SPACE, word()[: n % 4], 25), runs=20)


async def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as db:
            library = Library(db)
            (small, _), (large, stored) = await edit_one_entry(library, 50), await edit_one_entry(library, 5000)
            slow = await autocomplete_cards(library)
            await autocomplete_chats(library)
    return stored < MOST_PATCH_BYTES and large < small * MOST_SLOWDOWN and slow < MOST_AUTOCOMPLETE_MS


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else "A target was missed.")
