"""Settling a model's facts. The connection's settings beat its quirks, which beat what its server says and does."""

import functools
import re
import tomllib
from dataclasses import replace
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from innkeep.core.llm.backend import Facts, Report
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.dialects import DIALECTS, ServerName
from innkeep.core.llm.templates import detect_template

UNKNOWN_CONTEXT = 8192
SMALL_CONTEXT = 4096  # Ollama's default.
HOSTED_CONTEXT = 32768  # Every token is paid for on every turn, so a million is used only if the config asks for it.
UNASKED_CONTEXT: dict[ServerName, int] = {"ollama": UNKNOWN_CONTEXT, "ollama-v1": SMALL_CONTEXT}


class Quirk(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: re.Pattern[str]
    servers: frozenset[ServerName] | None = None
    prefill: bool = True
    text_mode: bool = True
    refuses: frozenset[str] = frozenset()
    thinking_tokens: int = 0


@functools.cache
def _quirks() -> list[Quirk]:
    entries = tomllib.loads((files(__package__) / "quirks.toml").read_text("utf-8"))["quirk"]
    return [Quirk.model_validate(entry) for entry in entries]


def settle_facts(connection: Connection, server: ServerName, report: Report) -> Facts:
    dialect = DIALECTS[server]
    # A local model may be named after the hosted one that it was tuned on, and has none of its quirks.
    named = [] if dialect.local else [each for each in _quirks() if each.model.search(report.model.lower())]
    quirks = [each for each in named if each.servers is None or server in each.servers]
    thinking = connection.thinking_tokens
    if thinking is None:
        thinking = max((each.thinking_tokens for each in quirks), default=0)
    if report.context:
        thinking = min(thinking, report.context // 2)
    prefill = dialect.prefill is not None and report.prefill is not False and all(each.prefill for each in quirks)
    text_mode = dialect.text_mode and all(each.text_mode for each in quirks)
    taken = report.parameters
    facts = Facts(
        model=report.model,
        context=_context(connection, server, report.context, thinking),
        template=connection.template or detect_template(report.chat_template, report.model),
        text_mode=text_mode if connection.mode == "auto" else connection.mode == "text",
        prefers_text=connection.mode == "text",
        prefill=prefill if connection.prefill is None else connection.prefill,
        samplers=frozenset(ours for ours, theirs in dialect.samplers.items() if taken is None or theirs in taken),
        server=server,
        thinking_tokens=thinking,
    )
    refused = {part for each in quirks for part in each.refuses} if connection.refuses is None else connection.refuses
    in_text_mode = ("tools", "schema", "images") if facts.prefers_text else ()
    return without(facts, *refused, *dialect.lacks, *report.lacks, *in_text_mode)


def without(facts: Facts, *parts: str) -> Facts:
    """The facts of a model that refuses these parts of a request too."""
    refuses = facts.refuses.union(parts)
    prefill = facts.prefill and "prefill" not in refuses
    return replace(facts, refuses=refuses, samplers=facts.samplers - refuses, prefill=prefill)


def _context(connection: Connection, server: ServerName, reported: int | None, thinking: int) -> int:
    if not reported:
        return connection.context or UNASKED_CONTEXT.get(server, UNKNOWN_CONTEXT)
    unasked = UNASKED_CONTEXT.get(server, reported if DIALECTS[server].local else HOSTED_CONTEXT)
    return min(connection.context or unasked, reported - thinking)
