"""/assistant: a conversation about a document, apart from the story."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from innkeep.adapters.answers import Answer
from innkeep.adapters.events import Command, Said
from innkeep.adapters.markup import parse
from innkeep.adapters.room import Post, Room
from innkeep.bot.access import Standing
from innkeep.bot.commands.adult import check_age
from innkeep.bot.commands.agents_runs import simulate
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.finders import Documents, NamedCard, NamedLorebook
from innkeep.bot.commands.proposals import is_heard, offer, waiting_for, with_way_out
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import check_keeper
from innkeep.bot.inn import Inn
from innkeep.bot.locales import english, words
from innkeep.bot.play.notices import quietly
from innkeep.bot.wording import say
from innkeep.core.assistant.bench import Bench
from innkeep.core.assistant.card_tools import Arguments
from innkeep.core.assistant.edits import Made
from innkeep.core.assistant.service import Assistant
from innkeep.core.formats.workflows import compile_workflow
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.llm.queue import Ticket
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.prompt.scene import ChatMessage
from innkeep.core.search.research import given_in
from innkeep.core.search.service import Search
from innkeep.core.store.tables import Chat, Document, Kind
from innkeep.core.store.tables.assistant import Conversation
from innkeep.core.tasks.task import Task
from innkeep.errors import UserError

REPLY_TOKENS = 3000  # A whole description must fit in one call.
SIMULATION_SECONDS = 600
MOST_SLIPS = 3


@command("assistant start")
async def start(call: Call, card: NamedCard | None = None) -> Answer:
    return await open_conversation(call, Kind.CARD, card or await card_in_play(call))


@command("assistant create")
async def create(call: Call, description: str = "") -> Answer | None:
    if not description:
        return await open_conversation(call, Kind.CARD, None)
    call.check_feature("assistant")
    await _check_private(call)
    talk = await _begin(call, call.room, Kind.CARD, None, listening=not call.room.space or await is_heard(call))
    made, hint = (
        await _reply(call, talk, description),
        "assistant-listening" if talk.listening else "assistant-by-command",
    )
    return replace(made, text=f"{made.text}\n\n{say(hint)}")


@command("assistant lore")
async def about_lore(call: Call, book: NamedLorebook) -> Answer:
    return await open_conversation(call, Kind.LOREBOOK, book)


@command("assistant preset")
async def about_preset(
    call: Call, preset: Annotated[Document, Documents(Kind.PRESET, "library-unknown-preset")]
) -> Answer:
    return await open_conversation(call, Kind.PRESET, preset)


@command("assistant ask", takes_line=True)
async def ask(call: Call, text: str) -> Answer | None:
    """It carries on their conversation in this room. With none, it begins one that leaves the story running."""
    talk = await call.inn.plugins[Assistant].conversations.find(call.room.key, call.standing.author.person)
    await _check_private(call)
    call.check_feature("assistant")
    chat = await call.current_chat()
    if not talk or (chat and chat.id != talk.chat_id):
        talk = await _begin(call, call.room, Kind.CARD, await card_in_play(call), listening=False)
    return await _reply(call, talk, text)


@command("assistant close")
async def close(call: Call) -> Answer:
    conversations = call.inn.plugins[Assistant].conversations
    if not (talk := await conversations.find(call.room.key, call.standing.author.person)):
        raise UserError("assistant-none")
    await conversations.end(talk)
    chat, waiting = await call.current_chat(), len(await waiting_for(call))
    news = say("assistant-back", name=chat.title) if chat and talk.listening else say("assistant-closed")
    return Answer("\n".join([news] + [say("proposal-more", count=waiting)] * bool(waiting)))


async def as_question(inn: Inn, said: Said, standing: Standing) -> Command | None:
    """A message as the command that it amounts to, if the assistant is listening to that person in that room."""
    room, conversations = said.room, inn.plugins[Assistant].conversations
    if not (talk := await conversations.listening(room.key, standing.author.person)):
        return None
    if (chat := await inn.chats.current(standing.space, room.key)) and chat.id != talk.chat_id:
        await conversations.end(talk)  # They have begun another story here.
        return None
    return Command(
        room, said.person, "assistant ask", said.responder, {"text": said.text}, id=f"{room.key}:{said.post_id}"
    )


async def card_in_play(call: Call) -> Document | None:
    return next(iter(await call.cast()), None)


async def open_task(call: Call, chat_id: int | None) -> Task:
    call.check_feature("assistant")
    ticket = Ticket(call.standing.space, chat_id, call.standing.author.person, "assistant", waiting=True)
    setup = await call.inn.scenes.setup(chat_id) if chat_id else None
    return await call.inn.tasks.open(ticket, setup, reply_tokens=REPLY_TOKENS)


async def open_conversation(
    call: Call, kind: Kind, subject: Document | Made | None, card: Document | None = None
) -> Answer:
    """Here in a private room; in a private thread where there are such; and otherwise by command and private answer."""
    call.check_feature("assistant")
    await _check_subjects(call, subject, card)
    name = subject.name if subject else ""
    welcome = say("assistant-welcome" if subject else "assistant-welcome-new", name=name, kind=kind)
    if not call.room.space:
        await _begin(call, call.room, kind, subject, card, listening=True)
        return await with_way_out(call, Answer(f"{welcome}\n{say('assistant-listening')}"))
    if thread := await _private_thread(call, name):
        await _begin(call, thread, kind, subject, card, listening=True)
        await thread.post(Post(parse(f"{welcome}\n{say('assistant-in-thread')}")))
        return answer("assistant-thread", title=_thread_title(name))
    await _check_private(call)
    await _begin(call, call.room, kind, subject, card, listening=False)
    return Answer(f"{welcome}\n{say('assistant-by-command')}")


async def _private_thread(call: Call, name: str) -> Room | None:
    """In the assistant's own thread, another subject needs no other thread."""
    if await is_heard(call):
        return call.room
    return await quietly(call.room.open_private(_thread_title(name), call.person.id))


