"""Personas that players speak as without wearing them: by a prefix, or through a proxy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.personas import Persona
from innkeep.core.prompt.scene import Scene
from innkeep.core.store.tables import Document, Role

MOST_VOICES = 20


async def with_voices(session: AsyncSession, scene: Scene, rows: Sequence[Any], person: str | None) -> Scene:
    """They count as players, and {{user}} is whoever `person` last spoke as. `rows` are messages, newest first."""
    if not (voiced := {row.name: row.persona_id for row in rows if row.voiced}):
        return scene
    latest = dict(list(voiced.items())[:MOST_VOICES])
    found = await session.execute(select(Document.id, Document.body).where(Document.id.in_(latest.values())))
    described = {persona_id: Persona.model_validate(body) for persona_id, body in found}
    voices = {
        name: described.get(latest[name], Persona(name=name)).model_copy(update={"name": name})
        for name in sorted(latest)
    }
    last = next((row for row in rows if row.role is Role.PLAYER and row.person == person), None)
    worn = {each.name for each in scene.players}
    return replace(
        scene,
        persona=voices.get(last.name, scene.persona) if last and last.voiced else scene.persona,
        players=[*scene.players, *(each for each in voices.values() if each.name not in worn)],
    )
