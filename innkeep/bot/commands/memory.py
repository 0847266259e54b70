"""/memory: its switches, its state, and the work that it does in the background."""

import time
from contextlib import suppress
from typing import Literal

from innkeep.adapters.answers import Answer
from innkeep.adapters.markup import parse
from innkeep.adapters.room import DeliveryError, Post, Room
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Question, Viewer, answer
from innkeep.bot.commands.pages import Flag, rows
from innkeep.bot.commands.registry import command
from innkeep.bot.features.memory import Remembering
from innkeep.bot.locales import words
from innkeep.bot.wording import explain, say
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.corrections import replace_memory
from innkeep.core.memory.schemas import schema_in_force
from innkeep.core.memory.service import Memory
from innkeep.core.memory.settings import NAME, MemorySettings, Method, Mode, Place
from innkeep.core.store.tables import Chat
from innkeep.errors import UserError

MOST_BUDGET, FEWEST_BUDGET, DEEPEST = 100_000, 100, 100
REPORT_SECONDS = 10


def memory_of(viewer: Viewer) -> Memory:
    return viewer.inn.plugins[Remembering].memory


def ticket_for(call: Call, chat: Chat, purpose: str) -> Ticket:
    return Ticket(chat.space, chat.id, call.standing.author.person, purpose)


@command("memory show")
async def show(call: Call, turned: Flag = 0) -> Answer:
    memory, rebuilds = memory_of(call), call.inn.plugins[Remembering].rebuilds
    setup = await call.setup()
    chat, mode, method = setup.chat, memory.mode(setup.chat), memory.method(setup)
    graph, in_force = await memory.graphs.seen(chat.id), await schema_in_force(memory.library, setup)
    waiting, running = (await rebuilds.unread(chat.id))[0], await rebuilds.running(chat.id)
    lines = [say("memory-mode", mode=mode), say("memory-method", method=method)]
    lines.append(say("memory-size", rows=len(graph.nodes), waiting=waiting))
    lines += [say("memory-schema", name=in_force.holder.name)] if in_force.holder else []
    lines += [say("memory-schema-unusable", name=in_force.unusable.name)] if in_force.unusable else []
    lines += [say("memory-rebuilding")] * running
    if trouble := memory.diary(chat.id).trouble:
        lines.append(f"{say('memory-trouble')} {explain(trouble)}")
    buttons = [button(words(f"memory-{each}-button"), f"memory {each}") for each in ("list", "last", "graph")]
    if call.manages:
        other = "fast" if method == "deep" else "deep"
        modes = [each for each in ("auto", "on", "off") if each != mode]
        buttons += [button(words(f"memory-{each}-button"), f"memory {each}", turned=1) for each in modes]
        buttons.append(button(words(f"memory-{other}-button"), "memory recall", method=other, turned=1))
        if running:
            buttons.append(button(words("memory-stop-button"), "memory rebuild", what="stop"))
        elif waiting:
            buttons.append(button(words("memory-rebuild-button"), "memory rebuild"))
    return Answer("\n".join(lines), rows(buttons, 3), replaces=bool(turned))


@command("memory on", Level.GAME_MASTER)
async def turn_on(call: Call, turned: Flag = 0) -> Answer:
    return await _switch(call, "on", turned)


@command("memory auto", Level.GAME_MASTER)
async def turn_to_auto(call: Call, turned: Flag = 0) -> Answer:
    return await _switch(call, "auto", turned)


@command("memory off", Level.GAME_MASTER)
async def turn_off(call: Call, turned: Flag = 0) -> Answer:
    await call.inn.plugins[Remembering].rebuilds.stop((await call.chat()).id)
    return await _switch(call, "off", turned)


async def _switch(call: Call, mode: Mode, turned: int) -> Answer:
    if mode != "off":
        call.check_feature(NAME)
    chat = await call.change_feature(NAME, mode=mode)
    memory_of(call).diary(chat.id).wake()
    return await show(call, turned) if turned else answer("memory-mode", mode=mode)


