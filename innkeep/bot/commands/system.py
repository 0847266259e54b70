"""/system: a chat's own system prompt, which takes the place of the card's and the preset's."""

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.passages import Seen, passage, passage_form, quoting
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import Tuning, button, change_chat, chat_tuning, facts_of
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import ChatSettings, change_metadata, change_settings, settings_of
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.formats.presets import PresetPrompt
from innkeep.core.formats.templates import SystemPrompt
from innkeep.core.library.builtin import built_in_preset
from innkeep.core.store.tables import Chat, Kind


@command("system show", Level.GAME_MASTER)
async def show_system(call: Call) -> Answer:
    return await _shown(call, "system-shown")


@command("system edit", Level.GAME_MASTER, takes_line=True)
async def edit_system(call: Call, text: str = "", file: Attachment | None = None, seen: Seen = "") -> Answer | Form:
    tuning = await chat_tuning(call)
    inherited = (await _inherited(call, tuning))[0]
    if not (new := await passage(text, file, seen)):
        return passage_form(words("system-title"), _own(tuning.settings) or inherited, "system edit")
    async with call.inn.chats.writing((await call.chat()).id) as tree:
        if new.overwrites(_own(settings_of(tree.chat)) or inherited):
            return new.handed_back()
        _set(tree.chat, new.text)
    return await _shown(call, "system-changed")


@command("system reset", Level.GAME_MASTER)
async def reset_system(call: Call) -> Answer:
    await change_chat(call, lambda chat: _set(chat, ""))
    return await _shown(call, "system-changed")


def _own(settings: ChatSettings) -> str:
    """A chat from SillyTavern may have brought one in its metadata."""
    return settings.system_prompt or ChatMetadata.model_validate(settings.metadata).system_prompt


def _set(chat: Chat, text: str) -> None:
    change_settings(chat, system_prompt=text or None)
    change_metadata(chat, {"system_prompt": None})


async def _shown(call: Call, key: str) -> Answer:
    tuning = await chat_tuning(call)
    own = _own(tuning.settings)
    text, origin = (own, "chat") if own else await _inherited(call, tuning)
    lines = [say(key, origin=origin) if text else say("system-empty")]
    buttons = [button("system-edit-button", "system edit")]
    buttons += [button("system-reset-button", "system reset")] if own else []
    if not tuning.templates(await facts_of(call, tuning.settings)):
        main = _main(tuning)
        if main is None or (own and main.forbid_overrides):
            lines.append(say("system-forbidden" if main else "system-switched-off", name=tuning.name))
    return quoting(lines, text, words("system-title"), [buttons])


async def _inherited(call: Call, tuning: Tuning) -> tuple[str, str]:
    """The system prompt of a chat that has none of its own, and where it comes from."""
    library, main = call.inn.library, _main(tuning)
    is_text = tuning.templates(await facts_of(call, tuning.settings)) is not None
    card = (await call.inn.scenes.character(tuning.card)).card.system_prompt if tuning.card else ""
    if card and (is_text or not (main and main.forbid_overrides)):
        return card, "card"
    if is_text and (template := tuning.chosen.documents.get(Kind.SYSPROMPT)):
        return (await library.compiled(template, SystemPrompt.model_validate)).content, "template"
    return main.content if main else "", "preset"


def _main(tuning: Tuning) -> PresetPrompt | None:
    """A preset for text completion has no prompts, and borrows the built-in one's."""
    prompts = (tuning.preset if tuning.preset.prompts else built_in_preset()).enabled_prompts
    return next((prompt for prompt in prompts if prompt.identifier == "main"), None)
