"""/preset show, list, use and templates: what a chat is prompted with. Only a preset's playable fields are shown."""

from collections.abc import Sequence
from typing import Annotated

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import Choice
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import figure, handle
from innkeep.bot.commands.finders import SUGGESTIONS, Documents, NamedPreset, document_label, kind_word
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages, rows
from innkeep.bot.commands.passages import quoting
from innkeep.bot.commands.preset_samplers import SAMPLERS, length_cautions
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.commands.scopes import check_keeper, usable
from innkeep.bot.commands.tuning import Tuning, control, facts_of, tuning_of
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.settings import change_settings
from innkeep.core.formats.lenient import View
from innkeep.core.formats.presets import Preset
from innkeep.core.formats.templates import ContextTemplate, Instruct, ReasoningTemplate, SystemPrompt
from innkeep.core.library.bindings import Scope, bind, unbind
from innkeep.core.library.documents import PRESET_KINDS, fold
from innkeep.core.llm.backend import Facts
from innkeep.core.store.tables import Chat, Document, Kind
from innkeep.errors import UserError

TEMPLATES: dict[Kind, type[View]] = {
    Kind.INSTRUCT: Instruct,
    Kind.CONTEXT: ContextTemplate,
    Kind.SYSPROMPT: SystemPrompt,
    Kind.REASONING: ReasoningTemplate,
}


class Usable(Finder):
    """The name of a preset that this chat's card carries; or else a preset, or else a template, from the library."""

    async def find(self, viewer: Viewer, text: str) -> Document | str | None:
        for name in (await tuning_of(viewer)).carried:
            if fold(text) in (handle(name), fold(name)):
                return name
        for kind in PRESET_KINDS:
            if found := await Documents(kind, "library-unknown-preset").find(viewer, text):
                return found
        return None

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        found = [each for each in _carried(await tuning_of(viewer)) if fold(typed) in fold(each.spelled)]
        for kinds in (Kind.PRESET, tuple(TEMPLATES)):
            found += await Documents(kinds, "library-unknown-preset").suggest(viewer, typed)
        return found[:SUGGESTIONS]

    def missing(self, text: str) -> UserError:
        return UserError("library-unknown-preset", name=text)


@command("preset show")
async def show_preset(call: Call, preset: NamedPreset | None = None) -> Answer:
    if preset:
        return await _show_document(call, preset)
    tuning = await tuning_of(call)
    lines = [say("preset-in-use", name=tuning.name, origin=tuning.origin(Kind.PRESET)), *_summary(tuning.preset)]
    lines += [] if tuning.settings.examples else [say("preset-examples-set", state="off")]
    lines += _fit(tuning, await facts_of(call, tuning.settings))
    return Answer("\n".join(lines), _controls(tuning) if call.manages else ())


