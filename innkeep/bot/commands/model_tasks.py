"""/model task: which connection and preset each kind of task has in this space."""

from collections.abc import Sequence
from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import Pick, handle
from innkeep.bot.commands.finders import Documents
from innkeep.bot.commands.model import Connections, Models, Offer, look_up, model_name
from innkeep.bot.commands.pages import MOST_BUTTONS, rows
from innkeep.bot.commands.registry import Among, command
from innkeep.bot.commands.scopes import all_usable
from innkeep.bot.commands.tuning import control
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.library.settings import change_setting, space_settings
from innkeep.core.store.tables import Document, Kind
from innkeep.core.tasks.assignments import KINDS, SETTING, Assignment, assignment_of
from innkeep.errors import UserError

RESET = handle("reset", "task")  # No connection is called that.


class ConnectionsOrReset(Connections):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[str]]:
        return [*await super().picks(viewer), Pick(RESET, words("model-task-reset-button"), RESET, ["reset"])]


@command("model task", Level.GAME_MASTER)
async def assign_task(
    call: Call,
    kind: Annotated[str, Among(KINDS)] = "",
    connection: Annotated[str, ConnectionsOrReset("model-choice-unknown-connection")] = "",
    preset: Annotated[Document, Documents(Kind.PRESET, "library-unknown-preset")] | None = None,
    model: Annotated[str, Models()] = "",
) -> Answer:
    if not kind:
        if connection or preset or model:
            raise UserError("model-task-which", kinds=", ".join(KINDS))
        lines = [await _describe(call, each) for each in KINDS]
        buttons = [button(each, "model task", kind=each) for each in KINDS]
        return Answer("\n".join([say("model-task-list"), *lines]), rows(buttons, 4))
    if connection or preset or model:
        await _assign(call, kind, connection, preset, model)
    names = [name for name in call.inn.models if call.inn.access.may_connect(call.standing, name)][:MOST_BUTTONS]
    buttons = [button(name, "model task", kind=kind, connection=handle(name)) for name in names]
    reset = control("model-task-reset-button", "model task", kind=kind, connection=RESET)
    return Answer(f"{await _describe(call, kind)}\n{say('model-task-how', kind=kind)}", [*rows(buttons, 3), [reset]])


async def _assign(call: Call, kind: str, connection: str, preset: Document | None, model: str) -> None:
    """What is not named stays as it was."""
    changes: dict[str, object] = {}
    if connection == RESET:
        changes, connection = Assignment().model_dump(), ""
    if connection or model:
        offer = await _offer(call, connection, model)
        call.inn.access.check_connection(call.standing, offer.connection)
        changes |= offer._asdict()
    if preset:
        changes["preset_id"] = (await all_usable(call, preset))[0].id
    async with call.inn.db.write() as session:
        old = assignment_of((await space_settings(session, call.standing.space)).rows, kind)
        new = old.model_copy(update=changes).model_dump(exclude_defaults=True)
        await change_setting(session, call.standing.space, SETTING, {kind: new or None})


async def _offer(call: Call, connection: str, model: str) -> Offer:
    if not model:
        return Offer(connection, "")
    first, *others = await look_up(call, connection, model)
    if others:
        raise UserError("model-task-several", name=model, count=1 + len(others))
    return first


async def _describe(call: Call, kind: str) -> str:
    return f"{await _assigned(call, kind)} · {say(f'model-task-kind.{kind}')}"


async def _assigned(call: Call, kind: str) -> str:
    inn, space = call.inn, call.standing.space
    async with inn.db.read() as session:
        given = assignment_of((await space_settings(session, space)).rows, kind)
    preset = await inn.library.get([space, *READ_ONLY], Kind.PRESET, given.preset_id) if given.preset_id else None
    details = {"kind": kind, "preset": preset.name if preset else "", "own": "yes" if preset else "no"}
    if given.connection not in inn.models:
        return say("model-task-unset", **details)
    model = model_name((await inn.models[given.connection].facts(given.model)).model)
    return say("model-task-set", connection=given.connection, model=model or "?", **details)
