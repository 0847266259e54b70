"""Which schema a chat's memory follows."""

import functools
import json
from importlib.resources import files
from typing import NamedTuple

from innkeep.core.formats.memory_schemas import Schema, carried_schema, schema_view
from innkeep.core.library.documents import Library
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Document, Json, Kind
from innkeep.errors import UserError


class InForce(NamedTuple):
    schema: Schema
    holder: Document | None = None  # The schema's document, or the card that carries it.
    unusable: Document | None = None  # One that was passed over because it is faulty.


def built_in_body() -> Json:
    body: Json = json.loads(files(__package__).joinpath("schema.json").read_bytes())
    return body


@functools.cache
def built_in_schema() -> Schema:
    return schema_view(built_in_body())


async def schema_in_force(library: Library, setup: Setup) -> InForce:
    """The chat's, or else the first card's that has one, or else the space's. A cast shares one graph."""
    bound = {(scope.chat_id, scope.holder_id): each for scope, each in setup.bound if each.kind is Kind.SCHEMA}
    holders = [bound.get((setup.chat.id, None))]
    holders += [each for actor in setup.cast for each in (bound.get((None, actor.document.id)), actor.document)]
    unusable = None
    for holder in filter(None, [*holders, bound.get((None, None))]):
        found = await library.compiled(holder, _carried if holder.kind is Kind.CARD else _usable)
        if isinstance(found, Schema):
            return InForce(found, holder, unusable)
        unusable = unusable or (holder if found else None)
    return InForce(built_in_schema(), None, unusable)


def _usable(body: Json) -> Schema | UserError:
    try:
        return schema_view(body)
    except UserError as error:
        return error


def _carried(card: Json) -> Schema | UserError | None:
    return _usable(body) if (body := carried_schema(card)) else None
