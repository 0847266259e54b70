"""Fitting a request to what one model takes, and reading its answer back as if it had taken all of it."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from innkeep.core.library.builtin import built_in_templates
from innkeep.core.llm.backend import Backend, Delta, Facts, ModelError, Usage
from innkeep.core.llm.plain_calls import CallReader, in_words
from innkeep.core.llm.roles import strict_turns
from innkeep.core.prompt.instruct import Tags
from innkeep.core.prompt.scene import ChatMessage, Request, ToolSpec

ANSWER = "final_answer"


def answer_tool(schema: dict[str, object]) -> ToolSpec:
    return ToolSpec(ANSWER, "Hand in your answer.", schema)


def extras(request: Request, facts: Facts) -> list[str]:
    """The parts that this request would have, and that it can do without."""
    schema = bool(request.schema) and "schema" not in facts.refuses
    has = {
        "images": any(message.images for message in request.messages),
        "schema": schema,
        "tools": request.tools or (request.schema and not schema) or any(each.calls for each in request.messages),
    }
    return [part for part, there in has.items() if there and part not in facts.refuses]


async def adapted_stream(backend: Backend, request: Request, facts: Facts) -> AsyncGenerator[Delta]:
    """A schema that the server cannot enforce becomes a tool to call; tools that it lacks are described in words."""
    by_tool = False
    if request.schema and "schema" in facts.refuses:
        if by_tool := "tools" not in facts.refuses and request.schema.get("type") == "object":
            request = replace(request, tools=[answer_tool(request.schema)], tool_choice="required")
        request = replace(request, schema=None)
    # Some servers refuse earlier calls in a request that offers no tools.
    plain = "tools" in facts.refuses or request.text is not None or not request.tools
    reader = CallReader() if plain and request.tools else None
    usage, saw = Usage(), facts.sees or not any(message.images for message in request.messages)
    request = _fitted(in_words(request) if plain else request, facts)
    async with aclosing(backend.stream(request, facts)) as deltas:
        async for delta in deltas:
            usage = delta.usage or usage
            if by_tool and delta.calls:
                yield delta._replace(text=f"{delta.text}\n{delta.calls[0].arguments}", calls=())
            else:
                yield delta._replace(text=reader.feed(delta.text), busy=bool(delta.text)) if reader else delta
    text, calls = reader.finish() if reader else ("", ())
    yield Delta(text, usage=usage._replace(saw=saw), calls=calls)


def _fitted(request: Request, facts: Facts) -> Request:
    messages = request.messages
    if request.text is not None and not facts.text_mode:
        raise ModelError("model-no-text-mode")
    if not facts.sees:
        messages = [message._replace(images=()) if message.images else message for message in messages]
    if not facts.prefill and messages and messages[-1].role == "assistant" and not messages[-1].calls:
        messages = [*messages, ChatMessage("user", request.nudge)]
    if facts.thinking_tokens and request.tool_choice == "required":  # A model that thinks refuses to be forced.
        request = replace(request, tool_choice="auto")
    request = replace(request, messages=messages, max_tokens=request.max_tokens + facts.thinking_tokens)
    return _as_text(request, facts) if facts.prefers_text and request.text is None else request


def _as_text(request: Request, facts: Facts) -> Request:
    """A task's messages, for a connection that is set to text mode."""
    instruct = built_in_templates(facts.template or "chatml").instruct
    assert instruct
    tags = Tags(instruct, lambda sequence, _: sequence)
    turns = "".join(tags.turn(run.role, "", run.text) for run in strict_turns(request.messages))
    text = turns.removesuffix(tags.newline) + tags.cue("assistant", "", labelled=False)
    return replace(request, messages=[], text=text, stops=[*request.stops, *tags.stops("", "")], cache_marks=())
