"""Time fast recall in a story of 100,000 messages with 10,000 nodes. Linux only.

    python -m benchmarks.recall_speed [--messages 100000] [--no-embeddings]

Generated stories repeat their sentences, so each is embedded once; the index is as large as if they did not.
"""

import argparse
import asyncio
import gc
import random
import statistics
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

from benchmarks.stories import Story, store
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph, Source, name_id
from innkeep.core.memory.operations import Entry, Link, Write
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.recall.found import Query
from innkeep.core.memory.tally import Tally
from innkeep.core.store.database import open_database
from innkeep.core.store.tables.memory import Origin

NODES = 10_000


def large_graph(story: Story) -> Graph:
    """The story's people, and events that link to them."""
    people = [
        Write(id=name_id("character", n), type="character", title=n, aliases=(a,)) for n, a in story.people.items()
    ]
    entries = [Entry(0, Origin.EXTRACTION, Source(0, 0), people)]
    for number in range(NODES - len(people)):
        person, depth = random.choice(people), number * story.length // NODES
        summary = story.say(f"{story.pick('mentions')} {story.pick('chatter')}", person.title)
        event = Write(id=f"event{number}", type="event", fields={"summary": summary})
        link = Link(source=person.id, relation="involved_in", target=event.id)
        entries.append(Entry(number + 1, Origin.EXTRACTION, Source(depth, depth), [event, link]))
    return Tally(entries).graph


def resident() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) // 256


async def watch_loop(stalls: list[float]) -> None:
    while True:
        wall, cpu = time.perf_counter(), time.process_time()
        await asyncio.sleep(0.005)
        stalls.append(min(time.perf_counter() - wall, time.process_time() - cpu))  # Other programs are not counted.


async def measure(story: Story, config: RecallConfig, folder: Path) -> None:
    graph, ticket, stalls = large_graph(story), Ticket("benchmark"), []
    async with open_database(folder) as db:
        chat_id = await store(db, story.lines)
        queries = [Query(chat_id, ticket, each.lines, story.length - 60, graph=graph) for each in story.questions]
        gc.freeze()  # The generated story is no part of a bot's heap.
        memory = resident()
        for title in ("first index", "after a restart"):
            async with aclosing(Recall(db, config, {})) as recall:
                began, watching = time.process_time(), asyncio.create_task(watch_loop(stalls))
                await recall.fast(queries[0], 12, 6)
                await recall.settle()
                watching.cancel()
                print(f"{title}: {time.process_time() - began:.1f} s of CPU, {resident() - memory} MB more resident")
                if title != "first index":
                    await time_queries(recall, queries)
    print(
        f"event loop's wait: 99th percentile {sorted(stalls)[len(stalls) * 99 // 100]:.3f} s, most {max(stalls):.3f} s"
    )


async def time_queries(recall: Recall, queries: list[Query]) -> None:
    times: dict[str, list[float]] = {"CPU": [], "wall": []}
    for query in queries:
        cpu, wall = time.process_time(), time.perf_counter()
        await recall.fast(query, 12, 6)
        times["CPU"].append(1000 * (time.process_time() - cpu))
        times["wall"].append(1000 * (time.perf_counter() - wall))
    for name, each in times.items():
        median, late = statistics.median(each), statistics.quantiles(each, n=20)[-1]
        print(f"{name}: median {median:.1f} ms, 95th percentile {late:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--no-embeddings", action="store_true")
    arguments = parser.parse_args()
    random.seed(1)
    config = RecallConfig(embeddings="off" if arguments.no_embeddings else "local")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Story("en", 1, arguments.messages), config, Path(folder)))


if __name__ == "__main__":
    main()
