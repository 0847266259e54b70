"""Model calls that are not the story: plain text, typed output, and the tool loop."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.adapting import ANSWER, answer_tool
from innkeep.core.llm.backend import Facts, Usage
from innkeep.core.llm.models import Model
from innkeep.core.llm.plain_calls import manual
from innkeep.core.llm.queue import Ticket
from innkeep.core.llm.schemas import read_json, reason, schema_of, spelled
from innkeep.core.llm.sizes import size, with_results_cut, without_old_turns
from innkeep.core.llm.tools import Tool, answer_calls
from innkeep.core.prompt.scene import ChatMessage, Request
from innkeep.core.store.tables import Json
from innkeep.core.tasks.frames import Frame
from innkeep.core.tasks.shapes import validator
from innkeep.core.text.replies import Reader
from innkeep.errors import UserError

SHORTEST_REPLY = 128  # Tokens. With less room than this for its answer, a task is refused.
SPARE = 256  # Tokens kept for telling the model what was wrong with its answer.
QUOTED = 400  # Characters of a wrong answer that are shown to the model again.
IN_JSON = "Answer with JSON and nothing else. It must fit this schema:\n{schema}"
BY_CALL = f"Use the tools if you need them, then hand in your answer by calling {ANSWER}."
NO_MORE = "Use no more tools. "
AGAIN = "That answer cannot be used: {reason}. Give it again, corrected."
TOO_LONG = "it was cut off, so make it shorter"

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
Messages = Sequence[ChatMessage]


@dataclass(frozen=True)
class Done(Generic[T]):
    value: T
    usage: Usage  # Of all its calls together.
    calls: int
    messages: Messages  # The whole conversation, from which it can be resumed.
    cut: bool = False  # The last reply ran out of tokens.


class TaskFailed(UserError):
    """The model answered, and none of its answers could be used."""

    def __init__(self, calls: int, usage: Usage) -> None:
        super().__init__("task-no-answer", tries=calls)
        self.usage = usage


@dataclass(frozen=True)
class Task:
    """One kind of work on one model, inside one frame. Its calls may run side by side, and share that prefix."""

    model: Model
    chosen: str  # The model's name, if not the connection's own.
    facts: Facts
    ticket: Ticket
    samplers: Samplers
    frame: Frame
    reply_tokens: int

    @property
    def connection(self) -> str:
        return self.model.name

    def count(self, text: str) -> int:
        return self.facts.count_tokens(text)

    @property
    def room(self) -> int:
        """Tokens left for the caller's messages."""
        frame = size([*self.frame.before, *self.frame.after], self.facts.count_tokens)
        return max(self.facts.context - self.reply_tokens - frame - SPARE, 0)

    def room_beside(self, wanted: type[BaseModel] | Json | Sequence[Tool]) -> int:
        """The same, in a call that asks for this shape or offers these tools."""
        if isinstance(wanted, Sequence):
            return max(self.room - self.count(manual([tool.spec for tool in wanted])), 0)
        schema = wanted if isinstance(wanted, dict) else schema_of(wanted)
        return max(self.room - self.count(IN_JSON + spelled(schema)), 0)

    async def write(self, messages: Messages) -> Done[str]:
        talk = _Talk(self, messages)
        if not (text := (await talk.hear()).content):
            raise UserError("model-empty")
        return talk.done(text)

    async def ask(
        self,
        shape: type[Shape],
        messages: Messages,
        check: Callable[[Shape], object] | None = None,
        tools: Sequence[Tool] = (),
        rounds: int = 4,
        tries: int = 3,
    ) -> Done[Shape]:
        """An answer of this shape. `check` may raise ValueError, whose words the model is given to try again."""

        def read(value: Any) -> Shape:
            answer = shape.model_validate(value)
            if check:
                check(answer)
            return answer

        return await self.ask_json(schema_of(shape), messages, read, tools, rounds, tries)

    async def ask_json(
        self,
        schema: Json,
        messages: Messages,
        read: Callable[[Any], T] | None = None,
        tools: Sequence[Tool] = (),
        rounds: int = 4,
        tries: int = 3,
    ) -> Done[T]:
        """JSON that fits the schema or, with `read`, what that makes of the JSON instead of its being validated.

        The model may use the tools for so many `rounds` first.
        """
        in_json = IN_JSON.format(schema=spelled(schema))
        talk, read = _Talk(self, messages, BY_CALL if tools else in_json), read or validator(schema)
        answer = await _work_out(talk, schema, tools, rounds) if tools else None
        for _ in range(tries):
            if answer is None:
                if tools:  # From here on the server holds the model to the schema, which it cannot do beside tools.
                    talk.messages.append(ChatMessage("user", NO_MORE + in_json))
                answer, tools = (await talk.hear(schema=schema)).content, ()
            try:
                return talk.done(read(read_json(answer, mend=not talk.cut)))  # Mending would hide what was lost.
            except ValueError as error:
                talk.correct(answer, TOO_LONG if talk.cut else reason(error))
                answer = None
        raise TaskFailed(talk.calls, talk.usage)

    async def converse(
        self,
        messages: Messages,
        tools: Sequence[Tool],
        rounds: int = 6,
        on_round: Callable[[Messages], Awaitable[object]] | None = None,
    ) -> Done[str]:
        """Run the model's calls until it answers in words or a tool ends it. After `rounds` it must answer."""
        talk, specs = _Talk(self, messages, forgetful=True), [tool.spec for tool in tools]
        while talk.calls < rounds and tools:
            if not (said := await talk.hear(tools=specs)).calls:
                return talk.done(said.content)
            ended = await talk.answer(tools)
            if on_round:
                await on_round(tuple(talk.messages))
            if ended:
                return talk.done(said.content)
        said = await talk.hear(tools=specs, tool_choice="none")
        talk.messages[-1] = ChatMessage("assistant", said.content)
        return talk.done(said.content)


