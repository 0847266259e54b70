"""/note: the Author's Note. What a chat has not set for itself comes from the space's default."""

from typing import Literal, get_args

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.dials import Range
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.passages import Seen, passage, passage_form, quoting, undo
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import control
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import change_metadata, metadata_in_force, settings_of
from innkeep.core.formats.metadata import Note, NotePosition
from innkeep.core.library.settings import change_setting, space_settings
from innkeep.core.store.tables import Json

Role = Literal["system", "user", "assistant"]  # In the order of SillyTavern's numbers.
Position = Literal["in-chat", "before-main", "after-main"]

KEYS = ("note_prompt", "note_position", "note_depth", "note_role", "note_interval")
DEPTH, INTERVAL = Range(0, 9999, whole=True), Range(0, 9999, whole=True)


@command("note show", Level.GAME_MASTER)
async def show_note(call: Call) -> Answer:
    return await _shown(call) if await call.current_chat() else await default_note(call)


@command("note edit", Level.GAME_MASTER, takes_line=True)
async def edit_note(call: Call, text: str = "", file: Attachment | None = None, seen: Seen = "") -> Answer | Form:
    if not (new := await passage(text, file, seen)):
        return passage_form(words("note-title"), (await _note(call)).text, "note edit")
    async with call.writing() as tree:
        metadata = metadata_in_force(settings_of(tree.chat), await space_settings(tree.session, tree.chat.space))
        if new.overwrites(earlier := Note.model_validate(metadata).text):
            return new.handed_back()
        change_metadata(tree.chat, {"note_prompt": new.text})
    return await _shown(call, earlier)


@command("note depth", Level.GAME_MASTER)
async def set_depth(call: Call, depth: int | None = None) -> Answer | Form:
    if depth is None:
        return DEPTH.form(words("note-depth-title"), "note depth", "depth", (await _note(call)).depth)
    return await _change(call, note_depth=DEPTH.read(depth), note_position=NotePosition.IN_CHAT.value)


@command("note interval", Level.GAME_MASTER)
async def set_interval(call: Call, interval: int | None = None) -> Answer | Form:
    if interval is None:
        return INTERVAL.form(words("note-interval-title"), "note interval", "interval", (await _note(call)).interval)
    return await _change(call, note_interval=INTERVAL.read(interval))


@command("note role", Level.GAME_MASTER)
async def set_role(call: Call, role: Role) -> Answer:
    return await _change(call, note_role=get_args(Role).index(role))


@command("note position", Level.GAME_MASTER)
async def set_position(call: Call, position: Position) -> Answer:
    return await _change(call, note_position=NotePosition[position.upper().replace("-", "_")].value)


@command("note clear", Level.GAME_MASTER)
async def clear_note(call: Call) -> Answer:
    return await _change(call, note_prompt="")


@command("note reset", Level.GAME_MASTER)
async def reset_note(call: Call) -> Answer:
    return await _change(call, **dict.fromkeys(KEYS))


@command("note default", Level.GAME_MASTER)
async def default_note(
    call: Call, text: str = "", file: Attachment | None = None, adopt: Flag = 0, drop: Flag = 0
) -> Answer:
    """`adopt` takes this chat's note, with its placement."""
    changes: dict[str, object] = dict.fromkeys(KEYS) if drop else {}
    if new := await passage(text, file, ""):
        changes = {"note_prompt": new.text}
    elif adopt:
        note = await _note(call)
        changes = note.model_dump(mode="json", by_alias=True) | {"note_role": get_args(Role).index(note.role)}
    earlier = Note.model_validate(await _default(call)).text
    if changes:
        async with call.inn.db.write() as session:
            await change_setting(session, call.standing.space, "note", changes)
    stored = await _default(call)
    note = Note.model_validate(stored)
    buttons = [control("note-adopt-button", "note default", adopt=1)] if await call.current_chat() else []
    buttons += [control("note-drop-button", "note default", drop=1)] if stored else []
    buttons += undo("note default", earlier, note.text)
    lines = [say("note-default"), _placement(note)] if stored else [say("note-no-default")]
    return quoting(lines, note.text, words("note-title"), [buttons] if buttons else ())


async def _default(call: Call) -> Json:
    async with call.inn.db.read() as session:
        return (await space_settings(session, call.standing.space)).note


async def _note(call: Call) -> Note:
    settings = settings_of(await call.chat())
    async with call.inn.db.read() as session:
        return Note.model_validate(metadata_in_force(settings, await space_settings(session, call.standing.space)))


async def _change(call: Call, **changes: object) -> Answer:
    earlier = (await _note(call)).text
    async with call.writing() as tree:
        change_metadata(tree.chat, changes)
    return await _shown(call, earlier)


async def _shown(call: Call, earlier: str = "") -> Answer:
    note, own = await _note(call), settings_of(await call.chat()).metadata
    head = "note-shown" if "note_prompt" in own else "note-from-space"
    placing = [control(f"note-{each}-button", f"note {each}") for each in ("depth", "role", "interval", "position")]
    actions = [control("note-edit-button", "note edit"), *undo("note edit", earlier, note.text)]
    actions += [control("note-clear-button", "note clear")] if note.text else []
    actions += [control("note-reset-button", "note reset")] if own.keys() & KEYS else []
    lines = [say(head if note.text else "note-none"), _placement(note)]
    return quoting(lines, note.text, words("note-title"), [actions, placing])


def _placement(note: Note) -> str:
    if note.interval <= 0:
        return say("note-never")
    position = note.position.name.lower().replace("_", "-")
    return say("note-placement", position=position, depth=note.depth, role=note.role, interval=note.interval)
