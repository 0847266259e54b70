"""What memory put into one prompt, and why. It is kept for swipes, and only refers to the story's text."""

from typing import Any

from pydantic import BaseModel

PINNED, CORE = "pinned", "core"  # The other reasons are recall's.


class Row(BaseModel):
    id: str
    why: str
    detail: str = ""


class Quote(BaseModel):
    ref: list[Any]  # For `Recall.reread`.
    why: str
    detail: str = ""


class Choice(BaseModel):
    window: int
    speaker: str
    seat: int
    corrected: int = 0  # As the ledger had it.
    deep: bool = False
    complete: bool = True  # Otherwise, part of the chat had yet to be indexed.
    tokens: int = 0
    core: list[str] = []
    rows: list[Row] = []
    quotes: list[Quote] = []
