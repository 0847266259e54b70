"""Having a model sum up a stretch of the story, in as many calls as its context needs."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import select

from innkeep.core.chats.anchors import stamp
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.squashes import EVER, newest_first
from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import ChatMessage, Line
from innkeep.core.scenes.sending import Sending
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Message
from innkeep.core.store.tables.squashes import Squash
from innkeep.core.tasks.task import Task
from innkeep.errors import UserError

SUMMARY_TOKENS = 600
KEPT = 10  # The latest messages, which are left alone unless they are named.
MOST_MESSAGES, MOST_CALLS = 2000, 20

INSTRUCTIONS = (
    "You keep the record of a story. Sum up the passage for a writer who will go on without it: what happened, in "
    "order, who did it and why, what was promised, learnt or lost, and how things stand at its end. Keep names and "
    "numbers exact, and invent nothing. Write at most {words} words of plain past-tense prose, in the passage's own "
    "language, and nothing else."
)
SO_FAR = "The summary so far, which yours replaces and must cover too:\n{}\n\n"
PASSAGE = "The passage:\n{}"


async def choose_range(tree: Tree, first: int | None, last: int | None) -> tuple[int, int]:
    """Depths. By default it runs from the last summary up to the latest messages."""
    head = await tree.head()
    newest = head.depth if head else 0
    if first is None:
        previous = await tree.session.scalar(newest_first(tree.chat.id).limit(1))
        first = previous.last + 1 if previous else 0
    if last is None:
        last = min(newest - KEPT, first + MOST_MESSAGES - 1)
        if last <= first:
            raise UserError("squash-too-early", kept=KEPT)
    first, last = sorted((first, last))
    if last >= newest - 1:  # A swipe of the latest reply must still have something to answer.
        raise UserError("squash-too-new")
    if last - first >= MOST_MESSAGES:
        raise UserError("squash-too-long", last=str(first + MOST_MESSAGES))
    await _check_free(tree, first, last)
    return first, last


async def squash(chats: Chats, setup: Setup, first: int, last: int, task: Task) -> Squash:
    chat_id = setup.chat.id
    async with chats.reading(chat_id) as tree:
        before = await stamp(tree.session, chat_id, first, last)
        story = tree.story().where(Message.depth.between(first, last), ~Message.hidden)
        columns = story.with_only_columns(Message.depth, Message.role, Message.name, Message.text, Message.witnesses)
        rows = (await tree.session.execute(columns)).all()[::-1]
    if not rows:
        raise UserError("squash-nothing")
    lines = await Sending(setup.scene(None, None)).lines([Line(*row[:4]) for row in rows])
    text = await _summary(task, await asyncio.to_thread(_passages, task, lines))
    audiences = {str(row.witnesses): {"seats": row.witnesses} for row in rows}
    async with chats.writing(chat_id) as tree:
        if await stamp(tree.session, chat_id, first, last) != before:
            raise UserError("squash-changed")
        await _check_free(tree, first, last)
        tree.chat.settings = tree.chat.settings | {EVER: True}
        tree.session.add(
            made := Squash(chat_id=chat_id, first=first, last=last, text=text, audiences=[*audiences.values()])
        )
    return made


async def _check_free(tree: Tree, first: int, last: int) -> None:
    overlapping = select(Squash).filter_by(chat_id=tree.chat.id).where(Squash.first <= last, Squash.last >= first)
    if other := await tree.session.scalar(overlapping.limit(1)):
        raise UserError("squash-overlaps", first=str(other.first + 1), last=str(other.last + 1))


def _passages(task: Task, rows: Sequence[Line]) -> list[str]:
    room = task.room - task.reply_tokens - task.count(INSTRUCTIONS + SO_FAR + PASSAGE)
    passages, used = [list[str]()], 0
    for row in rows:
        size = task.count(line := f"{row.name}: {row.text}" if row.name else row.text) + 1
        if used and used + size > room:
            if len(passages) == MOST_CALLS:
                raise UserError("squash-too-long", last=str(row.depth))
            passages.append([])
            used = 0
        passages[-1].append(line)
        used += size
    return ["\n".join(lines) for lines in passages]


async def _summary(task: Task, passages: Sequence[str]) -> str:
    instructions, summary = ChatMessage("system", INSTRUCTIONS.format(words=task.reply_tokens // 2)), ""
    for passage in passages:
        asked = (summary and SO_FAR.format(summary)) + PASSAGE.format(passage)
        summary = (await task.write([instructions, ChatMessage("user", asked)])).value
    return summary