@command("memory recall", Level.GAME_MASTER)
async def choose_recall(call: Call, method: Method, turned: Flag = 0) -> Answer:
    chat = await call.change_feature(NAME, recall=method)
    chosen = memory_of(call).method(await call.inn.scenes.setup(chat.id))
    return await show(call, turned) if turned else answer("memory-method", method=chosen)


@command("memory budget", Level.GAME_MASTER)
async def set_budget(call: Call, tokens: int | None = None) -> Answer:
    if tokens and not FEWEST_BUDGET <= tokens <= MOST_BUDGET:
        raise UserError("memory-bad-budget", least=FEWEST_BUDGET, most=MOST_BUDGET)
    chat = await call.chat() if tokens is None else await call.change_feature(NAME, budget=tokens)
    return answer("memory-budget", tokens=MemorySettings.of(chat).budget)


@command("memory position", Level.GAME_MASTER)
async def set_position(call: Call, tables: Literal["core", "recall"], place: Place, depth: int | None = None) -> Answer:
    if depth is not None and (place != "end" or not 0 <= depth <= DEEPEST):
        raise UserError("memory-bad-depth", most=DEEPEST)
    changes: dict[str, object] = {f"{tables}_at": place} | ({} if depth is None else {"depth": depth})
    chat = await call.change_feature(NAME, **changes)
    return answer("memory-position", tables=tables, place=place, depth=MemorySettings.of(chat).depth)


@command("memory clear", Level.GAME_MASTER)
async def clear(call: Call) -> Answer:
    chat = await call.chat()
    if not call.agreed:
        count = len((await memory_of(call).graphs.seen(chat.id)).nodes)
        raise Question(say("memory-ask-clear", rows=count), words("memory-clear-button"))
    await call.inn.plugins[Remembering].rebuilds.stop(chat.id)
    await replace_memory(call.inn.db, chat.id)
    await call.audit("memory clear", f"#{chat.id}")
    return Answer(say("memory-cleared"), replaces=True)


@command("memory rebuild", Level.GAME_MASTER)
async def rebuild(call: Call, what: Literal["start", "stop"] = "start") -> Answer:
    chat, memory, rebuilds = await call.chat(), memory_of(call), call.inn.plugins[Remembering].rebuilds
    running = await rebuilds.running(chat.id)
    if what == "stop":
        await rebuilds.stop(chat.id)
        return answer("memory-rebuild-stopping" if running else "memory-rebuild-none")
    if running:
        return await show(call)
    call.check_feature(NAME)
    if memory.mode(chat) == "off":
        raise UserError("memory-is-off")
    ticket = ticket_for(call, chat, "extraction")
    estimate = await rebuilds.estimate(await call.inn.scenes.setup(chat.id), ticket)
    if not estimate.messages:
        return answer("memory-all-read")
    if not call.agreed:
        raise Question(say("memory-ask-rebuild", **estimate._asdict()), words("memory-start-button"))
    memory.recall.prepare(chat.id, ticket)
    report = _Report(call.inn.plugins[Remembering], call.room, chat.id, estimate.messages)
    await rebuilds.start(chat, call.standing.author.person, report)
    return Answer(say("memory-rebuild-begun"), replaces=True)


class _Report:
    """One post in the room, which follows the rebuild."""

    def __init__(self, remembering: Remembering, room: Room, chat_id: int, total: int) -> None:
        self._remembering, self._room, self._chat_id, self._total = remembering, room, chat_id, total
        self._post: str | None = None
        self._due = 0.0

    async def __call__(self, ended: bool) -> None:
        if not ended and (time.monotonic() < self._due or not self._room.has_spare()):
            return
        self._due = time.monotonic() + REPORT_SECONDS
        left = (await self._remembering.rebuilds.unread(self._chat_id))[0]
        trouble = self._remembering.memory.diary(self._chat_id).trouble
        key = "memory-progress" if not ended else "memory-rebuild-short" if left else "memory-rebuilt"
        text = say(key, read=max(self._total - left, 0), total=self._total)
        post = Post(parse(f"{text} {explain(trouble)}" if ended and left and trouble else text))
        with suppress(DeliveryError):
            if self._post:
                await self._room.edit(self._post, post)
            else:
                self._post = await self._room.post(post)
