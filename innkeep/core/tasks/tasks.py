"""Finding the model and the preset for a kind of task."""

import asyncio
from collections.abc import Mapping

from innkeep.core.formats.cards import Card
from innkeep.core.formats.presets import Preset, Samplers
from innkeep.core.library.documents import READ_ONLY, Library
from innkeep.core.llm.backend import Facts
from innkeep.core.llm.dialects import DIALECTS
from innkeep.core.llm.models import DEFAULT, Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.scene import Scene
from innkeep.core.scenes.setup import NOBODY, Setup
from innkeep.core.store.tables import Json, Kind, Setting
from innkeep.core.tasks.assignments import SETTING, Assignment, assignment_of
from innkeep.core.tasks.frames import Frame, build_frame, lean_preset
from innkeep.core.tasks.task import Task
from innkeep.errors import UserError

REPLY_TOKENS = 1024
MOST_FOR_REPLY = 0.4  # Of the context.


class Tasks:
    def __init__(self, library: Library, models: Mapping[str, Model]) -> None:
        self._library, self._models = library, models

    def assigned(self, setup: Setup, kind: str) -> bool:
        """Whether this kind of task has been given a model of its own."""
        return assignment_of(setup.space_settings, kind).connection in self._models

    async def open(
        self,
        ticket: Ticket,
        setup: Setup | None = None,
        scene: Scene | None = None,
        connection: str = "",
        preset: str = "",
        reply_tokens: int = REPLY_TOKENS,
    ) -> Task:
        """A task of the kind that is the ticket's purpose. A connection or a preset named here beats the kind's own.

        With a scene, its card and lore frame the task's messages, which take the place of its history.
        """
        given = assignment_of(setup.space_settings if setup else await self._stored(ticket.space), ticket.purpose)
        model, chosen = self._model(connection, given, setup)
        facts, own = await model.facts(chosen), await self._preset(ticket.space, preset, given)
        if own and own.prompts and not scene:
            scene = _empty_scene(setup, ticket, own)
        frame = await asyncio.to_thread(build_frame, scene, own or lean_preset(), facts) if scene else Frame()
        # A preset's length is set for a story's reply, and would cut a task's answer short.
        length = min(max(reply_tokens, own.max_tokens if own else 0), int(facts.context * MOST_FOR_REPLY))
        return Task(model, chosen, facts, ticket, own or _lean_samplers(facts), frame, length)

    async def _stored(self, space: str) -> Json:
        async with self._library.db.read() as session:
            row = await session.get(Setting, (space, SETTING))
        return {SETTING: row.value} if row else {}

    def _model(self, named: str, given: Assignment, setup: Setup | None) -> tuple[Model, str]:
        if named and named not in self._models:
            raise UserError("task-no-connection", name=named)
        choices = [(given.connection, given.model)]
        choices += [(setup.settings.connection or DEFAULT, setup.settings.model)] if setup else []
        wanted = [named] if named else self._models
        name, model = next((each for each in choices if each[0] in wanted), (named or DEFAULT, ""))
        return self._models[name], model

    async def _preset(self, space: str, named: str, given: Assignment) -> Preset | None:
        spaces, document = [space, *READ_ONLY], None
        if named and not (document := await self._library.named(spaces, Kind.PRESET, named)):
            raise UserError("task-no-preset", name=named)
        if given.preset_id and not document:
            document = await self._library.get(spaces, Kind.PRESET, given.preset_id)
        return await self._library.compiled(document, Preset.model_validate) if document else None


def _empty_scene(setup: Setup | None, ticket: Ticket, preset: Preset) -> Scene:
    """It has names for the preset's macros, and nothing of the story."""
    full = setup.scene(None, ticket.person) if setup else None
    persona = NOBODY.model_copy(update={"name": full.persona.name}) if full else NOBODY
    return Scene(Card(name=full.card.name if full else "Assistant"), (), persona, preset, (), 0)


def _lean_samplers(facts: Facts) -> Samplers:
    """As little thinking as the model allows. To one that does not think unasked, any effort would switch it on."""
    thinks = facts.thinking_tokens or DIALECTS[facts.server].no_thinking
    return lean_preset().model_copy(update={"reasoning_effort": "min"}) if thinks else lean_preset()
