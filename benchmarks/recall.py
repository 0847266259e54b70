"""How often the current fact is among what a turn recalls, in generated stories of 2,000 messages.

    python -m benchmarks.recall [--seed 2] [--language en] [--no-embeddings]

The local embedding model is downloaded if it is not here yet.
"""

import argparse
import asyncio
import itertools
import tempfile
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.stories import WORDING, Question, Story, store
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.recall.found import Query, Recalled
from innkeep.core.memory.recall.local import fetch_model
from innkeep.core.memory.recall.passages import size
from innkeep.core.memory.step import ENOUGH, MESSAGES, NODES
from innkeep.core.store.database import open_database

WINDOW = 60  # Messages, which is about what 8,192 tokens hold.
TICKET = Ticket("benchmark")


def holds(question: Question, found: Recalled) -> bool:
    """Within the letters that a turn takes by default."""
    letters = 0
    for row, message in itertools.zip_longest(found.nodes, found.messages):
        if letters >= ENOUGH:
            break
        if row and row.node.title == question.name and row.node.fields.get(question.column) == question.value:
            return True
        if message and question.sentence in message.text:
            return True
        letters += size(row.node.text if row else "") + size(message.text if message else "")
    return False


async def by_vectors(story: Story) -> list[bool]:
    """Whole messages by their cosine to the player's, with the same model."""
    from innkeep.core.memory.recall.encoder import Encoder

    encoder, old = Encoder(await fetch_model()), story.lines[:-WINDOW]
    vectors = np.array([encoder.encode(line.text) for line in old])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = [np.argsort(vectors @ encoder.encode(each.lines[-1].text))[-MESSAGES:] for each in story.questions]
    return [any(q.sentence in old[at].text for at in found) for q, found in zip(story.questions, nearest, strict=True)]


async def methods(story: Story, config: RecallConfig, folder: Path) -> AsyncIterator[tuple[str, list[bool]]]:
    yield "bare window", [False] * len(story.questions)
    if config.embeddings == "local":
        yield "plain vector search", await by_vectors(story)
    graphs = {"no graph": Graph(), "names only": story.graph(facts=False), "whole graph": story.graph(facts=True)}
    async with open_database(folder) as db, aclosing(Recall(db, config, {})) as recall:
        chat_id = await store(db, story.lines)
        for name, graph in graphs.items():
            queries = [Query(chat_id, TICKET, q.lines, story.length - WINDOW, graph=graph) for q in story.questions]
            await recall.fast(queries[0], NODES, MESSAGES)
            await recall.settle()
            found = [await recall.fast(query, NODES, MESSAGES) for query in queries]
            yield f"fast, {name}", [*map(holds, story.questions, found)]


async def report(story: Story, config: RecallConfig) -> None:
    window = " ".join(line.text for line in story.lines[-WINDOW:])
    print(
        f"{story.language}: {len(story.questions)} questions{'all':>12}{'by name':>10}{'by alias':>10}{'changed':>10}"
    )
    with tempfile.TemporaryDirectory() as folder:
        async for name, recalled in methods(story, config, Path(folder)):
            hits = [(q, hit or q.sentence in window) for q, hit in zip(story.questions, recalled, strict=True)]
            kinds = (lambda _: True, lambda q: not q.by_alias, lambda q: q.by_alias, lambda q: q.changed)
            print(f"{name:<19}" + "".join(f"{fmean(hit for q, hit in hits if kind(q)):>10.0%}" for kind in kinds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--language", choices=[*WORDING])
    parser.add_argument("--no-embeddings", action="store_true")
    arguments = parser.parse_args()
    config = RecallConfig(embeddings="off" if arguments.no_embeddings else "local")
    for language in [arguments.language] if arguments.language else WORDING:
        asyncio.run(report(Story(language, arguments.seed), config))


if __name__ == "__main__":
    main()
