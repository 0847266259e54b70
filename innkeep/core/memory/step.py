"""Memory's part in a turn: Core tables early in the prompt, and what is recalled near its end."""

import asyncio
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.memory_schemas import Schema
from innkeep.core.memory.choices import PINNED, Choice, Quote, Row
from innkeep.core.memory.core_rows import Core, core_nodes
from innkeep.core.memory.graph import Graph, Node, short_digest
from innkeep.core.memory.ledger import Ledger, audience
from innkeep.core.memory.quotes import as_sent, quoted
from innkeep.core.memory.recall.deep import deep_recall
from innkeep.core.memory.recall.found import FoundMessage, Query, Recalled
from innkeep.core.memory.recall.passages import size
from innkeep.core.memory.service import Memory
from innkeep.core.memory.settings import NAME, MemorySettings, Place
from innkeep.core.memory.tables import Purse, tables
from innkeep.core.prompt.scene import TOP, Injection, Part, Prompt
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.sending import Sending
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables.anchored import NOWHERE
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

CONTEXT_SHARE, MOST_TOKENS = 0.2, 4000  # The budget, unless the chat sets one.
ROOM_SHARE, MOST_ROOM = 1 / 3, 1 / 2  # Of what history could have had: by default, and whatever is set.
CORE_SHARE = 0.55  # Of the budget. What Core leaves goes to recall.
QUERY_LINES = 6
NODES, CANDIDATES, MESSAGES = 12, 200, 6
ENOUGH = 2500  # Letters of recall. Unlike Core, the model must read it anew on every turn.
DEEP_SECONDS = 45
QUOTES = "[Recalled: earlier messages, oldest first. Where they differ, the later one holds.]"
POSITIONS = {
    "before-card": Position.BEFORE_CHARACTER,
    "after-card": Position.AFTER_CHARACTER,
    "before-examples": Position.ABOVE_EXAMPLES,
    "after-examples": Position.BELOW_EXAMPLES,
}


def history_room(prompt: Prompt, context: int) -> int:
    fixed = sum(tokens for part, tokens in prompt.tokens.items() if part not in (Part.HISTORY, Part.EXAMPLES))
    return context - prompt.request.max_tokens - fixed


class MemoryStep(ContextStep):
    name = NAME
    seconds = DEEP_SECONDS + 15
    follows_window = True

    def __init__(self, memory: Memory) -> None:
        self._memory, self._cores = memory, memory.cores

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return self._memory.mode(setup.chat) != "off"

    async def contribute(self, moment: Moment) -> Contribution | None:
        memory, settings = self._memory, MemorySettings.of(moment.setup.chat)
        if not (moment.window or settings.noted):  # The prompt holds all that there is to remember.
            return None
        kept = Choice.model_validate(stored) if (stored := await moment.kept()) else None
        window = max(moment.window, kept.window if kept else 0)  # A swipe begins with the window of the turn before.
        ledger, schema = await memory.graphs.ledger(moment.setup.chat.id), await memory.schema(moment.setup)
        graph = await ledger.graph(audience(moment.viewpoint), moment.cue.below)
        core = await self._core(moment, ledger, graph, schema, window, settings.budget)
        recalling = _Recalling(memory, moment, settings, schema, graph, core, window, ledger.corrected)
        return await recalling.contribution(kept)

    async def _core(
        self, moment: Moment, ledger: Ledger, graph: Graph, schema: Schema, window: int, budget: int
    ) -> Core:
        chat_id, scene = moment.setup.chat.id, moment.scene
        reader = f"{moment.viewpoint.seat if moment.viewpoint.partial else ''}/{scene.context}"
        terms = short_digest(window, budget, schema.model_dump_json())
        core = await self._cores.current(chat_id, reader, terms, ledger, window)
        if core and core.last < moment.cue.below:
            return core
        newest, entries = max(ledger.entries, default=0), len(ledger.entries)
        room = history_room(await moment.prompt(), scene.context)
        usual = min(scene.context * CONTEXT_SHARE, MOST_TOKENS, room * ROOM_SHARE)
        budget = int(min(budget or usual, room * MOST_ROOM))
        nodes = await asyncio.to_thread(
            core_nodes, graph, schema, window, Purse(schema, budget * CORE_SHARE, scene.count)
        )
        last, ids = max((node.last for node in nodes), default=NOWHERE), [node.id for node in nodes]
        text = tables(schema, nodes, "Core")
        core = Core(terms=terms, newest=newest, entries=entries, last=last, budget=budget, ids=ids, text=text)
        if not moment.dry and graph is await ledger.graph(audience(moment.viewpoint)):
            await self._cores.keep(chat_id, reader, core)
        return core


