"""What every table of the operator's config has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A mistyped key is refused, and so is a change in place: a reload replaces a section whole."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)
