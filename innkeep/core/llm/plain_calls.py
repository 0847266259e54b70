"""Tool calls written as text, for a model that has none of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from innkeep.core.llm.schemas import read_object, spelled
from innkeep.core.llm.tools import new_call
from innkeep.core.prompt.scene import ChatMessage, Request, ToolCall, ToolSpec
from innkeep.core.text.replies import THINKING_TAGS

CALL, CALL_END, RESULT, RESULT_END = "<tool_call>", "</tool_call>", "<tool_result>", "</tool_result>"
OUR_TAGS = re.compile(r"<(?=/?tool_(?:call|result)>)")
MANUAL = f"""[You have these tools:
{{tools}}
To use one, write {CALL}{{{{"name": "the tool", "arguments": {{{{...}}}}}}}}{CALL_END} and then stop. \
Its result will follow. {{choice}}]"""
CHOICES = {
    "auto": "If you need none, answer as usual.",
    "required": "Your answer must be such a call.",
    "none": "You have used them enough: answer now, with no call.",
}


def manual(tools: Sequence[ToolSpec], choice: str = "auto") -> str:
    lines = (f"- {tool.name}: {tool.description} Arguments: {spelled(tool.parameters)}" for tool in tools)
    return MANUAL.format(tools="\n".join(lines), choice=CHOICES[choice])


def in_words(request: Request) -> Request:
    """The tools are described after the last that the user said, which leaves the prompt's start as it was."""
    messages = list(request.messages)
    if request.tools and request.text is None:
        at = max((index + 1 for index, message in enumerate(messages) if message.role == "user"), default=0)
        messages.insert(at, ChatMessage("user", manual(request.tools, request.tool_choice)))
    stops = [RESULT, *request.stops] if request.tools else request.stops  # Or it would make the result up.
    return replace(request, messages=[each for one in messages for each in as_said(one)], tools=(), stops=stops)


def as_said(message: ChatMessage) -> Iterator[ChatMessage]:
    """The message, and after it the results of its calls if it has any."""
    if not message.calls:
        yield message
        return
    calls = (spelled({"name": call.name, "arguments": read_object(call.arguments)}) for call in message.calls)
    yield ChatMessage("assistant", "\n".join([message.content, *(CALL + call + CALL_END for call in calls)]).strip())
    results = (OUR_TAGS.sub("‹", call.result) for call in message.calls)  # A web page may hold these tags.
    yield ChatMessage("user", "\n".join(f"{RESULT}\n{result}\n{RESULT_END}" for result in results))


class CallReader:
    """Parts a stream into what is said, and the calls that end it. A call that is only thought of does not count."""

    def __init__(self) -> None:
        self._text, self._passed = "", 0

    def feed(self, text: str) -> str:
        """What more may be shown. An ending that may yet become a call is held back."""
        self._text += text
        held = max((size for size in range(1, len(CALL)) if self._text.endswith(CALL[:size])), default=0)
        return self._pass(min(self._first_call(), len(self._text) - held))

    def finish(self) -> tuple[str, tuple[ToolCall, ...]]:
        first = self._first_call()
        blocks = self._text[first:].partition(RESULT)[0].split(CALL)[1:]
        return self._pass(first), tuple(_read_call(block.partition(CALL_END)[0]) for block in blocks)

    def _pass(self, end: int) -> str:
        start, self._passed = self._passed, max(end, self._passed)
        return self._text[start:end]

    def _first_call(self) -> int:
        text, start = self._text, 0
        for opening, closing in THINKING_TAGS:
            if closing in text:
                start = text.index(closing)
            elif text.lstrip().startswith(opening):
                return len(text)
        return at if (at := text.find(CALL, start)) >= 0 else len(text)


def _read_call(block: str) -> ToolCall:
    call = read_object(block)
    arguments = call.get("arguments", call.get("parameters", {}))
    return new_call(str(call.get("name") or "unnamed"), arguments if isinstance(arguments, str) else spelled(arguments))
