"""`innkeep prompt CASE.json`: print the request that a turn would send for a set of SillyTavern files."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, Field, ValidationError

from innkeep.bot.locales import words
from innkeep.core.chats.group import TavernGroup
from innkeep.core.formats.chatlog import LoggedMessage, read_chat
from innkeep.core.formats.decoding import read_json
from innkeep.core.formats.lenient import Options, View, bad_field
from innkeep.core.formats.lorebooks import LoreSettings, WorldInfo
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset, Samplers
from innkeep.core.formats.reading import read_file
from innkeep.core.formats.scripts import RegexScript
from innkeep.core.formats.templates import ContextTemplate, Instruct, SystemPrompt, Templates
from innkeep.core.lore.book import Book
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Action, Line, Member, Request, Scene
from innkeep.core.scenes.cast import compile_character
from innkeep.core.store.tables import Json, Kind, Role
from innkeep.core.text.tokens import TokenCounter
from innkeep.errors import UserError

# No model is known here, so the estimate errs low: only what surely overflows the preset's context is left out.
LEAN_COUNT = TokenCounter(plain=0.15, alphabetic=0.2, wide=0.5)


class StatedContext(Options):
    tokens: int = Field(1_000_000, validation_alias=AliasChoices("openai_max_context", "max_length"), gt=0)


class CaseGroup(TavernGroup):
    disabled_members: tuple[str, ...] = ()


class Case(View):
    mode: Literal["chat", "text"]
    cards: tuple[Path, ...] = Field(min_length=1)
    speaker: str = ""
    group: CaseGroup = Field(default_factory=CaseGroup)
    lorebooks: tuple[Path, ...] = ()
    chat: Path
    preset: Path
    context: Path | None = None
    instruct: Path | None = None
    sysprompt: Path | None = None
    regex: tuple[Path, ...] = ()
    persona: Persona
    action: Action = Action.REPLY
    world_info: LoreSettings = Field(default_factory=LoreSettings)


def main(arguments: Namespace) -> None:
    scene = load_case(arguments.case)
    prompt = build_prompt(scene)
    for notice in prompt.notices:
        print(words(notice.key, **notice.details), file=sys.stderr)
    text = json.dumps(as_json(prompt.request, scene.preset), ensure_ascii=False, indent=2)
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))


def as_json(request: Request, preset: Preset) -> Json:
    params = request.samplers.model_dump(include=set(Samplers.model_fields), exclude_defaults=True)
    params["max_tokens"] = preset.max_tokens
    if request.text is not None:
        return {"prompt": request.text, "stop": list(request.stops), "params": params}
    messages = [{"role": m.role, "content": m.content} | ({"name": m.name} if m.name else {}) for m in request.messages]
    return {"messages": messages, "params": params}


def load_case(path: Path) -> Scene:
    try:
        return _scene(Case.model_validate(read_json(_bytes(path))), path.parent)
    except ValidationError as error:
        raise bad_field(error) from None


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError("engine-case-unreadable", file=str(path), reason=error.strerror or "") from None


def _documents(path: Path, kind: Kind) -> list[Json]:
    """Read as an import would read them."""
    if found := [each.body for each in read_file(_bytes(path), path.name).documents if each.kind is kind]:
        return found
    raise UserError("engine-case-wrong-kind", file=str(path), kind=kind.value)


def _scene(case: Case, folder: Path) -> Scene:
    def load(path: Path | None, kind: Kind) -> Json:
        return _documents(folder / path, kind)[0] if path else {}

    cast = [compile_character(load(path, Kind.CARD)) for path in case.cards]
    speaker = next((each for each in cast if each.card.name == case.speaker), cast[0])
    log, preset = read_chat(_bytes(folder / case.chat)), load(case.preset, Kind.PRESET)
    history = [_line(depth, message) for depth, message in enumerate(log.messages) if not message.hidden]
    history = history[:-1] if case.action is Action.SWIPE else history
    instruct = Instruct.model_validate(load(case.instruct, Kind.INSTRUCT)) if case.instruct else None
    templates = Templates(ContextTemplate.model_validate(load(case.context, Kind.CONTEXT)), instruct)
    sysprompt = SystemPrompt.model_validate(load(case.sysprompt, Kind.SYSPROMPT) or {"enabled": False})
    has_default = case.mode == "chat" or (instruct and instruct.system_prompt)
    scripts = [script for path in case.regex for script in _documents(folder / path, Kind.REGEX)]
    books = {path.stem: WorldInfo.model_validate(load(path, Kind.LOREBOOK)) for path in case.lorebooks}
    return Scene(
        card=speaker.card,
        books=[speaker.book],
        persona=case.persona,
        preset=Preset.model_validate(preset),
        history=history,
        context=StatedContext.model_validate(preset).tokens,
        action=case.action,
        templates=templates if case.mode == "text" else None,
        sysprompt=None if has_default and not case.sysprompt else sysprompt,
        metadata=ChatMetadata.model_validate(log.metadata),
        players=[case.persona],
        cast=[Member(each.card, each.card.name in case.group.disabled_members) for each in cast],
        group=case.group,
        scripts=[RegexScript.model_validate(script) for script in scripts],
        space_books=[Book(book.entries, name) for name, book in books.items()],
        lore_settings=case.world_info,
        count=LEAN_COUNT,
        prompted=False,
        length=len(history),
    )


def _line(depth: int, message: LoggedMessage) -> Line:
    role = Role.NARRATOR if message.is_narrator else Role.PLAYER if message.is_user else Role.CHARACTER
    guest = bool((message.kept or {}).get("force_avatar"))
    return Line(depth, role, message.name, message.swipes[message.chosen].text, guest)