async def _work_out(talk: "_Talk", schema: Json, tools: Sequence[Tool], rounds: int) -> str:
    """What the model hands in once it has used the tools. When its rounds run out, it is offered none."""
    while True:
        offered = [tool.spec for tool in tools] if talk.calls < rounds else []
        said = await talk.hear(tools=[*offered, answer_tool(schema)], tool_choice="required")
        answer = next((call.arguments for call in said.calls if call.name == ANSWER), None)
        if answer or not (said.calls and offered):
            talk.messages[-1] = ChatMessage("assistant", answer or said.content)
            return answer or said.content
        await talk.answer(tools)


class _Talk:
    """A conversation under way, and what it has cost."""

    def __init__(self, task: Task, messages: Messages, asking: str = "", *, forgetful: bool = False) -> None:
        self._task, self._forgetful, self.messages = task, forgetful, list(messages)
        self.usage, self.calls, self.cut = Usage(), 0, False
        # What the preset puts after the history comes after the caller's last words, and before any tool's result.
        self._after = max((index + 1 for index, each in enumerate(messages) if each.role != "assistant"), default=0)
        self._closing = [*task.frame.after, *([ChatMessage("user", asking)] if asking else [])]

    def done(self, value: T) -> Done[T]:
        return Done(value, self.usage, self.calls, self.messages, self.cut)

    async def hear(self, **wanted: Any) -> ChatMessage:
        """The model's next message, which joins the conversation. `wanted` are fields of the request."""
        task, text = self._task, ""

        async def build(facts: Facts) -> Request:
            return self._request(Request([], task.reply_tokens, task.samplers, **wanted), facts)

        async with aclosing(task.model.stream(await build(task.facts), task.ticket, task.chosen, build)) as deltas:
            async for delta in deltas:
                text += delta.text
        self.usage, self.calls, self.cut = self.usage.plus(delta.usage or Usage()), self.calls + 1, delta.out_of_tokens
        calls = delta.calls if wanted.get("tools") else ()
        self.messages.append(ChatMessage("assistant", Reader("").read(text).text, calls=calls, sealed=delta.sealed))
        return self.messages[-1]

    async def answer(self, tools: Sequence[Tool]) -> bool:
        """Run the calls of the last message. True if one of them ends the work."""
        calls, ended = await answer_calls(self.messages[-1].calls, tools, cut=self.cut)
        self.messages[-1] = self.messages[-1]._replace(calls=calls)
        return ended

    def correct(self, answer: str, fault: str) -> None:
        self.messages[-1] = ChatMessage("assistant", answer[:QUOTED] or "…")
        self.messages.append(ChatMessage("user", AGAIN.format(reason=fault)))

    def _request(self, bare: Request, facts: Facts) -> Request:
        before, count, said = self._task.frame.before, facts.count_tokens, self.messages[: self._after]
        whole = facts.context - size(before, count) - (count(manual(bare.tools)) if bare.tools else 0)
        room, since = whole - bare.max_tokens, [*self._closing, *self.messages[self._after :]]
        if self._forgetful:
            said = without_old_turns(said, room - size(since, count), count)
        messages = with_results_cut([*said, *since], room, count)
        left = whole - size(messages, count)
        if left < min(bare.max_tokens, SHORTEST_REPLY):
            raise UserError("task-too-large", tokens=facts.context - left, context=facts.context)
        # Later turns repeat the frame, the calls beside this one all but its last message, and a loop all of it.
        ends = (len(before), len(before) + len(said) - 1, len(before) + len(said) if bare.tools else 0)
        marks = [end - 1 for end in ends if end > 0]
        return replace(bare, messages=[*before, *messages], max_tokens=min(bare.max_tokens, left), cache_marks=marks)
