"""What one edit and one autocomplete cost as a library grows. Usage: python -m benchmarks.editing"""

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
from innkeep.core.store.tables import Chat, Document, Kind

SPACE, CARDS, CHATS, RUNS = "owners", 10_000, 10_000, 100
MOST_PATCH_BYTES, MOST_SLOWDOWN, MOST_AUTOCOMPLETE_MS = 200, 1.2, 50

Work = Callable[[int], Awaitable[object]]

rng = random.Random(1)


def word() -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=7))


async def timed(works: dict[str, Work], runs: int = RUNS) -> list[tuple[float, float]]:
    """The median and 95th percentile of each, in milliseconds. They take turns, so that other load slows all alike."""
    times: dict[str, list[tuple[float, float]]] = {label: [] for label in works}
    for run in range(runs):
        for label, work in works.items():
            start, cpu = time.perf_counter(), time.process_time()
            await work(run)
            times[label].append(((time.perf_counter() - start) * 1000, (time.process_time() - cpu) * 1000))
    results = []
    for label, samples in times.items():
        wall, cpus = zip(*samples, strict=True)
        median, slow = statistics.median(wall), statistics.quantiles(wall, n=20)[-1]
        print(f"{label}: median {median:.1f} ms, p95 {slow:.1f} ms, CPU {statistics.median(cpus):.1f} ms")
        results.append((median, slow))
    return results


async def book_to_edit(library: Library, size: int) -> tuple[Document, Work]:
    entries = {str(n): BLANK_ENTRY | {"uid": n, "key": [word()], "content": word() * 70} for n in range(size)}
    book, _ = await library.add(SPACE, NewDocument(Kind.LOREBOOK, f"{size:,} entries", {"entries": entries}))

    async def change(run: int) -> None:
        at = ("entries", str(rng.randrange(size)))
        await edit(library, book, Author("a", "Ann"), lambda e: e.update(order=1000 + run), at=at, seen=book.revision)

    return book, change


async def edit_books(library: Library) -> bool:
    books = [await book_to_edit(library, size) for size in (50, 5000)]
    (small, _), (large, _) = await timed({f"One field in a book of {book.name}": change for book, change in books})
    stored = max(len(json.dumps([each.patch, each.inverse])) for each in await history(library, books[-1][0], RUNS))
    print(f"The largest patch, with its inverse: {stored} bytes")
    return stored < MOST_PATCH_BYTES and large < small * MOST_SLOWDOWN


async def autocomplete_cards(library: Library) -> bool:
    for _ in range(CARDS // 100):
        bodies = [{"name": f"{word()} {word()}", "description": word() * 500, "tags": [word()]} for _ in range(100)]
        await library.add_many(SPACE, [NewDocument(Kind.CARD, body["name"], {"data": body}) for body in bodies])
    spaces = [SPACE, *READ_ONLY]
    label = f"Autocomplete over {CARDS:,} cards"
    ((_, slow),) = await timed({label: lambda n: library.search(spaces, Kind.CARD, word()[: n % 4])})
    await timed({"Search of their names and tags": lambda _: cards_matching(library, spaces, word()[:3])}, runs=10)
    return slow < MOST_AUTOCOMPLETE_MS


async def autocomplete_chats(library: Library) -> None:
    async with library.db.write() as session:
        session.add_all(Chat(space=SPACE, title=f"{word()} {word()}") for _ in range(CHATS))
    chats = Chats(library.db)
    await timed({f"Autocomplete over {CHATS:,} chats": lambda n: chats.search(SPACE, word()[: n % 4], 25)}, runs=20)


async def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as db:
            library = Library(db)
            met = [await edit_books(library), await autocomplete_cards(library)]
            await autocomplete_chats(library)
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else "A target was missed.")
