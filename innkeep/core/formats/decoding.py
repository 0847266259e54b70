"""From bytes to values."""

from typing import Any

from pydantic_core import from_json

from innkeep.errors import UserError


def read_json(data: bytes) -> Any:
    """Parse JSON. Nesting beyond 200 levels is refused like any other syntax error."""
    try:
        return from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except UnicodeDecodeError:
        raise UserError("file-not-utf8") from None
    except ValueError as error:
        raise UserError("file-broken-json", reason=str(error)) from None