@command("preset list")
async def list_presets(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    tuning = await tuning_of(call)
    pages, choices = await _page(call, "preset list", Kind.PRESET, page, turned, _carried(tuning))
    current = handle(tuning.name) if tuning.in_card else f"#{tuning.document.id}"
    lines = [say("preset-line-in-use" if each.value == current else "preset-line", name=each.label) for each in choices]
    return pages.answer([say("preset-list", count=pages.total), *lines], _use_buttons(call, choices))


@command("preset templates")
async def list_templates(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    tuning = await tuning_of(call)
    facts = await facts_of(call, tuning.settings)
    pages, choices = await _page(call, "preset templates", tuple(TEMPLATES), page, turned)
    lines = [say("preset-templates"), *(_template_line(tuning, kind, facts) for kind in TEMPLATES)]
    lines += [] if tuning.templates(facts) or not tuning.setup else [say("preset-templates-idle")]
    lines += ["", say("preset-templates-list", count=pages.total)]
    lines += [say("preset-line", name=each.label) for each in choices]
    return pages.answer(lines, _use_buttons(call, choices))


@command("preset use", Level.GAME_MASTER, takes_line=True)
async def use_preset(call: Call, preset: Annotated[Document | str, Usable()]) -> Answer:
    if not (chat := await call.current_chat()):
        raise UserError("preset-no-chat")
    if isinstance(preset, str):
        async with call.inn.chats.writing(chat.id) as tree:
            await unbind(tree.session, Scope(chat.space, chat.id), Kind.PRESET)
            change_settings(tree.chat, card_preset=preset)
        lines = [say("preset-used", kind=kind_word(Kind.PRESET), name=preset)]
    else:
        lines = [say("preset-used", kind=kind_word(d.kind), name=d.name) for d in await _bind(call, chat, preset)]
    tuning = await tuning_of(call)
    facts = await facts_of(call, tuning.settings)
    if isinstance(preset, str) or preset.kind is Kind.PRESET:
        lines += [*_summary(tuning.preset), *_fit(tuning, facts)]
    elif not _applies(preset.kind, tuning, facts):
        lines.append(say("preset-templates-idle"))
    return Answer("\n".join(lines), replaces=call.agreed)


async def _bind(call: Call, chat: Chat, document: Document) -> list[Document]:
    """An instruct template brings the context template of its name, since they are made as a pair."""
    wanted = [document]
    if document.kind is Kind.INSTRUCT:
        wanted += filter(None, [await call.inn.library.named([document.space], Kind.CONTEXT, document.name)])
    documents = [await usable(call, each) for each in wanted]
    async with call.inn.db.write() as session:
        for each in documents:
            await bind(session, Scope(chat.space, chat.id), each)
    return documents


async def _show_document(call: Call, document: Document) -> Answer:
    check_keeper(call, document)
    library, head = call.inn.library, say("preset-named", name=document.name, kind=kind_word(document.kind))
    buttons = [[control("preset-use-button", "preset use", preset=f"#{document.id}")]] if call.manages else []
    if document.kind is Kind.PRESET:
        return Answer("\n".join([head, *_summary(await library.compiled(document, Preset.model_validate))]), buttons)
    fields = (await library.compiled(document, TEMPLATES[document.kind].model_validate)).model_dump(by_alias=True)
    texts = {key: value for key, value in fields.items() if isinstance(value, str) and value and key != "name"}
    text = "\n".join(f"{key}: {value}".replace("\n", "⏎") for key, value in texts.items())
    return quoting([head], text, document.name, buttons)


def _summary(preset: Preset) -> list[str]:
    active = [f"{each.label} {figure(each.value(preset) or 0)}" for each in SAMPLERS if each.is_on(preset)]
    lines = [say("preset-samplers", values=", ".join(active)) if active else say("preset-samplers-neutral")]
    lines += [caution for each in SAMPLERS for caution in each.cautions(preset)]
    lines.append(say("preset-length", tokens=preset.max_tokens))
    if listed := preset.listed_prompts:
        lines.append(say("preset-prompt-count", on=len(preset.enabled_prompts), count=len(listed)))
    return [*lines, say("preset-layout", layout=preset.layout)]


def _fit(tuning: Tuning, facts: Facts) -> list[str]:
    """How the preset fares on this chat's model."""
    return length_cautions(tuning.preset, facts) + _mode(tuning, facts)


def _mode(tuning: Tuning, facts: Facts) -> list[str]:
    if tuning.templates(facts):
        return [say("preset-text-mode"), *(_template_line(tuning, kind, facts) for kind in TEMPLATES)]
    if tuning.preset.prompts or not tuning.setup:
        return []
    return [say("preset-no-template" if facts.text_mode else "preset-no-text-mode")]


def _applies(kind: Kind, tuning: Tuning, facts: Facts) -> bool:
    stands_in = kind is Kind.SYSPROMPT and not tuning.preset.prompts
    return kind is Kind.REASONING or stands_in or tuning.templates(facts) is not None


def _template_line(tuning: Tuning, kind: Kind, facts: Facts) -> str:
    if document := tuning.chosen.documents.get(kind):
        return say("preset-template", kind=kind_word(kind), name=document.name, origin=tuning.origin(kind))
    if facts.template and kind in (Kind.INSTRUCT, Kind.CONTEXT):
        return say("preset-template", kind=kind_word(kind), name=facts.template, origin="detected")
    return say("preset-template-default", kind=kind_word(kind), which=kind)


def _controls(tuning: Tuning) -> list[Sequence[Button]]:
    layout = "exact" if tuning.preset.layout == "stable" else "stable"
    examples = "off" if tuning.settings.examples else "on"
    pages = ("list", "samplers", "prompts", "length", "templates")
    buttons = [control(f"preset-{each}-button", f"preset {each}") for each in pages]
    buttons.append(control(f"preset-{layout}-button", "preset layout", layout=layout))
    buttons.append(control(f"preset-examples-{examples}-button", "preset examples", state=examples))
    return rows(buttons, 3)


def _carried(tuning: Tuning) -> list[Choice]:
    return [Choice(words("preset-carried", name=excerpt(name, 80)), handle(name), name) for name in tuning.carried]


async def _page(
    call: Call, name: str, kinds: Kind | tuple[Kind, ...], page: int, turned: int, first: Sequence[Choice] = ()
) -> tuple[Pages, list[Choice]]:
    """A page of `first` followed by the library's documents."""
    library, spaces = call.inn.library, await call.listed_spaces(kinds)
    pages = Pages(name, len(first) + await library.count(spaces, kinds), page, turned)
    leading = pages.of(first)
    found = await library.search(spaces, kinds, "", PAGE_SIZE - len(leading), max(pages.offset - len(first), 0))
    return pages, [*leading, *(Choice(document_label(call, each), f"#{each.id}") for each in found)]


def _use_buttons(call: Call, choices: Sequence[Choice]) -> list[Button]:
    return [button(each.label, "preset use", preset=each.value) for each in choices if call.manages]
