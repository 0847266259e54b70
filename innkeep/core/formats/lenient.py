"""Field types that take values as real files spell them."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)

from innkeep.errors import UserError


class View(BaseModel):
    """The fields of a document that Innkeep plays. The document itself is kept whole, unknown fields included."""

    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, validate_by_name=True, defer_build=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Options(View):
    """A view in which a value that makes no sense, such as "" for a depth, means the default."""

    @model_validator(mode="wrap")
    @classmethod
    def _nonsense_means_default(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(data)
        except ValidationError as error:
            if not isinstance(data, dict):
                raise
            wrong = {each["loc"][0] for each in error.errors() if each["loc"]}
            return validate({key: value for key, value in data.items() if key not in wrong})


def _role_name(value: Any) -> Any:
    return {"0": "system", "1": "user", "2": "assistant", "model": "assistant"}.get(str(value), value)


def _one_or_many(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    return [item for item in items if item not in (None, "")] if isinstance(items, list) else items


def _comma_separated(value: Any) -> Any:
    return _one_or_many(re.split(r"\s*,\s*", value.strip()) if isinstance(value, str) else value)


def _tidy(value: Any) -> Any:
    return value.replace("\r", "").strip() if isinstance(value, str) else value


ChatRole = Literal["system", "user", "assistant"]
AnyRole = Annotated[ChatRole, BeforeValidator(_role_name)]  # By name or by number.
Prose = Annotated[str, BeforeValidator(_tidy)]
Texts = Annotated[tuple[Prose, ...], BeforeValidator(_one_or_many)]
Keywords = Annotated[tuple[Prose, ...], BeforeValidator(_comma_separated)]


def bad_field(error: ValidationError) -> UserError:
    first = error.errors()[0]
    return UserError("file-bad-field", field=".".join(map(str, first["loc"])), reason=first["msg"])
