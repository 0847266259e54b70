"""Messages, pictures, tools and schemas as OpenAI's format spells them."""

import re
from collections.abc import Sequence

from innkeep.core.llm.backend import Facts
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DIALECTS
from innkeep.core.llm.fields import Body, cache_marks, encoded, function_tools
from innkeep.core.llm.roles import Run, strict_turns
from innkeep.core.llm.schemas import for_grammar, read_object, spelled
from innkeep.core.prompt.scene import ChatMessage, Image, Request, ToolCall


def chat_messages(request: Request, facts: Facts, connection: Connection) -> list[Body]:
    if DIALECTS[facts.server].local:
        return [each for run in strict_turns(request.messages) for each in _run(run, facts)]
    cached = facts.server == "openrouter" and re.search(r"\bclaude\b", facts.model)
    marks = cache_marks(request, connection) if cached else {}
    messages = []
    for index, message in enumerate(request.messages):
        said = {"role": message.role, "content": _content(message.content, message.images, marks.get(index))}
        messages += [said | ({"name": message.name} if message.name else {}) | _calls(message, facts)]
        messages += map(_result, message.calls)
    return messages


def typed_fields(request: Request) -> Body:
    if request.schema:
        wanted = {"name": "answer", "schema": for_grammar(request.schema)}
        return {"response_format": {"type": "json_schema", "json_schema": wanted}}
    return {"tools": function_tools(request.tools), "tool_choice": request.tool_choice} if request.tools else {}


def _run(run: Run, facts: Facts) -> list[Body]:
    results = [_result(call) for call in run.results]
    said = {"role": run.role, "content": _content(run.text, run.images)} | _calls(run, facts)
    return results if run.only_results else [*results, said]


def _content(text: str, images: Sequence[Image], mark: Body | None = None) -> str | list[Body]:
    if not (images or mark):
        return text
    urls = (f"data:{image.media_type};base64,{encoded(image)}" for image in images)
    parts: list[Body] = [{"type": "text", "text": text} | (mark or {})] if text else []
    return [*parts, *({"type": "image_url", "image_url": {"url": url}} for url in urls)]


def _calls(message: ChatMessage | Run, facts: Facts) -> Body:
    """Servers parse the arguments of earlier calls, and refuse the request if a model once wrote them badly."""
    calls = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": spelled(read_object(arguments))}}
        for id, name, arguments, _ in message.calls
    ]
    return {"tool_calls": calls} | (message.sealed or {}).get(facts.server, {}) if calls else {}


def _result(call: ToolCall) -> Body:
    return {"role": "tool", "tool_call_id": call.id, "content": call.result}
