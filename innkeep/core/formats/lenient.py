"""Field types that take values as real files spell them."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from innkeep.errors import UserError


class View(BaseModel):
    """The fields of a document that Innkeep plays. The document itself is kept whole, unknown fields included."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, validate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


def _one_or_many(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    return [item for item in items if item not in (None, "")] if isinstance(items, list) else items


def _comma_separated(value: Any) -> Any:
    return _one_or_many(re.split(r"\s*,\s*", value.strip()) if isinstance(value, str) else value)


def _tidy(value: Any) -> Any:
    return value.replace("\r", "").strip() if isinstance(value, str) else value


Prose = Annotated[str, BeforeValidator(_tidy)]
Texts = Annotated[tuple[Prose, ...], BeforeValidator(_one_or_many)]
Keywords = Annotated[tuple[Prose, ...], BeforeValidator(_comma_separated)]


def bad_field(error: ValidationError) -> UserError:
    first = error.errors()[0]
    return UserError("file-bad-field", field=".".join(map(str, first["loc"])), reason=first["msg"])
