"""Checking a model's answer against a JSON schema that was made at run time."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from innkeep.core.llm.schemas import REASONS
from innkeep.core.store.tables import Json

LONGEST_REASON = 200


def validator(schema: Json) -> Callable[[Any], Any]:
    """It returns a value that fits, and raises ValueError for one that does not."""
    from jsonschema import Draft202012Validator
    from referencing import Registry

    checker = Draft202012Validator(schema, registry=Registry())  # An empty registry, so no reference is ever fetched.

    def validate(value: Any) -> Any:
        if faults := list(islice(checker.iter_errors(value), REASONS)):
            raise ValueError("; ".join(f"{fault.json_path}: {fault.message[-LONGEST_REASON:]}" for fault in faults))
        return value

    return validate
