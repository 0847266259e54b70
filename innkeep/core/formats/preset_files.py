"""Presets, templates and regex scripts."""

import re
from typing import Any

from innkeep.core.formats import limits
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.loose import at, mapping, members, name_in, objects, text
from innkeep.core.formats.presets import PROMPT_ORDER_ID
from innkeep.core.formats.review import page_scripts, scripted_text, unused_extensions
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice

MASTER_PARTS = (Kind.PRESET, Kind.INSTRUCT, Kind.CONTEXT, Kind.SYSPROMPT, Kind.REASONING)
SAMPLERS = {"temp", "temperature", "top_k", "top_p", "min_p", "rep_pen", "repetition_penalty"}
CHAT_FIELDS = {"prompts", "prompt_order", "openai_max_tokens", "openai_max_context", "chat_completion_source"}
CONNECTION_FIELD = re.compile(
    r"(^|_)(proxy|urls?|password|secret|headers|api_?key|(api|access|auth)_token|api_server)(_|$)"
    r"|^(key|token|custom_(in|ex)clude_body|azure_deployment_name)$|_(project|account)_id$|service_account",
    re.IGNORECASE,
)


def is_chat_preset(body: Json) -> bool:
    return not CHAT_FIELDS.isdisjoint(body)


def read_preset(body: Json, stem: str) -> Contents | None:
    if "prompts" in mapping(body.get("data")):
        contents = _contents("prompts", {Kind.PRESET: _from_prompts_export(body["data"])}, stem)
        contents.repairs.append(Notice.of("file-prompts-only"))
        return contents
    if kind := _kind(body):
        return _contents("json", {kind: body}, stem)
    if not (parts := {kind: body[kind] for kind in MASTER_PARTS if isinstance(body.get(kind), dict)}):
        return None
    contents = _contents("master", parts, stem)
    if at(body, "srw", "value"):
        contents.unused.append(Notice.of("file-reply-start"))
    return contents


def read_scripts(scripts: list[Json], stem: str) -> Contents:
    limits.check_count(len(scripts), limits.DOCUMENTS)
    names = [name_in(script, "scriptName") for script in scripts]
    found = [Found(Kind.REGEX, name or stem, body, own_name=name) for name, body in zip(names, scripts, strict=True)]
    return Contents("json", found, unused=page_scripts(scripts))


def empty_connection(preset: Json) -> list[str]:
    """Empty the fields that say where requests go, and name them. What is never stored can never be used or leak."""
    filled = [
        name
        for name, value in preset.items()
        if value and isinstance(value, str | list | dict) and CONNECTION_FIELD.search(name)
    ]
    preset.update({name: type(preset[name])() for name in filled})
    return filled


def connection_remarks(fields: list[str]) -> list[Notice]:
    return [Notice.of("file-connection-dropped", fields=", ".join(dict.fromkeys(fields)))] if fields else []


def _kind(body: Json) -> Kind | None:
    if isinstance(body.get("prompts"), list) or len(CHAT_FIELDS & body.keys()) > 1:
        return Kind.PRESET
    if "input_sequence" in body:
        return Kind.INSTRUCT
    if "story_string" in body:
        return Kind.CONTEXT
    if len(SAMPLERS & body.keys()) > 1:
        return Kind.PRESET
    if body.keys() >= {"prefix", "suffix", "separator"}:
        return Kind.REASONING
    return Kind.SYSPROMPT if body.keys() >= {"name", "content"} else None


def _contents(form: str, parts: dict[Kind, Json], stem: str) -> Contents:
    contents = Contents(form)
    for kind, body in parts.items():
        prompts, name = objects(body.get("prompts")), name_in(body)
        limits.check_count(len(prompts), limits.ENTRIES)
        scripts = len(members(at(body, "extensions", "regex_scripts")))
        counts = {"prompts": len(prompts), "scripts": scripts} if kind is Kind.PRESET and is_chat_preset(body) else {}
        contents.documents.append(Found(kind, name or stem, body, own_name=name, counts=counts))
        contents.repairs.extend(_order_repairs(body, prompts))
        contents.unused.extend(connection_remarks(empty_connection(body)) + unused_extensions(body.get("extensions")))
        contents.unused.extend(scripted_text(prompt.get("content") for prompt in prompts))
    return contents


def _order_repairs(body: Json, prompts: list[Json]) -> list[Notice]:
    orders = [
        each for each in objects(body.get("prompt_order")) if text(each.get("character_id")) == str(PROMPT_ORDER_ID)
    ]
    named = {text(item.get("identifier")) for each in orders for item in objects(each.get("order"))}
    absent = named - {text(prompt.get("identifier")) for prompt in prompts}
    return [Notice.of("file-absent-prompts", count=len(absent))] if absent else []


def _from_prompts_export(data: Json) -> Json:
    order: list[Any] = objects(data.get("prompt_order"))
    if not any("order" in each for each in order):
        order = [{"character_id": PROMPT_ORDER_ID, "order": order}]
    return data | {"prompt_order": order}
