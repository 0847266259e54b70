"""What the engines of both databases have in common."""

import asyncio
import functools
import logging
from importlib import import_module
from typing import Any

import pydantic_core
from sqlalchemy import JSON, URL, Dialect, Executable, TypeDecorator, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from innkeep.core.store.faults import translate
from innkeep.core.store.tables import Base

WAIT_SECONDS = 30  # For another process's write.


class SpelledJson(TypeDecorator[str]):
    """For giving a JSON column text that is JSON already."""

    impl, cache_ok = JSON, True

    def bind_processor(self, dialect: Dialect) -> None:
        return None


def to_json(value: Any) -> str:
    return pydantic_core.to_json(value).decode()


@functools.cache
def upsert(dialect: str, table: type[Base], *changed: str, adding: bool = False) -> Executable:
    """An insert. Where the key is taken, it sets these columns of that row instead, or adds to them."""
    new = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    values = {name: getattr(table, name) + new.excluded[name] if adding else new.excluded[name] for name in changed}
    statement: Executable = new.on_conflict_do_update(index_elements=table.__table__.primary_key, set_=values)
    return statement


def new_engine(url: URL, connections: int, **options: Any) -> AsyncEngine:
    options = {"json_serializer": to_json} | options
    engine = create_async_engine(url, pool_size=connections, max_overflow=0, hide_parameters=True, **options)
    event.listen(engine.sync_engine, "handle_error", translate)
    logging.getLogger(f"{type(engine.pool).__module__}.{type(engine.pool).__name__}").addFilter(_is_a_fault)
    return engine


def _is_a_fault(record: logging.LogRecord) -> bool:
    """The pool logs an error if a task is cancelled as it returns a connection. Stop does that, and no harm comes."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
