"""SillyTavern's personas backup, which files each persona under the name of its picture."""

import itertools
from collections.abc import Sequence

from innkeep.core.formats import limits
from innkeep.core.formats.contents import Contents, Found, Stored
from innkeep.core.formats.loose import mapping, text
from innkeep.core.store.kinds import Json, Kind

TABLES = ("personas", "persona_descriptions")


def read_personas(backup: Json) -> Contents:
    names, details = (mapping(backup.get(table)) for table in TABLES)
    limits.check_count(len(names), limits.DOCUMENTS)
    others = {key: value for key, value in backup.items() if key not in (*TABLES, "default_persona")}
    found: list[Found] = []
    for file, written in names.items():
        name = text(written) if text(written).strip() else file.removesuffix(".png") or "Persona"
        source: Json = {"file": file, "default": file == backup.get("default_persona")}
        if others and not found:
            source["backup"] = others
        body = mapping(details.get(file)) | {"name": name}
        found.append(Found(Kind.PERSONA, name, body, source=source, own_name=name))
    return Contents("json", found)


def personas_backup(personas: Sequence[Stored]) -> Json:
    """Its `personas` table is in the order given."""
    backup: Json = {"personas": {}, "persona_descriptions": {}, "default_persona": None}
    for persona in personas:
        spare = (f"persona-{number}.png" for number in itertools.count(len(backup["personas"]) + 1))
        files = itertools.chain([text(persona.source.get("file"))], spare)
        file = next(each for each in files if each and each not in backup["personas"])
        backup["personas"][file] = persona.body.get("name") or persona.name
        backup["persona_descriptions"][file] = {key: value for key, value in persona.body.items() if key != "name"}
        if persona.source.get("default"):
            backup["default_persona"] = file
        backup = mapping(persona.source.get("backup")) | backup
    return backup
