"""/system: a chat's own system prompt, which takes the place of the card's and the preset's."""

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.passages import Seen, passage, passage_form, quoting, undo
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import Tuning, chat_tuning, control, facts_of
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import ChatSettings, change_metadata, change_settings, settings_of
from innkeep.core.formats.metadata import ChatMetadata
from innkeep.core.library.builtin import built_in_preset
from innkeep.core.prompt.chat_layout import MAIN
from innkeep.core.store.tables import Chat


@command("system show", Level.GAME_MASTER)
async def show_system(call: Call) -> Answer:
    return await _shown(call, "system-shown")


@command("system edit", Level.GAME_MASTER, takes_line=True)
async def edit_system(call: Call, text: str = "", file: Attachment | None = None, seen: Seen = "") -> Answer | Form:
    tuning = await chat_tuning(call)
    inherited = (await _inherited(call, tuning))[0]
    if not (new := await passage(text, file, seen)):
        return passage_form(words("system-title"), _own(tuning.settings) or inherited, "system edit")
    async with call.writing() as tree:
        earlier = _own(settings_of(tree.chat))
        if new.overwrites(earlier or inherited):
            return new.handed_back()
        _set(tree.chat, new.text)
    return await _shown(call, "system-changed", earlier)


@command("system reset", Level.GAME_MASTER)
async def reset_system(call: Call) -> Answer:
    earlier = _own(settings_of(await call.chat()))
    async with call.writing() as tree:
        _set(tree.chat, "")
    return await _shown(call, "system-changed", earlier)


def _own(settings: ChatSettings) -> str:
    """A chat from SillyTavern may have brought one in its metadata."""
    return settings.system_prompt or ChatMetadata.model_validate(settings.metadata).system_prompt


def _set(chat: Chat, text: str) -> None:
    change_settings(chat, system_prompt=text or None)
    change_metadata(chat, {"system_prompt": None})


async def _shown(call: Call, key: str, earlier: str = "") -> Answer:
    tuning = await chat_tuning(call)
    own = _own(tuning.settings)
    text, origin = (own, "chat") if own else await _inherited(call, tuning)
    lines = [say(key, origin=origin) if text else say("system-empty")]
    buttons = [control("system-edit-button", "system edit")]
    buttons += [control("system-reset-button", "system reset")] if own else []
    return quoting(lines, text, words("system-title"), [buttons + undo("system edit", earlier, text)])


async def _inherited(call: Call, tuning: Tuning) -> tuple[str, str]:
    """The system prompt of a chat that has none of its own, and where it comes from."""
    assert tuning.setup
    scene = tuning.setup.scene(None, None, await facts_of(call, tuning.settings))
    # A preset for text completion has no prompts, and borrows the built-in one's.
    prompts = (scene.preset if scene.preset.prompts else built_in_preset()).enabled_prompts
    main = next((prompt for prompt in prompts if prompt.identifier == MAIN), None)
    if scene.card.system_prompt and (scene.templates or (main and not main.forbid_overrides)):
        return scene.card.system_prompt, "card"
    if scene.sysprompt and (scene.templates or not scene.preset.prompts):
        return scene.sysprompt.content, "template"
    if scene.templates and scene.templates.instruct and scene.templates.instruct.system_prompt:
        return scene.templates.instruct.system_prompt, "template"
    return main.content if main else "", "preset"
