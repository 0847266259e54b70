"""One chat's index, and the background work that keeps it up with the story."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from cachetools import LRUCache

from innkeep.background import Background
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph
from innkeep.core.memory.ledger import Audience
from innkeep.core.memory.recall import stored
from innkeep.core.memory.recall.corpus import Part, Vectors, digest_of
from innkeep.core.memory.recall.embedders import Embedder
from innkeep.core.memory.recall.lexicon import Words
from innkeep.core.memory.recall.nodes import Bucket, NodeShelf
from innkeep.core.memory.recall.passages import passages
from innkeep.core.memory.recall.shelves import Said, Shelf, Span, Stretch
from innkeep.core.memory.recall.stored import Text
from innkeep.core.memory.recall.words import words_of
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.errors import UserError
from innkeep.priority import politely

BATCH = 16  # Texts that are embedded and saved together.
SHOWN_EVERY = 128  # Batches, after which searches get the new vectors.
AUDIENCES = 6  # Whose graphs are kept indexed.


class Chore:
    """Work that runs in the background, one run at a time, and once more if it is asked for meanwhile."""

    def __init__(self, background: Background, work: Callable[[], Awaitable[None]]) -> None:
        self._background, self._work = background, work
        self._task: asyncio.Task[None] | None = None
        self._again, self._began = False, 0.0

    def ask(self) -> Self:
        self._again = True
        if not self._task or self._task.done():
            self._task, self._began = self._background.spawn(self._run()), time.monotonic()
        return self

    async def done_within(self, seconds: float) -> bool:
        """Counted from when it began, so that long work holds up only the first to ask for it."""
        task = self._task
        assert task
        await asyncio.wait([task], timeout=max(0, self._began + seconds - time.monotonic()))
        return task.done() and not task.cancelled() and not task.exception()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        while self._again:
            self._again = False
            await self._work()


class Indexed(NamedTuple):
    mark: int  # The id of its `RecallSpan`.
    stretch: Stretch


class ChatIndex:
    """Words come first, since they are quick. Vectors follow, and nothing waits for them."""

    def __init__(
        self,
        db: Database,
        chat_id: int,
        ticket: Ticket,
        embedder: Embedder | None,
        background: Background,
        grown: Callable[[], None],
    ) -> None:
        self._db, self._chat_id, self._embedder, self._grown, self.ticket = db, chat_id, embedder, grown, ticket
        self.shelf = Shelf([])
        self._indexed: dict[Span, Indexed] = {}
        self._nodes: LRUCache[Audience, NodeShelf] = LRUCache(AUDIENCES)
        self._graphs: dict[Audience, Graph] = {}  # Those that wait to be indexed.
        self.story = Chore(background, self._index_story)
        self.graphs = Chore(background, self._index_graphs)
        self.vectors = Chore(background, self._embed)
        self.nbytes = 0

    def close(self) -> None:
        for chore in (self.story, self.graphs, self.vectors):
            chore.cancel()

    def covers(self, unchanged: dict[Span, int], below: int) -> bool:
        reached = 0
        for span, (mark, _) in self._indexed.items():
            if span.first == reached and unchanged.get(span) == mark:
                reached = span.last + 1
        return reached >= below

    def nodes(self, who: Audience) -> NodeShelf | None:
        return self._nodes.get(who)

    def follow(self, who: Audience, graph: Graph) -> Chore | None:
        """The work of indexing that graph, if it is a new one. An emptied one too, so that the old rows go."""
        shelf = self.nodes(who)
        if shelf.graph is graph if shelf else not graph.nodes:
            return None
        self._graphs[who] = graph
        return self.graphs.ask()

    async def _index_story(self) -> None:
        marks = await stored.mark_spans(self._db, self._chat_id)
        for span, mark in marks.items():
            if (known := self._indexed.get(span)) and known.mark == mark:
                continue
            before = {each: kept for each, kept in self._indexed.items() if each.last < span.first}
            after = {each: kept for each, kept in self._indexed.items() if each.first > span.last}
            said = await stored.said_in(self._db, self._chat_id, span)
            stretch = await asyncio.to_thread(Stretch, said, [each.stretch for each in before.values()])
            await self._load_vectors(stretch.part)
            await self._load_vectors(stretch.words)
            await self._shelve(before | {span: Indexed(mark, stretch)} | after)
        if self._indexed.keys() != marks.keys():
            await self._shelve({span: self._indexed[span] for span in marks})
        self.vectors.ask()

    async def _shelve(self, indexed: dict[Span, Indexed]) -> None:
        self.shelf = await asyncio.to_thread(Shelf, [each.stretch for each in indexed.values()])
        self._indexed = indexed
        self._weigh()

    async def _index_graphs(self) -> None:
        while self._graphs:
            who, graph = self._graphs.popitem()
            old = self.nodes(who)
            shelf = await asyncio.to_thread(NodeShelf, graph, old)
            for part in shelf.corpus.parts:
                await self._load_vectors(part)
            self._nodes[who] = shelf
            self._weigh()
            if old and self._embedder:
                outdated = await asyncio.to_thread(old.digests_beyond, [*self._nodes.values()])
                await stored.drop_vectors(self._db, self._chat_id, outdated)
        self.vectors.ask()

    def _weigh(self) -> None:
        self.nbytes = self.shelf.nbytes + sum(each.nbytes for each in self._nodes.values())
        self._grown()

    async def _load_vectors(self, part: Part) -> None:
        if part.vectors or not (embedder := self._embedder) or not embedder.width or not len(part):
            return
        found = await stored.load_vectors(self._db, self._chat_id, embedder.name, part.digests.tolist())
        await self._add_vectors(part, found, embedder.width)

    async def _add_vectors(self, part: Part, found: dict[int, bytes], width: int) -> None:
        # A few texts have no centre of their own to speak of, so they borrow that of the longest stretch.
        corpus = self.shelf.lexicon if isinstance(part, Words) else self.shelf.corpus
        longest = next((each.vectors for each in corpus.parts[:1] if each is not part), None)
        centre = longest.centre if longest and longest.whole else None
        part.vectors = await asyncio.to_thread(Vectors.of, part.digests, found, width, centre)

    async def _embed(self) -> None:
        with suppress(UserError):  # The payer is over a quota or may not use the connection. The next one may.
            await self._embed_all()

    async def _embed_all(self) -> None:
        if not (self._embedder and (len(self.shelf.corpus) or self._nodes) and await self._embedder.open(self.ticket)):
            return
        for part in [*self.shelf.parts, *(bucket.part for _, bucket in self._buckets())]:
            await self._load_vectors(part)
        for span, (mark, stretch) in [*self._indexed.items()]:
            await self._embed_nodes()  # They are fewer, and should not queue behind a long import.
            if self._lacks(stretch.part) or self._lacks(stretch.words):
                sentences = await asyncio.to_thread(_sentences, await stored.said_in(self._db, self._chat_id, span))
                if self._lacks(stretch.part):
                    await self._fill(stretch.part, sentences, [mark])
                if self._lacks(stretch.words):
                    await self._fill(stretch.words, await asyncio.to_thread(_words, sentences, stretch.words), [mark])
        await self._embed_nodes()

    async def _embed_nodes(self) -> None:
        for graph, bucket in [*self._buckets()]:
            if self._lacks(bucket.part):
                spans = [Span(node.first, node.last) for node in map(graph.nodes.__getitem__, bucket.ids)]
                await self._fill(bucket.part, [*map(Text, bucket.part.digests.tolist(), bucket.texts, spans)], [])

    def _buckets(self) -> Iterator[tuple[Graph, Bucket]]:
        return ((shelf.graph, bucket) for shelf in self._nodes.values() for bucket in shelf.buckets)

    def _lacks(self, part: Part) -> bool:
        return bool(self._embedder and self._embedder.working and part.vectors and not part.vectors.whole)

    async def _fill(self, part: Part, texts: Sequence[Text], marks: list[int]) -> None:
        assert self._embedder
        db, embedder, digests = courteous(self._db), self._embedder, part.digests.tolist()
        found = await stored.load_vectors(self._db, self._chat_id, embedder.name, digests)
        lacking = {each.digest: each for each in texts if each.digest not in found}
        for count, batch in enumerate(stored.pages([*lacking.values()], BATCH), 1):
            if not (levels := await embedder.levels([each.text for each in batch], self.ticket)):
                break
            made = [*zip(batch, levels, strict=True)]
            if not await stored.save_vectors(db, self._chat_id, embedder.name, made, marks):
                break
            found |= {text.digest: each for text, each in made}
            if count % SHOWN_EVERY == 0:
                await self._add_vectors(part, found, embedder.width)
        await self._add_vectors(part, found, embedder.width)
        self._weigh()


def _sentences(said: Sequence[Said]) -> list[Text]:
    cut = (
        (each.text[start:end], each.depth)
        for each in politely(said)
        for some in passages(each.text)
        for start, end in some
    )
    return [Text(digest_of(text), text, Span(depth, depth)) for text, depth in cut]


def _words(sentences: Sequence[Text], wanted: Words) -> list[Text]:
    """Each stands on the first message that uses it."""
    spans = {word: each.span for each in politely(reversed(sentences)) for word in words_of(each.text)}
    digests = {*wanted.digests.tolist()}
    return [Text(digest, word, span) for word, span in spans.items() if (digest := digest_of(word)) in digests]