def _thread_title(name: str) -> str:
    return words("assistant-thread-title", name=name or words("assistant-new-card"))


async def _check_subjects(call: Call, *subjects: Document | Made | None) -> None:
    for document in subjects:
        if isinstance(document, Document):
            check_keeper(call, document)
            if document.kind is Kind.CARD:
                await check_age(call, document)


async def _check_private(call: Call) -> None:
    if await is_heard(call):
        return
    await call.responder.conceal()
    if not await call.responder.is_private():
        raise UserError("assistant-not-private")


async def _begin(
    call: Call,
    room: Room,
    kind: Kind,
    subject: Document | Made | None,
    card: Document | None = None,
    *,
    listening: bool,
) -> Conversation:
    await _check_subjects(call, subject)
    chat = await call.current_chat()
    talk = Conversation(
        space=call.standing.space,
        person=call.standing.author.person,
        room=room.key,
        listening=listening,
        kind=kind,
        document_id=subject.id if isinstance(subject, Document) else None,
        seed=subject.model_dump(mode="json") if isinstance(subject, Made) else None,
        card_id=card.id if card else None,
        chat_id=chat.id if chat else None,
    )
    await call.inn.plugins[Assistant].conversations.begin(talk)
    return talk


async def _reply(call: Call, talk: Conversation, text: str) -> Answer:
    spaces = call.spaces(talk.kind) if call.manages else [call.standing.own_space, *READ_ONLY]
    task = await open_task(call, talk.chat_id)
    reply = await call.inn.plugins[Assistant].answer(talk.id, text, task, spaces, functools.partial(_more_tools, call))
    slips = [*dict.fromkeys(say("assistant-slip", tool=each.name, reason=each.result) for each in reply.slips)][
        :MOST_SLIPS
    ]
    earlier = len(await waiting_for(call)) - len(reply.proposals)
    closing = [say("proposal-more", count=earlier)] * (earlier > 0)
    return await offer(call, [say("assistant-says") + "\n" + reply.text, "\n".join(slips)], reply.proposals, closing)


@dataclass(frozen=True)
class _FromThread(Call):
    """A call in the assistant's room that is about the story which the conversation was begun from."""

    chat_id: int | None = None

    async def current_chat(self) -> Chat | None:
        return await self.inn.chats.get(self.standing.space, self.chat_id or 0)


class _Simulation(Arguments):
    line: str = Field(min_length=1, description="What the player says next")


def _more_tools(call: Call, bench: Bench, said: Sequence[ChatMessage]) -> Sequence[Tool]:
    """Those of other features, as far as this person may use them."""

    async def try_out(asked: _Simulation) -> str:
        there = _FromThread(**vars(call), chat_id=bench.conversation.chat_id)
        try:
            run = await simulate(there, compile_workflow(bench.subject.draft.outline), bench.subject.name, asked.line)
        except UserError as error:
            raise ToolError(english(error.key, **error.details)) from None
        return run.as_text()

    if bench.conversation.kind is Kind.WORKFLOW:
        about = "Run the workflow, with the proposed changes, on the current story. Nothing is saved."
        return [Tool("simulate_turn", about, _Simulation, try_out, seconds=SIMULATION_SECONDS)] * call.manages
    searches = bench.conversation.kind in (Kind.CARD, Kind.LOREBOOK) and call.inn.access.may_use(
        call.standing, "search"
    )
    return call.inn.plugins[Search].tools(given_in(said), call.ticket) if searches else []
