"""A stored document as the file that SillyTavern would take."""

from collections.abc import Sequence

from innkeep.core.formats.card_files import write_png
from innkeep.core.formats.card_json import V1_FIELDS
from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.charx import write_charx
from innkeep.core.formats.contents import Stored, Written
from innkeep.core.formats.decoding import write_json
from innkeep.core.formats.persona_files import personas_backup
from innkeep.core.store.kinds import Json, Kind

# V2 cards repeat these fields beside `data`, for V1 readers.
MIRRORS = {name: name for name in ("name", *V1_FIELDS, "tags")} | {"creatorcomment": "creator_notes"}
SNAPSHOTS = ("json_data", "originalData")  # SillyTavern's copies of a whole card or book, as it once was.


def write_file(document: Stored, form: str = "") -> Written:
    """`form` is for cards: "png" (the default), "json" or "charx"."""
    body = fresh(document.kind, document.body) if document.edited else document.body
    if document.kind is Kind.PERSONA:
        return write_bundle([document])
    if document.kind is not Kind.CARD or form == "json":
        return Written(".json", write_json(body))
    if form == "charx":
        return Written(".charx", write_charx(document, body))
    return Written(".png", write_png(document, body))


def write_bundle(documents: Sequence[Stored]) -> Written:
    """Several personas, or several regex scripts, in one file."""
    personas = documents[0].kind is Kind.PERSONA
    return Written(".json", write_json(personas_backup(documents) if personas else [each.body for each in documents]))


def fresh(kind: Kind, body: Json) -> Json:
    """With no copy of what it said before it was edited."""
    body = {name: value for name, value in body.items() if name not in SNAPSHOTS}
    if kind is Kind.CARD:
        fields = card_fields(body)
        body |= {copy: fields[name] for copy, name in MIRRORS.items() if copy in body and name in fields}
    return body
