"""A chat's settings for agents, and which workflow is in force in it."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from innkeep.core.chats.settings import ChatSettings, FeatureSettings, in_force
from innkeep.core.formats.workflow_files import card_workflow
from innkeep.core.formats.workflows import Workflow, compile_workflow
from innkeep.core.library.bindings import Scope
from innkeep.core.library.builtin import built_in_workflows
from innkeep.core.library.documents import Library
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.errors import UserError

NAME = "agents"  # Of the step, and of its settings in a chat.


class AgentSettings(FeatureSettings):
    feature = NAME

    on: bool = False
    placing: Json = Field(default_factory=dict)  # The fields in which the chat departs from its workflow's.


class Chosen(NamedTuple):
    name: str
    workflow: Workflow
    place: Literal["chat", "card", "inside", "space", "default", "library"]  # "inside" is the card's own.
    document: Document | None = None
    card: Document | None = None  # The one that it is inside.


async def choose(library: Library, bound: Sequence[tuple[Scope, Document]], card: Document | None) -> Chosen:
    """The chat's, the one bound to the speaker's card, the one inside it, the space's, or else the built-in one."""
    found = in_force(bound, ChatSettings(), card.id if card else None)
    document, scope = found.documents.get(Kind.WORKFLOW), found.scopes.get(Kind.WORKFLOW, Scope(""))
    if card and not (scope.chat_id or scope.holder_id) and (own := await library.compiled(card, _inside)):
        return own._replace(card=card)
    if not document:
        return _default()
    workflow = await library.compiled(document, compile_workflow)
    return Chosen(
        document.name, workflow, "chat" if scope.chat_id else "card" if scope.holder_id else "space", document
    )


def _inside(card: Json) -> Chosen | None:
    """One that cannot run was reported when the card came in."""
    try:
        return Chosen(body["name"], compile_workflow(body), "inside") if (body := card_workflow(card)) else None
    except UserError:
        return None


@functools.cache
def _default() -> Chosen:
    name, body = next(iter(built_in_workflows().items()))
    return Chosen(name, compile_workflow(body), "default")