@dataclass
class _Recalling:
    memory: Memory
    moment: Moment
    settings: MemorySettings
    schema: Schema
    graph: Graph
    core: Core
    window: int
    corrected: int

    def __post_init__(self) -> None:
        self._shown, self._sending = frozenset(self.core.ids), Sending(self.moment.scene)
        self._notices: list[Notice] = []

    async def contribution(self, kept: Choice | None) -> Contribution:
        choice, messages = await self._choose(kept)
        choice, nodes, messages = self._afford(choice, await as_sent(self.memory.db, self._sending, messages))
        quotes = [QUOTES, *map(quoted, sorted(messages, key=lambda each: each.depth))] if messages else []
        recalled = "\n\n".join(filter(None, [tables(self.schema, nodes, "Recall"), "\n".join(quotes)]))
        choice.core, choice.tokens = self.core.ids, self.moment.scene.count(self.core.text + recalled)
        if choice != kept:
            await self.moment.keep(choice.model_dump())
        placed = ((self.core.text, self.settings.core_at), (recalled, self.settings.recall_at))
        injections = [self._injection(text, place) for text, place in placed if text]
        return Contribution(injections, notices=self._notices, value=choice)

    def _injection(self, text: str, place: Place) -> Injection:
        depth = TOP if place == "top" else self.settings.depth
        return Injection(text, depth, position=POSITIONS.get(place, Position.AT_DEPTH))

    def _wanted(self, node: Node) -> bool:
        return node.first < self.window and node.id not in self._shown and node.type in self.schema.by_id

    async def _choose(self, kept: Choice | None) -> tuple[Choice, Sequence[FoundMessage | None]]:
        """With a message for each quote. What was kept is looked up again, so none of it can have gone stale."""
        recall, moment = self.memory.recall, self.moment
        if kept and (kept.window, kept.corrected) == (self.window, self.corrected) and kept.complete:
            refs = [quote.ref for quote in kept.quotes]
            messages = await recall.reread(moment.setup.chat.id, moment.viewpoint, refs) if refs else []
            if all(messages):  # In a branch, none is where it was.
                return kept, messages
        speaker = moment.cue.speaker
        choice = Choice(window=self.window, speaker=speaker.name, seat=speaker.seat, corrected=self.corrected)
        lines = await self._sending.lines(moment.scene.history[-QUERY_LINES:])
        query = Query(
            moment.setup.chat.id, moment.ticket, lines, self.window, moment.viewpoint, self.graph, self._wanted
        )
        # If a block leaves during this turn, the recall model is not asked a second time.
        asks = not (kept or moment.dry) and self.memory.method(moment.setup) == "deep"
        found = await recall.fast(query, nodes=CANDIDATES if asks else NODES, messages=MESSAGES)
        if asks and (chosen := await self._deep(query, found)):
            found, choice.deep = chosen, True
        rows = [Row(id=each.node.id, why=each.why, detail=each.detail) for each in found.nodes[:NODES]]
        if kept and kept.deep:  # The model's choice stands, behind what players have written.
            written = {each.node.id for each in found.nodes if each.node.corrected or not each.node.sources}
            rows, choice.deep = [*(row for row in rows if row.id in written), *kept.rows], True
        choice.rows, choice.complete = rows, found.complete
        choice.quotes = [Quote(ref=[*each.ref], why=each.why, detail=each.detail) for each in found.messages]
        return choice, found.messages

    async def _deep(self, query: Query, found: Recalled) -> Recalled | None:
        moment = self.moment
        moment.progress(Notice("memory-recalling", {}))
        try:
            async with asyncio.timeout(DEEP_SECONDS):
                task = await self.memory.tasks.open(
                    replace(moment.ticket, purpose="recall", waiting=True), moment.setup
                )
                return await deep_recall(task, query, found, nodes=NODES)
        except TimeoutError:
            self._notices.append(Notice("memory-deep-late", {"seconds": DEEP_SECONDS}))
        except UserError as error:
            self._notices += [Notice("memory-deep-failed", {}), Notice(error.key, error.details)]
        return None

    def _afford(
        self, choice: Choice, found: Sequence[FoundMessage | None]
    ) -> tuple[Choice, list[Node], list[FoundMessage]]:
        """Pins come first. Then rows and messages take turns, best first, until there is enough."""
        count = self.moment.scene.count
        purse = Purse(self.schema, self.core.budget - count(self.core.text), count)
        pins = [node for node in self.graph.pinned if node.id not in self._shown and purse.buy(node)]
        rows = {node: Row(id=node.id, why=PINNED) for node in pins}
        quotes: list[tuple[Quote, FoundMessage]] = []
        wanting = math.inf if self.settings.budget or choice.deep else ENOUGH
        for row, quote, message in itertools.zip_longest(choice.rows, choice.quotes, found):
            if wanting <= 0:
                break
            node = self.graph.find(row.id) if row and row.why != PINNED else None
            if node and node not in rows and self._wanted(node) and purse.buy(node):
                rows[node] = row
                wanting -= size(node.text)
            if message and purse.pay(quoted(message), QUOTES, f"\n\n{QUOTES}"):
                quotes.append((quote, message))
                wanting -= size(message.text)
        afforded = choice.model_copy(update={"rows": [*rows.values()], "quotes": [quote for quote, _ in quotes]})
        return afforded, [*rows], [message for _, message in quotes]
